"""A job's result does not depend on the user's environment, and a bad one is reported."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from logbarron.pipeline.reproduce import _count_cores
from logbarron.pipeline.runner import SERVER_VARIABLE

UNUSUAL_ENVIRONMENT = {
    "MPLBACKEND": "module://ipympl.backend_nbagg",
    "JAX_ENABLE_X64": "1",
    "JAX_PLATFORMS": "cuda",
    "NUMBA_DISABLE_JIT": "1",
    "PYTHONWARNINGS": "error::FutureWarning",
    "SNAKEMAKE_PROFILE": "missing-profile",
}


def test_outputs_ignore_environment_variables_and_local_files(project, finished):
    for path in ("results/training", "results/notebook.html", "figures/figure2.png"):
        shutil.move(project.directory / path, project.directory / f"{Path(path).name}.old")
    project.write_text("numbers.py", "raise SystemExit('numbers.py was imported')")
    project.write_text("matplotlibrc", "text.usetex: True\nfont.size: 30")
    environment = UNUSUAL_ENVIRONMENT | {"MATPLOTLIBRC": str(project.directory / "matplotlibrc")}
    jobs = project.run_reproduce("training", "notebook", "figure2", environment=environment)
    assert jobs == {"training-d2", "training", "notebook", "figure2"}
    assert project.read_outputs() == finished.read_outputs()
    assert "data:image/png" in project.read_text("results/notebook.html")


def test_reproduce_works_in_a_directory_named_default_with_an_unwritable_home(project):
    project.write_text("default/config.yaml", "plots: {dpi: 30}")
    project.write_text("not-a-directory", "")
    environment = {"HOME": str(project.directory / "not-a-directory" / "home")}
    command = "logbarron", "reproduce", "gamma", "--dir", "default"
    project.run_command(*command, environment=environment)
    assert (project.directory / "default/results/gamma.csv").is_file()


def test_slurm_profile_is_refused_without_sbatch(project):
    command = "logbarron", "reproduce", "--", "--profile", "workflow/profile/slurm"
    environment = {"PATH": str(Path(sys.executable).parent)}
    assert "sbatch" in project.run_command(*command, succeeds=False, environment=environment)


def test_core_count_respects_joblibs_limit(monkeypatch):
    # joblib applies this variable and a cgroup quota in the same way.
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert _count_cores() == 1


def test_job_execution_imports_no_numerical_library_before_it_sets_the_environment():
    script = "import sys, logbarron.pipeline.job_server; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_job_server_and_separate_processes_write_equal_bytes(project, finished):
    targets = "results/errors.csv", "figures/l2-rate.png"
    command = "snakemake", *targets, "--cores", "2", "--forcerun", "evaluate_errors"
    assert {"errors-windowed", "l2-rate"} <= project.find_jobs_run_by(*command)
    assert project.read_outputs() == finished.read_outputs()


def test_jobs_run_if_the_temporary_directory_cannot_hold_a_socket(project, tmp_path):
    directory = tmp_path / ("long" * 30)
    directory.mkdir()
    arguments = "figure2", "--set", "plots.dpi=41"
    assert project.run_reproduce(*arguments, environment={"TMPDIR": str(directory)}) == {"figure2"}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a job server")
def test_jobs_run_if_the_job_server_has_stopped(project, tmp_path):
    command = "snakemake", "figures/figure2.png", "--cores", "1", "--forcerun", "plot_figure2"
    environment = {SERVER_VARIABLE: str(tmp_path / "socket")}
    assert project.find_jobs_run_by(*command, environment=environment) == {"figure2"}
