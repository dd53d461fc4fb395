import numpy as np
import pytest
from filelock import FileLock
from hypothesis import settings
from oracles import FOUR_MODES
from project import Project

import logbarron as lb

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def four_modes():
    return lb.CosineSum(*FOUR_MODES)


@pytest.fixture(scope="session")
def finished(tmp_path_factory, worker_id):
    """A clean run on tiny settings, built once for all workers. Tests must not change it."""
    shared_directory = tmp_path_factory.getbasetemp()
    if worker_id != "master":
        shared_directory = shared_directory.parent
    project = Project(shared_directory / "d'été ici")
    with FileLock(shared_directory / "finished.lock"):
        if not project.directory.exists():
            Project.create_copy(project.directory).run_reproduce("--cores", "2")
    assert (project.directory / "results/audit.txt").is_file()
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A copy of that run in another directory, which a test may change."""
    return finished.copy_to(tmp_path / "moved là")
