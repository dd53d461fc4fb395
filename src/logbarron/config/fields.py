"""Building blocks of the settings schema."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field


class Section(BaseModel):
    """A group of settings. Unknown keys and implicit type conversions are errors."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, frozen=True)


def declare_setting(default: Any, description: str, *, origin: str = "ours", **limits: Any) -> Any:
    """Declare a setting. `origin` is "paper" if arXiv:2601.01295 fixes its default value."""
    return Field(default, description=f"[{origin}] {description}", **limits)


def _sort_distinct_values(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise ValueError("a value is repeated")
    return sorted(values)  # the order has no meaning, so it must not change a job's key


DISTINCT_LIST = Field(min_length=1, max_length=64), AfterValidator(_sort_distinct_values)
Dimensions = Annotated[list[Annotated[int, Field(ge=1, le=1000)]], *DISTINCT_LIST]
TrainedDimensions = Annotated[list[Annotated[int, Field(ge=1, le=64)]], *DISTINCT_LIST]
SampleCounts = Annotated[list[Annotated[int, Field(ge=1, le=2**20)]], *DISTINCT_LIST]
PointCounts = Annotated[list[Annotated[int, Field(ge=2, le=2**16)]], *DISTINCT_LIST]
TrainedDepths = Annotated[list[Annotated[int, Field(ge=1, le=4096)]], *DISTINCT_LIST]
DepthLimits = Annotated[list[Annotated[int, Field(ge=16, le=2**16)]], *DISTINCT_LIST]
Frequencies = Annotated[list[Annotated[float, Field(ge=0.01, le=16)]], *DISTINCT_LIST]
Powers = Annotated[list[Annotated[float, Field(gt=2, le=10)]], *DISTINCT_LIST]
RelativeErrors = Annotated[list[Annotated[float, Field(ge=1e-6, lt=1)]], *DISTINCT_LIST]
