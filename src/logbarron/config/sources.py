"""Strict parsing of settings files and KEY=VALUE assignments into flat dictionaries."""

import copy
import difflib
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from logbarron.config.schema import iter_setting_fields

FlatSettings = dict[str, Any]  # values by dotted key
SETTING_KEYS = [key for key, _ in iter_setting_fields()]
MAPPING_KEYS = ("user", "user_targets")  # the user chooses the keys inside these settings
PATH_KEY_PATTERN = re.compile(r"modes_file|user_targets\.[^.]+\.(modes|samples)")


def read_settings_file(path: Path) -> FlatSettings:
    """Read a YAML file. Paths in it are resolved against the file's directory."""
    tree = _parse_yaml(path.read_text(encoding="utf-8-sig", errors="replace"), str(path))
    if not isinstance(tree, dict | None):
        raise ValueError(f"{path} must hold settings as `key: value` lines")
    return _collect_settings(iter_flat_items(tree or {}), str(path), path.parent)


def parse_assignments(assignments: Sequence[str]) -> FlatSettings:
    """Parse KEY=VALUE strings with YAML values. Paths are relative to the working directory."""
    items: list[tuple[str, Any]] = []
    for assignment in assignments:
        key, separator, text = (part.strip() for part in assignment.partition("="))
        if not separator:
            raise ValueError(f"a setting is given as KEY=VALUE, not {assignment!r}")
        if PATH_KEY_PATTERN.fullmatch(key) and text != "null":
            items.append((key, text))
        else:
            items += iter_flat_items({key: _parse_yaml(text, f"the value of {key}")})
    return _collect_settings(items, "the command line", Path.cwd())


def merge_settings(*sources: dict[str, Any]) -> dict[str, Any]:
    """Merge sources so that later ones take precedence, also inside nested mappings."""
    merged: dict[str, Any] = {}
    for source in sources:
        for key, value in source.items():
            if isinstance(value, dict) and isinstance(merged.get(key), dict):
                merged[key] = merge_settings(merged[key], value)
            else:
                merged[key] = value
    return merged


def nest_value(dotted_key: str, value: Any) -> dict[str, Any]:
    """Convert ("a.b", 1) to {"a": {"b": 1}}."""
    name, _, remainder = dotted_key.partition(".")
    return {name: nest_value(remainder, value) if remainder else value}


def iter_flat_items(tree: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        key = f"{prefix}{name}"
        if isinstance(value, dict) and _find_keys_in_section(key):
            yield from iter_flat_items(value, f"{key}.")
        else:
            yield key, value


def map_paths(values: FlatSettings, convert: Callable[[str, str], str]) -> FlatSettings:
    """Return a copy in which each path of a user's file is replaced by `convert(key, path)`."""
    converted = copy.deepcopy(values)
    if isinstance(converted.get("modes_file"), str):
        converted["modes_file"] = convert("modes_file", converted["modes_file"])
    targets = converted.get("user_targets")
    if isinstance(targets, dict):
        for name, target in targets.items():
            for field in ("modes", "samples"):
                if isinstance(target, dict) and isinstance(target.get(field), str):
                    target[field] = convert(f"user_targets.{name}.{field}", target[field])
    return converted


def _find_keys_in_section(section: str) -> list[str]:
    return [key for key in SETTING_KEYS if key.startswith(f"{section}.")]


def _parse_yaml(text: str, source: str) -> Any:
    try:
        return YAML(typ="safe", pure=True).load(text)
    except MarkedYAMLError as error:
        problem = str(error.problem).split(" with value")[0]
        raise ValueError(f"{source}, line {error.problem_mark.line + 1}: {problem}") from None
    except (YAMLError, RecursionError, TypeError, ValueError):
        raise ValueError(f"{source} is not YAML text in UTF-8") from None


def _collect_settings(
    items: Iterable[tuple[str, Any]], source: str, base_directory: Path
) -> FlatSettings:
    values: FlatSettings = {}
    seen_keys = set()
    for key, value in items:
        if key in seen_keys:
            raise ValueError(f"{source}: the setting {key} is given twice")
        seen_keys.add(key)
        if key.partition(".")[0] in MAPPING_KEYS:
            values = merge_settings(values, nest_value(key, value))
        elif key in SETTING_KEYS:
            values[key] = value
        else:
            raise ValueError(f"{source}: {_describe_unknown_key(key, value)}")
    return map_paths(
        values, lambda _, path: str((base_directory / Path(path).expanduser()).resolve())
    )


def _describe_unknown_key(key: str, value: Any) -> str:
    if section_keys := _find_keys_in_section(key):
        return f"{key} is a group of settings, such as {section_keys[0]}"
    if isinstance(value, dict) and value:
        key = f"{key}.{next(iter(value))}"
    candidates = [known for known in SETTING_KEYS if known.endswith(f".{key}")] or SETTING_KEYS
    nearest = difflib.get_close_matches(key.lower(), candidates, 1, cutoff=0)[0]
    return f"unknown setting {key}; the nearest is {nearest}"
