"""Renders config.yaml and the table in docs/settings.md from the settings schema."""

import textwrap

from logbarron.config.loader import flatten_settings, load_preset_settings
from logbarron.config.paths import PROJECT_DIRECTORY
from logbarron.config.schema import Settings, iter_setting_fields
from logbarron.report.page import format_setting

LINE_LENGTH = 100
CONFIG_HEADER = """\
# Every setting, at its default value. [paper] marks a value that arXiv:2601.01295 fixes, and
# [ours] one that we chose. The preset, `--config FILE` and `--set KEY=VALUE` override this file.
"""
TABLE_HEADER = "| Key | Meaning | Allowed | Default | Quick | Full |\n" + "| --- " * 6 + "|\n"


def render_config() -> str:
    lines = [CONFIG_HEADER]
    previous_sections: list[str] = []
    for key, field in iter_setting_fields():
        *sections, name = key.split(".")
        for level, section in enumerate(sections):
            if previous_sections[: level + 1] != sections[: level + 1]:
                if level == 0:
                    lines.append("")
                lines.append("  " * level + f"{section}:")
        previous_sections = sections
        indent = "  " * len(sections)
        prefix = f"{indent}# "
        lines += textwrap.wrap(
            field.description, LINE_LENGTH, initial_indent=prefix, subsequent_indent=prefix
        )
        lines.append(f"{indent}{name}: {format_setting(field.default)}")
    return "\n".join(lines) + "\n"


def describe_allowed_values(schema: dict) -> str:
    if "anyOf" in schema:
        return " or ".join(map(describe_allowed_values, schema["anyOf"]))
    if "enum" in schema:
        return ", ".join(schema["enum"])
    if "items" in schema:
        return f"list of {describe_allowed_values(schema['items'])}"
    type_names = {"null": "null", "string": "path", "object": "mapping"}
    if schema["type"] in type_names:
        return type_names[schema["type"]]
    lower = f"[{schema['minimum']:,}" if "minimum" in schema else f"({schema['exclusiveMinimum']}"
    upper = f"{schema['maximum']:,}]" if "maximum" in schema else f"{schema['exclusiveMaximum']})"
    return f"{schema['type']} in {lower}; {upper}"


def find_json_schema(root_schema: dict, key: str) -> dict:
    schema = root_schema
    for name in key.split("."):
        schema = schema["properties"][name]
        if "$ref" in schema:
            schema = root_schema["$defs"][schema["$ref"].rpartition("/")[2]]
    return schema


def render_settings_page() -> str:
    page = (PROJECT_DIRECTORY / "docs/settings.md").read_text(encoding="utf-8")
    page = page.partition("| Key |")[0] + TABLE_HEADER
    root_schema = Settings.model_json_schema()
    presets = [flatten_settings(load_preset_settings(name)) for name in ("quick", "full")]
    for key, field in iter_setting_fields():
        cells = [
            f"`{key}`",
            field.description.replace("|", r"\|"),
            describe_allowed_values(find_json_schema(root_schema, key)),
            format_setting(field.default),
        ]
        for preset in presets:
            cells.append("" if preset[key] == field.default else format_setting(preset[key]))
        page += f"| {' | '.join(cells)} |\n"
    return page
