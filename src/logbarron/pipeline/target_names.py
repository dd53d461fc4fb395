"""Translation of short target names, such as `l2-rate`, into paths and rules for Snakemake."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from logbarron.config.paths import SNAKEFILE
from logbarron.config.schema import Settings
from logbarron.config.user_targets import create_slug, list_user_targets

INCLUDE_PATTERN = re.compile(r"""^\s*include:\s*["'](.+?)["']""", re.MULTILINE)
RULE_PATTERN = re.compile(r"^\s*(?:rule|use rule \w+ as) (\w+)", re.MULTILINE)
RESULT_PATTERN = re.compile(r"""["'](results/([\w-]+)\.\w+)["']""")
FIGURE_PATTERN = re.compile(r"""declare_figure\(\s*["'](figures/([\w-]+))["']""")


def list_rule_files(path: Path = SNAKEFILE) -> list[Path]:
    """Return the Snakefile and the files that it includes."""
    paths = [path]
    for included in INCLUDE_PATTERN.findall(path.read_text(encoding="utf-8")):
        paths += list_rule_files(path.parent / included)
    return paths


def resolve_targets(names: Sequence[str], settings: Settings) -> list[str]:
    """Return a Snakemake target for each name of a figure, a table, a rule or a file."""
    targets = _find_named_targets(settings)
    resolved = []
    for name in names:
        stem = Path(name).stem
        is_modes_output = stem.startswith("modes-") and stem in targets
        if is_modes_output and not settings.modes_file:
            raise ValueError(f"the target {name} needs a modes file: add --set modes_file=FILE.csv")
        if name in targets:
            resolved.append(targets[name])
        elif "/" in name:
            resolved.append(name)
        else:
            nearest = difflib.get_close_matches(name, targets, 1, cutoff=0)[0]
            raise ValueError(f"there is no target {name!r}; the nearest is {nearest}")
    return resolved or ["all"]


def _find_named_targets(settings: Settings) -> dict[str, str]:
    """Read the names from the rules' text, so that a typo is reported before Snakemake starts."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in list_rule_files())
    targets = {rule: rule for rule in RULE_PATTERN.findall(text)}
    for path, name in RESULT_PATTERN.findall(text):
        targets.setdefault(name, path)
    for path, name in FIGURE_PATTERN.findall(text):
        targets[name] = f"{path}.png"
    for name in list_user_targets(settings.user_targets, settings.modes_file):
        figure_path = f"figures/user-{create_slug(name)}.png"
        targets[f"user-{name}"] = targets[f"user-{create_slug(name)}"] = figure_path
    return targets
