"""Regenerates the files that are derived from others: `./run python tools/generate.py [--check]`.

With --check it changes nothing, and fails if a file is out of date or if the lock does not
satisfy pyproject.toml.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from generate_api import render_api_page
from generate_rule_graph import render_dag_page, render_readme
from generate_settings import render_config, render_settings_page

ROOT = Path(__file__).resolve().parents[1]
LOCK_FILE = ROOT / "requirements.lock"
LOCK_COMMAND = [
    "uv", "pip", "compile", "--quiet", "pyproject.toml", "--extra", "dev", "--universal",
    "--python-version", "3.11", "--generate-hashes", "--no-header", "--no-annotate",
]  # fmt: skip


def render_conda_environment() -> str:
    pins = re.findall(r"^(\S.*?) \\$", LOCK_FILE.read_text(), re.MULTILINE)
    lines = [
        "# Generated from requirements.lock by tools/generate.py. It has no hashes, because pip",
        "# rejects them together with `-e .`.",
        "name: logbarron",
        "channels: [conda-forge, nodefaults]",
        "dependencies:",
        "  - python=3.11",
        "  - pip",
        "  - pip:",
    ]
    lines += [f'      - "{pin}"' for pin in [*pins, "-e ."]]
    return "\n".join(lines) + "\n"


def update_lock(path: Path) -> None:
    """uv keeps the pins that it finds in `path`, so only a change in pyproject.toml moves them."""
    subprocess.run([*LOCK_COMMAND, "--output-file", path], cwd=ROOT, check=True)


def read_pins(path: Path) -> set[str]:
    return set(re.findall(r"^\S+==\S+", path.read_text(), re.MULTILINE))


def is_lock_current() -> bool:
    with tempfile.TemporaryDirectory() as directory:
        updated_lock = Path(directory, LOCK_FILE.name)
        updated_lock.write_bytes(LOCK_FILE.read_bytes())
        update_lock(updated_lock)
        return read_pins(updated_lock) == read_pins(LOCK_FILE)


RENDERERS = {
    "config.yaml": render_config,
    "docs/settings.md": render_settings_page,
    "docs/api.md": render_api_page,
    "docs/dag.md": render_dag_page,
    "README.md": render_readme,
    "environment.yml": render_conda_environment,
}


def write_generated_files() -> None:
    update_lock(LOCK_FILE)
    for name, render in RENDERERS.items():
        (ROOT / name).write_text(render(), encoding="utf-8", newline="\n")


def check_generated_files() -> None:
    stale_names = [
        name for name, render in RENDERERS.items() if (ROOT / name).read_text("utf-8") != render()
    ]
    if not is_lock_current():
        stale_names.append(LOCK_FILE.name)
    if stale_names:
        names = ", ".join(stale_names)
        sys.exit(f"error: out of date: {names}. Run: ./run python tools/generate.py")


if __name__ == "__main__":
    if sys.argv[1:] == ["--check"]:
        check_generated_files()
    else:
        write_generated_files()
