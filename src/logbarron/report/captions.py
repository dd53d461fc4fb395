"""The title, caption and report section of each figure, from workflow/report/captions/."""

import tomllib
from typing import NamedTuple

from logbarron.config.paths import CAPTION_DIRECTORY

SECTIONS = ("paper", "evidence", "ours", "user")


class Caption(NamedTuple):
    title: str
    caption: str = ""  # LaTeX formulas stand between dollar signs
    section: str = "ours"


def read_caption(name: str) -> Caption:
    """Return the caption in NAME.toml. A figure with no such file is titled by its name."""
    path = CAPTION_DIRECTORY / f"{name}.toml"
    if not path.is_file():
        return Caption(title=name)
    try:
        caption = Caption(**{"title": name, **tomllib.loads(path.read_text(encoding="utf-8"))})
    except (TypeError, tomllib.TOMLDecodeError) as error:
        raise ValueError(f"{path} must set only title, caption and section: {error}") from None
    if caption.section not in SECTIONS:
        raise ValueError(f"{path}: section must be one of {SECTIONS}, not {caption.section!r}")
    return caption
