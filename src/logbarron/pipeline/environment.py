"""The environment variables of a job. A job inherits only those that cannot change its result."""

import os
from collections.abc import Mapping
from pathlib import Path

# These locate programs, libraries, caches and temporary files.
INHERITED_VARIABLES = (
    "PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONDONTWRITEBYTECODE",
    "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "CONDA_PREFIX",
    "HOME", "TMPDIR", "TEMP", "TMP", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "MPLCONFIGDIR",
    "SYSTEMROOT", "COMSPEC", "PATHEXT", "USERPROFILE", "USERNAME", "APPDATA", "LOCALAPPDATA",
)  # fmt: skip
# These describe the processor to OpenBLAS, which crashes on some machines without them.
PROCESSOR_VARIABLES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
# Each job uses one thread, so that its sums have the same order on any number of cores.
THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)
JUPYTER_VARIABLES = ("IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")


def build_job_environment(inherited: Mapping[str, str], scratch_directory: Path) -> dict[str, str]:
    names = (*INHERITED_VARIABLES, *PROCESSOR_VARIABLES)
    environment = {name: inherited[name] for name in names if name in inherited}
    environment |= dict.fromkeys(THREAD_VARIABLES, "1")
    # An empty directory and an empty file hide the user's Jupyter and Matplotlib configuration.
    environment |= dict.fromkeys(JUPYTER_VARIABLES, str(scratch_directory / "jupyter"))
    environment["MATPLOTLIBRC"] = os.devnull
    return environment
