"""The progress display of `logbarron reproduce`."""

import time
from typing import Any

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from logbarron.pipeline.console import console
from logbarron.pipeline.snakemake_process import SnakemakeEvents


class ProgressDisplay(SnakemakeEvents):
    """Prints a line for each finished job, below which a terminal shows a progress bar."""

    def __init__(self, preset: str) -> None:
        super().__init__()
        columns = [BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()]
        description = TextColumn("{task.description}", markup=False)
        self.progress_bar = Progress(*columns, description, console=console, transient=True)
        self.finished_count = 0
        self._preset = preset
        self._job_count = 0
        self._task = self.progress_bar.add_task("", total=None)
        self._start_times: dict[str, float] = {}

    def handle_run_start(self, job_count: int) -> None:
        self._job_count = job_count
        console.print(f"{job_count} job(s) to run, with the {self._preset} preset")
        self.progress_bar.update(self._task, total=job_count)

    def handle_job_start(self, job: dict[str, Any]) -> None:
        self._start_times[job["name"]] = time.perf_counter()
        self._update_bar()

    def handle_job_end(self, job: dict[str, Any]) -> None:
        now = time.perf_counter()
        seconds = now - self._start_times.pop(job["name"], now)
        self.finished_count += 1
        count = f"[{self.finished_count}/{self._job_count}]"
        console.print(f"{count:>9} {job['name']} ({seconds:.1f} s)")
        self._update_bar()

    def _update_bar(self) -> None:
        running_jobs = ", ".join(self._start_times)
        self.progress_bar.update(
            self._task, completed=self.finished_count, description=running_jobs
        )
