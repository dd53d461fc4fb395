"""The Jinja filters of the report. Each escapes the text that it is given."""

import base64
import re
from pathlib import Path
from typing import Any

import pandas as pd
from latex2mathml.converter import convert
from markupsafe import Markup, escape

CLAIM_TITLE_WORDS = {
    "barron": "Barron",
    "barron-in-log-barron": "Barron in log-Barron",
    "siegel-xu": "Siegel–Xu",
    "liao-ming": "Liao–Ming",
}
SCRIPT_PATTERN = re.compile(r"(\^|(?<![a-z]{2})_)(\{[^}]*\}|\([^)]*\)|\d+\.\d+|\w+)")
NEGATIVE_SIGN_PATTERN = re.compile(r"(?<!\w)-(?=\d)")
MEDIA_TYPES = {".png": "image/png", ".csv": "text/csv"}


def render_math(text: str) -> Markup:
    """Convert the LaTeX between dollar signs to MathML."""
    parts = []
    for index, part in enumerate(text.split("$")):
        is_formula = index % 2 == 1
        parts.append(Markup(convert(part)) if is_formula else escape(part))
    return Markup("").join(parts)


def render_scripts(text: str) -> Markup:
    """Convert plain-text superscripts and subscripts, as in B^{1,log}, and minus signs to HTML."""

    def replace_script(match: re.Match[str]) -> str:
        tag = "sup" if match[1] == "^" else "sub"
        return f"<{tag}>{match[2].strip('{}()')}</{tag}>"

    text = NEGATIVE_SIGN_PATTERN.sub("−", text)
    return Markup(SCRIPT_PATTERN.sub(replace_script, str(escape(text))))


def format_claim_title(claim_id: str) -> str:
    """Convert "table-1.barron" to "Table 1 (Barron)"."""
    location, *qualifiers = (
        CLAIM_TITLE_WORDS.get(part, part.replace("-", " "))
        for part in re.split(r"\.(?=[a-z])", claim_id)
    )
    return location[0].upper() + location[1:] + "".join(f" ({part})" for part in qualifiers)


def encode_data_uri(path: Path) -> str:
    return f"data:{MEDIA_TYPES[path.suffix]};base64,{base64.b64encode(path.read_bytes()).decode()}"


def format_cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.4g}" if isinstance(value, float) else str(value)


FILTERS = {
    function.__name__: function
    for function in (render_math, render_scripts, format_claim_title, encode_data_uri, format_cell)
}
