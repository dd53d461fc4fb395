"""Runs that are killed, and runs that overlap."""

import contextlib
import os
import shutil
import signal
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
START_TIMEOUT_SECONDS = 120


def restore_sigint():
    """The children of a background shell job ignore SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start_and_wait_for_job(project, *arguments):
    process = project.start_command(
        "logbarron", "reproduce", *arguments, start_new_session=True, preexec_fn=restore_sigint
    )
    deadline = time.monotonic() + START_TIMEOUT_SECONDS
    while not list(project.directory.glob("results/.run/scratch/*")):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return process


@pytest.mark.parametrize(
    "send_signal",
    [
        lambda pid: os.killpg(pid, signal.SIGINT),
        lambda pid: os.killpg(pid, signal.SIGKILL),
        lambda pid: os.kill(pid, signal.SIGKILL),
    ],
    ids=["ctrl-c", "kill-group", "kill-parent"],
)
def test_killed_run_is_completed_by_the_same_command(project, finished, send_signal):
    shutil.rmtree(project.directory / "results/rivals")
    process = start_and_wait_for_job(project, "table1")
    send_signal(process.pid)
    assert process.wait(60) != 0
    process.stdout.close()
    assert project.run_reproduce("table1") == {"rivals-all", "table1"}
    assert project.read_outputs() == finished.read_outputs()


def test_second_run_is_refused_and_orphaned_jobs_exit(project):
    process = start_and_wait_for_job(project, "training", "--set", "training.steps=10000000")
    try:
        for command in (
            ["logbarron", "reproduce"],
            ["logbarron", "clean"],
            ["snakemake", "--cores", "1", "--forcerun", "plot_figure2"],
        ):
            assert "another run is working in" in project.run_command(*command, succeeds=False)
        # Read-only commands take no lock.
        assert project.find_stale_jobs("figure2", "--set", "plots.dpi=50") == {"figure2"}
        project.run_command("snakemake", "--dry-run", "figures/figure2.png")

        jobs = psutil.Process(process.pid).children(recursive=True)
        assert jobs
        process.kill()
        process.wait()
        project.run_reproduce("training")
        alive = psutil.wait_procs(jobs, timeout=20)[1]
        assert all(job.status() == psutil.STATUS_ZOMBIE for job in alive)
    finally:
        process.stdout.close()
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a job server")
@pytest.mark.parametrize("killed_module", ["runner", "job_server"])
def test_killing_a_job_or_its_runner_ends_both_and_is_reported(project, killed_module):
    process = start_and_wait_for_job(project, "training", "--set", "training.steps=10000000")
    try:
        # A job is a fork of the server, so it is the last process with the server's command line.
        descendants = psutil.Process(process.pid).children(recursive=True)
        processes = {
            module: [
                child for child in descendants if f"logbarron.pipeline.{module}" in child.cmdline()
            ][-1]
            for module in ("runner", "job_server")
        }
        processes[killed_module].kill()
        assert "job training-d2 failed: it was killed" in process.communicate(timeout=60)[0]
        alive = psutil.wait_procs(processes.values(), timeout=5)[1]
        assert all(job.status() == psutil.STATUS_ZOMBIE for job in alive)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def test_run_completes_after_its_output_is_closed(project):
    process = project.start_command("logbarron", "reproduce", "figure2", "--set", "plots.dpi=41")
    process.stdout.close()
    assert process.wait(120) == 0
    assert project.find_stale_jobs("figure2", "--set", "plots.dpi=41") == set()
