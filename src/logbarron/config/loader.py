"""The settings of a run. Later sources win: config.yaml, the preset, and then the overrides."""

import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from logbarron.config.paths import OVERRIDES_FILE, PROJECT_DIRECTORY, WORKFLOW_DIRECTORY
from logbarron.config.schema import Settings
from logbarron.config.sources import (
    FlatSettings,
    iter_flat_items,
    map_paths,
    merge_settings,
    nest_value,
    parse_assignments,
    read_settings_file,
)


def load_overrides(files: Sequence[Path] = (), assignments: Sequence[str] = ()) -> FlatSettings:
    """Read the settings given on a command line. Their paths become absolute."""
    return merge_settings(*map(read_settings_file, files), parse_assignments(assignments))


def load_settings(run_directory: Path, overrides: FlatSettings) -> Settings:
    """Return the settings of a run. Their paths are relative to `run_directory`."""
    run_directory = run_directory.resolve()
    base = read_settings_file(PROJECT_DIRECTORY / "config.yaml")
    if run_directory != PROJECT_DIRECTORY and (run_directory / "config.yaml").is_file():
        base = merge_settings(base, read_settings_file(run_directory / "config.yaml"))
    if (run_directory / OVERRIDES_FILE).is_file():
        overrides = merge_settings(read_settings_file(run_directory / OVERRIDES_FILE), overrides)

    preset = validate_settings({"preset": (base | overrides).get("preset", "default")}).preset

    def make_relative(key: str, path: str) -> str:
        # A relative path stays valid when the file is moved together with the run.
        absolute_path = (run_directory / path).resolve()
        if not absolute_path.is_file():
            raise ValueError(f"setting {key}: there is no file {absolute_path}")
        return Path(os.path.relpath(absolute_path, run_directory)).as_posix()

    values = merge_settings(base, _read_preset(preset), overrides)
    return validate_settings(map_paths(values, make_relative))


def load_preset_settings(preset: str) -> Settings:
    """Return a preset applied to the schema's defaults, whatever config.yaml contains."""
    return validate_settings(_read_preset(preset) | {"preset": preset})


def flatten_settings(settings: Settings) -> FlatSettings:
    values = settings.model_dump()
    values["user_targets"] = {
        name: target.model_dump(exclude_none=True) for name, target in settings.user_targets.items()
    }
    return dict(iter_flat_items(values))


def find_changed_settings(actual: FlatSettings, expected: FlatSettings) -> FlatSettings:
    """Return the entries of `actual` that differ from `expected`."""
    return {key: value for key, value in actual.items() if value != expected.get(key)}


def validate_settings(values: FlatSettings) -> Settings:
    tree = merge_settings(*(nest_value(key, value) for key, value in values.items()))
    try:
        return Settings.model_validate(tree)
    except ValidationError as error:
        details = error.errors()[0]
        key = ".".join(part for part in details["loc"] if isinstance(part, str))
        problem = details["msg"].removeprefix("Value error, ").replace(" after validation", "")
        message = f"setting {key}: {problem[0].lower()}{problem[1:]}"
        if not isinstance(details["input"], dict):
            message += f" (got {details['input']!r:.60})"
        raise ValueError(message) from None


def _read_preset(name: str) -> FlatSettings:
    return read_settings_file(WORKFLOW_DIRECTORY / "presets" / f"{name}.yaml")
