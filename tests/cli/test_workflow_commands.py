"""Invalid arguments to the commands that work on a run."""

from importlib import metadata

import pytest

from logbarron.cli import main


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("reproduce figure9", "the nearest is figure"),
        ("reproduce modes-rate", "--set modes_file="),
        ("reproduce --set plots.dip=3", "the nearest is plots.dpi"),
        ("reproduce --config none.yaml", "none.yaml: No such file"),
        ("reproduce -- --config seed=1", "before `--`"),
        ("verify", "run `logbarron reproduce`"),
        ("compare a b", "run `logbarron reproduce`"),
        ("archive --out run.zip", "run `logbarron reproduce`"),
        ("archive --out run.tar", "must end in .zip"),
        ("clean --dir none", "there is no directory none"),
    ],
)
def test_invalid_command_prints_one_line_and_writes_nothing(
    command, expected, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit) as stop:
        main(command.split())
    assert stop.value.code.startswith("error: ")
    assert expected in stop.value.code
    assert "\n" not in stop.value.code
    assert list(tmp_path.iterdir()) == []


def test_version_option_prints_the_installed_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"logbarron {metadata.version('logbarron')}\n"
