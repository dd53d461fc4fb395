"""results/manifest.json: what a run made, and from which settings, code and libraries."""

import json
import platform
import shutil
import subprocess
from importlib import metadata
from pathlib import Path
from typing import Any

from logbarron.config.paths import PROJECT_DIRECTORY
from logbarron.jobs.files import Check
from logbarron.jobs.records import JobRecord

Manifest = dict[str, Any]
FORMAT_VERSION = 2
REQUIRED_KEYS = {"settings", "overridden_keys", "libraries", "failed_checks", "jobs", "outputs"}


def build_manifest(
    settings: dict[str, Any],
    overridden_keys: list[str],
    records: list[JobRecord],
    checks: list[Check],
) -> Manifest:
    libraries: dict[str, str] = {}
    jobs, outputs = {}, {}
    for record in records:
        identity = record["identity"]
        libraries |= identity["libraries"]
        jobs[identity["name"]] = {
            "rule": record["rule"],
            "module": identity["module"],
            "settings_hash": record["settings_hash"],
            "code_hash": identity["code_hash"],
            "user_checksum": identity["user_checksum"],
            "usage": record["usage"],
        }
        for path in record["outputs"].values():
            outputs[path] = {"sha256": record["checksums"][path], "job": identity["name"]}
    return {
        "format": FORMAT_VERSION,
        "logbarron": metadata.version("logbarron"),
        "git": read_git_state(),
        "platform": f"{platform.system()} {platform.machine()}",
        "settings": settings,
        "overridden_keys": overridden_keys,
        "libraries": dict(sorted(libraries.items())),
        "failed_checks": [check.id for check in checks if not check.passed],
        "jobs": jobs,
        "outputs": outputs,
    }


def read_git_state() -> dict[str, Any] | None:
    """Return the checkout's commit and whether it was modified, or None outside a checkout."""
    if not (PROJECT_DIRECTORY / ".git").exists() or not shutil.which("git"):
        return None
    command = ["git", "--no-optional-locks", "status", "--porcelain=v2", "--branch"]
    status = subprocess.run(command, cwd=PROJECT_DIRECTORY, capture_output=True, text=True)
    if status.returncode:
        return None
    lines = status.stdout.splitlines()
    return {
        "commit": lines[0].removeprefix("# branch.oid "),
        "modified": any(not line.startswith("#") for line in lines),
    }


def read_manifest(path: Path) -> Manifest:
    if not path.is_file():
        raise ValueError(f"there is no {path}; run `logbarron reproduce` to the end first")
    try:
        manifest = json.loads(path.read_bytes())
        is_valid = manifest["format"] == FORMAT_VERSION and manifest.keys() >= REQUIRED_KEYS
    except (ValueError, KeyError, TypeError):
        is_valid = False
    if not is_valid:
        raise ValueError(f"{path} is damaged, or from another release; run `logbarron reproduce`")
    return manifest
