"""Settings that describe a user's own targets."""

import re
from typing import Self

from pydantic import Field, model_validator

from logbarron.config.fields import Section, TrainedDepths, declare_setting

MAX_SLUG_LENGTH = 48


class UserTarget(Section):
    """A target given by a modes file or a samples file. The box defaults to the unit cube for
    modes, and to the range of the data for samples."""

    modes: str | None = None
    samples: str | None = None
    value_column: str | int | None = None
    columns: list[str | int] | None = Field(default=None, min_length=1)
    lower: list[float] | float | None = None
    upper: list[float] | float | None = None

    @model_validator(mode="after")
    def _validate_combination(self) -> Self:
        if (self.modes is None) == (self.samples is None):
            raise ValueError("give exactly one of `modes` and `samples`")
        if self.modes and (self.value_column is not None or self.columns is not None):
            raise ValueError("`value_column` and `columns` apply only to `samples`")
        if (self.lower is None) != (self.upper is None):
            raise ValueError("give both `lower` and `upper`, or neither")
        return self

    @property
    def path(self) -> str:
        return str(self.modes or self.samples)


class UserStudy(Section):
    depths: TrainedDepths = declare_setting(
        [4, 16, 64, 256, 1024, 4096],
        "Depths at which networks are constructed for each of `user_targets`.",
    )
    trained_depth: int = declare_setting(
        64, "Largest of those depths at which a network is also trained.", ge=1, le=4096
    )
    steps: int = declare_setting(
        4000, "Number of Adam steps of each trained network.", ge=1, le=10**7
    )
    draws: int = declare_setting(
        16, "Number of random networks of the paper's construction at each depth.", ge=2, le=4096
    )


def create_slug(name: str) -> str:
    """Return the form of a user's target name that is safe in file names on every platform."""
    return re.sub(r"[^\w-]", "_", name)[:MAX_SLUG_LENGTH]


def validate_target_names(targets: dict[str, UserTarget]) -> dict[str, UserTarget]:
    names_by_slug: dict[str, str] = {}
    for name in targets:
        if not name:
            raise ValueError("a target name is empty")
        slug = create_slug(name).casefold()  # some file systems ignore letter case
        if slug in names_by_slug:
            raise ValueError(f"{names_by_slug[slug]!r} and {name!r} give the same file name")
        names_by_slug[slug] = name
    return targets


def list_user_targets(
    targets: dict[str, UserTarget], modes_file: str | None
) -> dict[str, UserTarget]:
    """Return `user_targets`, and `modes_file` as a target named "modes" if that name is free."""
    if modes_file and "modes" not in {create_slug(name).casefold() for name in targets}:
        return targets | {"modes": UserTarget(modes=modes_file)}
    return targets
