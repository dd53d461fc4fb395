"""Settings of the experiments that fit cosine sums to samples."""

from typing import Annotated

from pydantic import Field

from logbarron.config.fields import (
    DISTINCT_LIST,
    Section,
    TrainedDepths,
    TrainedDimensions,
    declare_setting,
)

FittedPointCounts = Annotated[list[Annotated[int, Field(ge=16, le=2**16)]], *DISTINCT_LIST]
PlantedRadii = Annotated[list[Annotated[float, Field(ge=1, le=2**20)]], *DISTINCT_LIST]


class Learning(Section):
    dimensions: TrainedDimensions = declare_setting(
        [2, 8, 27], "Dimensions of the learning curves."
    )
    counts: FittedPointCounts = declare_setting(
        [128, 512, 2048], "Numbers of noisy samples n on each learning curve."
    )
    draws: int = declare_setting(
        8, "Number of random targets and data sets for each dimension and n.", ge=2, le=1024
    )
    noise: float = declare_setting(
        0.3, "Standard deviation of the uniform noise, relative to the target's.", ge=0, le=10
    )
    effort: float = declare_setting(
        0.05, "The `effort` of `fit_cosine_sum` in each fit.", ge=0.001, le=100
    )


class Planted(Section):
    dimensions: TrainedDimensions = declare_setting(
        [2, 4, 8, 27], "Dimensions in which one cosine is fitted from its exact values."
    )
    radii: PlantedRadii = declare_setting(
        [2.0, 4.0, 8.0, 16.0, 32.0, 64.0], "Frequencies |ξ|₁ of that cosine."
    )
    count: int = declare_setting(512, "Number of samples n in each fit.", ge=16, le=2**16)
    draws: int = declare_setting(
        4, "Number of random directions for each dimension and frequency.", ge=1, le=1024
    )
    effort: float = declare_setting(
        0.05, "The `effort` of `fit_cosine_sum` in each fit.", ge=0.001, le=100
    )


class Fitted(Section):
    dimensions: TrainedDimensions = declare_setting(
        [11],
        "Dimensions in which networks are built from a fit to samples of Figure 1's target.",
    )
    depths: TrainedDepths = declare_setting(
        [1, 4, 16, 64, 256, 1024, 4096], "Depths to which each fit is compiled, at width d + 4."
    )
    points: int = declare_setting(2**14, "Number of exact samples in each fit.", ge=16, le=2**20)
    effort: float = declare_setting(
        0.4, "The `effort` of `fit_cosine_sum` in each fit.", ge=0.001, le=100
    )
