import pytest

from logbarron.cli import main


def call_main(line):
    with pytest.raises(SystemExit) as exit_info:
        main(line.split())
    return exit_info.value.code


@pytest.fixture
def run_command(capsys, tmp_path, monkeypatch):
    """Run a command line in `tmp_path`, expect success, and return its standard output."""
    monkeypatch.chdir(tmp_path)

    def run_line(line):
        assert call_main(line) == 0
        return capsys.readouterr().out

    return run_line


@pytest.fixture
def fail_command(tmp_path, monkeypatch):
    """Run a command line in `tmp_path`, expect a one-line error, and return it."""
    monkeypatch.chdir(tmp_path)

    def run_line(line):
        message = call_main(line)
        assert str(message).startswith("error: ")
        assert "\n" not in message
        return message

    return run_line
