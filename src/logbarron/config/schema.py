"""The root of the settings schema. config.yaml and docs/settings.md are generated from it."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, JsonValue
from pydantic.fields import FieldInfo

from logbarron.config.extensions import FasterRates, SecondOrder, SupNorm, WidthDepth
from logbarron.config.fields import DISTINCT_LIST, Section, declare_setting
from logbarron.config.learning import Fitted, Learning, Planted
from logbarron.config.replication import (
    Comparison,
    Errors,
    Improvement,
    Rademacher,
    Table1,
    Targets,
    Training,
)
from logbarron.config.user_targets import UserStudy, UserTarget, validate_target_names

FigureFormats = Annotated[list[Literal["pdf", "png", "svg"]], *DISTINCT_LIST]
UserTargets = Annotated[dict[str, UserTarget], AfterValidator(validate_target_names)]


class Plots(Section):
    formats: FigureFormats = declare_setting(
        ["pdf", "png"],
        "File formats of the figures. PNG is always written, because the report embeds it.",
    )
    dpi: int = declare_setting(
        160, "Resolution of the PNG files, in dots per inch.", ge=30, le=1200
    )
    width: float = declare_setting(7.0, "Width of every figure, in inches.", ge=3, le=20)
    font_size: float = declare_setting(8.0, "Font size of the figures, in points.", ge=4, le=24)


class Settings(Section):
    preset: Literal["quick", "default", "full"] = declare_setting(
        "default", "Name of the file in workflow/presets/ that is applied on top of config.yaml."
    )
    seed: int = declare_setting(
        0, "Seed from which all random number generators are derived.", ge=0, le=2**63 - 1
    )
    modes_file: str | None = declare_setting(
        None,
        "Path of your own modes file, for figures/modes-rate. "
        "It is relative to the settings file that names it.",
    )
    user_targets: UserTargets = declare_setting(
        {},
        "Your own targets by name, each from a modes file or a samples file. "
        "See docs/own-study.md.",
    )
    user: dict[str, JsonValue] = declare_setting(
        {}, "Free-form settings for rules that you add. See docs/extending.md."
    )
    targets: Targets = Targets()
    errors: Errors = Errors()
    table1: Table1 = Table1()
    comparison: Comparison = Comparison()
    improvement: Improvement = Improvement()
    rademacher: Rademacher = Rademacher()
    training: Training = Training()
    fitted: Fitted = Fitted()
    learning: Learning = Learning()
    planted: Planted = Planted()
    width_depth: WidthDepth = WidthDepth()
    sup_norm: SupNorm = SupNorm()
    second_order: SecondOrder = SecondOrder()
    faster_rates: FasterRates = FasterRates()
    user_study: UserStudy = UserStudy()
    plots: Plots = Plots()


def iter_setting_fields(
    model: type[BaseModel] = Settings, prefix: str = ""
) -> Iterator[tuple[str, FieldInfo]]:
    """Yield the dotted key and the field of every setting."""
    for name, field in model.model_fields.items():
        if isinstance(field.default, Section):
            yield from iter_setting_fields(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name, field
