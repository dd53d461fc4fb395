import subprocess
import sys

import pytest

import logbarron as lb


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("reproduce figure9", "the nearest is figure"),
        ("reproduce --set plots.dip=3", "the nearest is plots.dpi"),
        ("reproduce --config none.yaml", "none.yaml: No such file"),
        ("reproduce -- --config seed=1", "before `--`"),
        ("verify", "run `logbarron reproduce`"),
    ],
)
def test_workflow_commands_report_invalid_input_in_one_line(fail_command, tmp_path, line, message):
    assert message in fail_command(line)
    assert list(tmp_path.iterdir()) == []


def test_cli_import_loads_no_heavy_library():
    script = "import sys, logbarron.cli; print({'numpy', 'pydantic', 'snakemake'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    assert all(getattr(lb, name).__name__ == name for name in lb.__all__)
