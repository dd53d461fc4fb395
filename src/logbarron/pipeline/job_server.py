"""A process that imports the libraries once for a run, and forks a new process for each job.

Importing pandas, Matplotlib, SciPy and Numba takes longer than most jobs. The server imports no job
module and executes no job itself, so one job cannot affect the next.
"""

import contextlib
import gc
import json
import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from logbarron.pipeline.environment import build_job_environment
from logbarron.pipeline.execution import execute_and_report
from logbarron.pipeline.runner import SERVER_VARIABLE

# For each library in a job's identity, the modules that are imported before the job is forked.
PRELOADED_MODULES = {
    "numpy": ["numpy", "numpy.polynomial", "numpy.random"],
    "pandas": ["pandas", "pandas.io.formats.csvs"],
    "matplotlib": [
        "matplotlib.figure",
        "matplotlib.backends.backend_agg",
        "matplotlib.backends.backend_pdf",
        "fontTools.subset",
        "PIL.PngImagePlugin",
    ],
    "scipy": ["scipy.linalg", "scipy.optimize", "scipy.special", "scipy.stats"],
    "numba": ["numba"],
}


@contextlib.contextmanager
def start_job_server(run_directory: Path, preload_libraries: Sequence[str]) -> Iterator[None]:
    """Within the block, the runners that this process starts send their jobs to a server.

    The server imports a library when a job first needs it, and `preload_libraries` at once.
    """
    with tempfile.TemporaryDirectory() as directory:  # only this user can reach the socket
        address = str(Path(directory) / "socket")
        listener = _create_listener(address)
        if listener is None:
            yield
            return
        with listener:
            command = [sys.executable, "-P", "-X", "utf8", "-W", "once", "-m", __name__]
            server = subprocess.Popen(
                [*command, str(listener.fileno()), run_directory, *preload_libraries],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                cwd=directory,  # Matplotlib and Numba read configuration files from here
                env=build_job_environment(os.environ, Path(directory)),
            )
        os.environ[SERVER_VARIABLE] = address
        with server:  # on exit, this closes the server's standard input and waits for it
            try:
                yield
            finally:
                del os.environ[SERVER_VARIABLE]


def _create_listener(address: str) -> socket.socket | None:
    if sys.platform != "linux":  # Windows cannot fork, and macOS's libraries do not allow it
        return None
    try:
        return socket.create_server(address, family=socket.AF_UNIX)
    except OSError:  # the path is too long for a socket, or its file system has no sockets
        return None


@cache
def _preload_library(library: str) -> None:
    gc.disable()
    # A job that needs a broken library fails with the same error, and has a log to report it in.
    with contextlib.suppress(Exception):
        for name in PRELOADED_MODULES.get(library, []):
            import_module(name)
        if library == "numba":  # Numba loads most of itself when it first compiles a function
            import_module("numba").njit(lambda: 0)()
    gc.freeze()
    gc.enable()


def _exit_on_disconnect(connection: socket.socket) -> None:
    """End the job when its runner ends, which is how Snakemake cancels it."""
    with contextlib.suppress(OSError):
        connection.recv(1)
    os._exit(1)


def _execute_request(
    connection: socket.socket, request: dict[str, Any], descriptors: list[int], run_directory: str
) -> NoReturn:
    try:
        threading.Thread(target=_exit_on_disconnect, args=[connection], daemon=True).start()
        for descriptor, stream in zip(descriptors, (sys.stdout, sys.stderr), strict=True):
            os.dup2(descriptor, stream.fileno())
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
        os.environ.update(request["environment"])
        os.chdir(run_directory)
        connection.sendall(bytes([execute_and_report(request["rule"], request["job"])]))
    finally:
        os._exit(0)  # the child must never return to the server's loop


def serve_jobs(listener: socket.socket, run_directory: str, preload_libraries: list[str]) -> None:
    """Fork a process for each request, until standard input closes as the run's process ends."""
    for library in preload_libraries:
        if select.select([listener, sys.stdin], [], [], 0)[0]:
            break
        _preload_library(library)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection, connection.makefile("rb") as stream:
            descriptors = socket.recv_fds(connection, 1, 2)[1]
            line = stream.readline()
            if line.endswith(b"\n"):  # otherwise the runner was killed while it sent the request
                request = json.loads(line)
                for library in request["job"]["identity"]["libraries"]:
                    _preload_library(library)
                if os.fork() == 0:
                    listener.close()
                    _execute_request(connection, request, descriptors, run_directory)
            for descriptor in descriptors:
                os.close(descriptor)
        _reap_finished_jobs()
    _reap_finished_jobs()


def _reap_finished_jobs() -> None:
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


if __name__ == "__main__":
    serve_jobs(socket.socket(fileno=int(sys.argv[1])), sys.argv[2], preload_libraries=sys.argv[3:])
    os._exit(0)  # unloading the libraries would delay the end of the run
