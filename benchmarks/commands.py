"""The time budgets of the commands. Each command is timed as a new process."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import ResultRow, report_budget, time_best

import logbarron as lb
from logbarron.io.user_files import write_modes


def prepare_command(*arguments, cwd: Path | None = None):
    command = list(map(str, arguments))
    return partial(subprocess.run, command, cwd=cwd, check=True, capture_output=True)


def iter_rows() -> Iterator[ResultRow]:
    seconds = time_best(prepare_command("logbarron", "--help"))
    yield report_budget("`logbarron --help`", seconds, 0.3)
    seconds = time_best(prepare_command(sys.executable, "-c", "import logbarron"))
    yield report_budget("`import logbarron`", seconds, 0.3)
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        write_modes(directory / "modes.csv", lb.figure1_target(27))
        options = "--depth", 4096, "--out", directory / "net.npz"
        command = prepare_command("logbarron", "approximate", directory / "modes.csv", *options)
        yield report_budget(
            "`logbarron approximate`, 512 modes at depth 4096", time_best(command), 3
        )
