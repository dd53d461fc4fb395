"""`run` is executed in a copy of the project, with every subprocess replaced by a mock."""

import os
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

PROJECT_DIRECTORY = Path(__file__).resolve().parents[1]


class MockLauncher:
    def __init__(self, directory):
        self.directory = directory
        self.calls = []
        self.pip_configuration = b""
        self.failing_argument = None

    def run_process(self, command, env=None, **_):
        self.calls.append(SimpleNamespace(command=list(command), env=dict(env or os.environ)))
        if "venv" in command:
            for name in ("bin/python", "Scripts/python.exe"):
                (self.directory / ".venv" / name).parent.mkdir(parents=True, exist_ok=True)
                (self.directory / ".venv" / name).touch(mode=0o755)
        return_code = int(self.failing_argument in command)
        return subprocess.CompletedProcess(command, return_code, stdout=self.pip_configuration)

    def replace_process(self, _executable, command):
        sys.exit(self.run_process(command).returncode)

    def run_launcher(self, *arguments):
        sys.argv[1:] = arguments
        with pytest.raises(SystemExit) as exit_info:
            runpy.run_path(str(self.directory / "run"), run_name="__main__")
        return exit_info.value.code

    def find_call(self, argument):
        return next(call for call in self.calls if argument in call.command)


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    for name in ("run", "requirements.lock", "pyproject.toml"):
        shutil.copy(PROJECT_DIRECTORY / name, tmp_path)
    mock = MockLauncher(tmp_path)
    monkeypatch.setattr(os, "environ", {"PATH": os.defpath})
    monkeypatch.setattr(os, "execvp", mock.replace_process)
    monkeypatch.setattr(subprocess, "run", mock.run_process)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr(sys, "argv", ["run"])
    return mock


@pytest.mark.parametrize("minor_version", [9, 15])
def test_launcher_rejects_unsupported_python(launcher, monkeypatch, minor_version):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, minor_version, 0))
        message = launcher.run_launcher("python")
    assert f"needs Python 3.11 to 3.14, and this is 3.{minor_version}" in str(message)
    assert launcher.calls == []


def test_launcher_installs_once_and_again_when_lock_changes(launcher):
    assert launcher.run_launcher("python") == 0
    launcher.calls.clear()
    launcher.run_launcher("python", "-V")
    assert [call.command for call in launcher.calls] == [["python", "-V"]]
    with (launcher.directory / "requirements.lock").open("a") as file:
        file.write("# edited\n")
    launcher.run_launcher("python")
    assert launcher.find_call("venv")


@pytest.mark.parametrize("failing_argument", ["venv", "requirements.lock", "-e"])
def test_launcher_does_not_record_failed_installation(launcher, failing_argument):
    launcher.failing_argument = failing_argument
    assert "error: could not" in launcher.run_launcher("python")
    assert not (launcher.directory / ".venv/logbarron-stamp").exists()


def test_launcher_accepts_crlf_lock(launcher):
    lock_path = launcher.directory / "requirements.lock"
    lock_path.write_bytes(lock_path.read_bytes().replace(b"\n", b"\r\n"))
    assert launcher.run_launcher("python") == 0
    requirement = (launcher.directory / ".venv/uv.txt").read_bytes()
    assert requirement.startswith(b"uv==")
    assert b"--hash" in requirement


def test_git_checks_out_launcher_with_lf(tmp_path):
    for name in ("run", ".gitattributes"):
        shutil.copy(PROJECT_DIRECTORY / name, tmp_path)
    git = ["git", "-C", tmp_path, "-c", "core.autocrlf=true"]
    for arguments in (["init", "-q"], ["add", "."], ["checkout-index", "--prefix=copy/", "run"]):
        subprocess.run([*git, *arguments], check=True)
    assert b"\r" not in (tmp_path / "copy/run").read_bytes()


def test_launcher_overrides_pip_destination(launcher):
    os.environ.update(PIP_USER="1", PIP_TARGET="elsewhere")
    launcher.run_launcher("python")
    environment = launcher.find_call("--disable-pip-version-check").env
    assert environment["PIP_USER"] == "0"
    assert "PIP_TARGET" not in environment


def test_launcher_removes_pythonpath(launcher):
    os.environ["PYTHONPATH"] = "other-numpy"
    assert launcher.run_launcher("python") == 0
    assert {call.env.get("PYTHONPATH") for call in launcher.calls} == {None}


def test_launcher_passes_pip_settings_to_uv(launcher):
    launcher.pip_configuration = (
        b":env:.index-url='file:///from-environment'\r\n"
        b"download.cert='unrelated.pem'\n"
        b"global.cert='company.pem'\n"
        b"global.extra-index-url='\\nfile:///first\\nfile:///second'\n"
        b"global.index-url='file:///from-file'\n"
        b"install.find-links='wheels more-wheels'\n"
        b"install.no-index='true'\n"
    )
    launcher.run_launcher("python")
    call = launcher.find_call("requirements.lock")
    assert call.env["UV_INDEX_URL"] == "file:///from-environment"
    assert call.env["UV_EXTRA_INDEX_URL"] == "file:///first file:///second"
    assert call.env["UV_FIND_LINKS"] == "wheels,more-wheels"
    assert call.command[call.command.index("--cert") + 1] == "company.pem"
    assert "--no-index" in call.command


def test_launcher_prefers_uv_variables_to_pip_settings(launcher):
    launcher.pip_configuration = b"global.index-url='file:///pip'\n"
    os.environ["UV_INDEX_URL"] = "file:///uv"
    launcher.run_launcher("python")
    assert launcher.find_call("requirements.lock").env["UV_INDEX_URL"] == "file:///uv"


def test_launcher_starts_venv_interpreter_on_windows(launcher, monkeypatch):
    def find_on_path(name):
        return str(Path(os.environ["PATH"].split(os.pathsep)[0], f"{name}.exe"))

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(shutil, "which", find_on_path)
        assert launcher.run_launcher("python", "-V") == 0
    assert launcher.calls[-1].command == [
        str(launcher.directory / ".venv/Scripts/python.exe"),
        "-V",
    ]
