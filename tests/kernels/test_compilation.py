import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from numba.core.caching import NullCache
from numba.core.dispatcher import Dispatcher

import logbarron as lb
from logbarron.kernels import ridge_loops

PACKAGE_DIRECTORY = Path(lb.__file__).parent


def test_cached_kernels_have_one_signature(rng):
    for dimension in (1, 3):
        target = lb.windowed_lacunary(dimension)
        network = lb.construct(target, 300)
        index = network.index.astype(np.int32)
        index.flags.writeable = False
        x = rng.random((4, dimension))
        for function in (target, network, replace(network, index=index)):
            for points in (x, np.asfortranarray(x), x[::2], x[:1], x.astype(np.float32)):
                function(points)
                function.gradient(points)
    signature_counts = {
        name: len(kernel.signatures)
        for name, kernel in vars(ridge_loops).items()
        if isinstance(kernel, Dispatcher) and not isinstance(kernel._cache, NullCache)
    }
    assert set(signature_counts.values()) == {1}, signature_counts


def test_kernels_use_compile_cached():
    sources = PACKAGE_DIRECTORY.rglob("*.py")
    names = [path.name for path in sources if "cache=True" in path.read_text("utf-8")]
    assert names == ["compilation.py"]


def test_kernels_run_without_writable_cache_directory(tmp_path):
    # A file in place of each cache directory makes it unwritable, also for the root user.
    package_copy = tmp_path / "logbarron"
    shutil.copytree(PACKAGE_DIRECTORY, package_copy, ignore=shutil.ignore_patterns("__pycache__"))
    for module_path in list(package_copy.rglob("__init__.py")):
        (module_path.parent / "__pycache__").touch()
    (tmp_path / "home").touch()
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "home"))
    code = "import logbarron as lb; print(round(lb.CosineSum([[1]], [2])([[0.5]])[0]))"
    process = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert process.stdout.strip() == "-2", process.stderr
