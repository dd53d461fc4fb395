"""Runs presets and stores them as the reference: `./run python tools/refresh_reference.py`.

It refreshes the presets that are named as arguments, or else quick and default.
"""

import shutil
import sys
from pathlib import Path

from logbarron.config.loader import flatten_settings, load_preset_settings, load_settings
from logbarron.config.paths import MANIFEST, PROJECT_DIRECTORY, REFERENCE_DIRECTORY
from logbarron.pipeline.reproduce import reproduce_results
from logbarron.report.manifest import read_manifest


def replace_directory(directory: Path, paths: list[Path]) -> None:
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    for path in paths:
        shutil.copyfile(PROJECT_DIRECTORY / path, directory / path.name)


def refresh_reference(preset: str) -> None:
    overrides = {"preset": preset}
    settings = load_settings(PROJECT_DIRECTORY, overrides)
    if flatten_settings(settings) != flatten_settings(load_preset_settings(preset)):
        sys.exit("error: a reference needs the default config.yaml, and no overrides.yaml")
    reproduce_results(PROJECT_DIRECTORY, overrides)
    outputs = [Path(path) for path in read_manifest(PROJECT_DIRECTORY / MANIFEST)["outputs"]]
    tables = [path for path in outputs if path.parent == MANIFEST.parent and path.suffix == ".csv"]
    replace_directory(REFERENCE_DIRECTORY / preset, [*tables, MANIFEST])
    if preset == "default":
        figures = [path for path in outputs if path.suffix == ".png"]
        replace_directory(PROJECT_DIRECTORY / "figures/reference", figures)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["quick", "default"]:
        refresh_reference(name)
