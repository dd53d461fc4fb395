"""The entry point of every job: `python -P -m logbarron.pipeline.runner RULE JOB_JSON`.

It is started in the run directory. If the run has a job server, the job is executed there and this
process waits for it. Otherwise, as on a cluster node, the job is executed in this process.
"""

import json
import os
import socket
import sys
from typing import Any

SERVER_VARIABLE = "LOGBARRON_JOB_SERVER"
LOG_HEADER = "logbarron job "


def submit_job(address: str, rule: str, job: dict[str, Any]) -> int | None:
    """Return the exit code of a job on the server at `address`, or None if it has stopped."""
    request = {"rule": rule, "job": job, "environment": dict(os.environ)}
    with socket.socket(socket.AF_UNIX) as connection:
        if connection.connect_ex(address) != 0:
            return None
        socket.send_fds(connection, [b"\0"], [sys.stdout.fileno(), sys.stderr.fileno()])
        connection.sendall(json.dumps(request).encode() + b"\n")
        reply = connection.recv(1)
    return reply[0] if reply else 1  # a job that was killed sends no reply


def main() -> None:
    rule, job = sys.argv[1], json.loads(sys.argv[2])
    print(f"{LOG_HEADER}{job['identity']['name']}", flush=True)
    address = os.environ.get(SERVER_VARIABLE)
    exit_code = submit_job(address, rule, job) if address else None
    if exit_code is None:
        from logbarron.pipeline.execution import execute_and_report  # a client skips this import

        exit_code = execute_and_report(rule, job)
    os._exit(exit_code)  # all files are closed, and unloading libraries takes up to half a second


if __name__ == "__main__":
    main()
