"""Settings of the experiments on the paper's open questions."""

from typing import Annotated

from pydantic import Field

from logbarron.config.fields import (
    DISTINCT_LIST,
    DepthLimits,
    Section,
    TrainedDepths,
    TrainedDimensions,
    declare_setting,
)

ExtraWidths = Annotated[list[Annotated[int, Field(ge=2, le=512)]], *DISTINCT_LIST]
NetworkSampleCounts = Annotated[list[Annotated[int, Field(ge=1, le=2**16)]], *DISTINCT_LIST]
Regularities = Annotated[list[Annotated[float, Field(ge=0, le=4)]], *DISTINCT_LIST]


class WidthDepth(Section):
    dimension: int = declare_setting(
        11, "Dimension in which `approximate` is measured over width and depth.", ge=1, le=64
    )
    extra_widths: ExtraWidths = declare_setting(
        [2, 4, 16, 64, 389], "The widths are the dimension plus these numbers."
    )
    depths: TrainedDepths = declare_setting(
        [1, 4, 16, 64, 256, 1024, 4096], "Depths at each of those widths."
    )
    max_units: int = declare_setting(
        2**16, "Networks with more hidden units than this are omitted.", ge=1024, le=2**20
    )


class SupNorm(Section):
    dimensions: TrainedDimensions = declare_setting(
        [1, 11], "Dimensions in which the L∞ error is measured and bounded."
    )
    samples: NetworkSampleCounts = declare_setting(
        [64, 1024, 16384], "Sample counts m of the paper's networks."
    )
    depths: DepthLimits = declare_setting([64, 512, 4096], "Depths of our networks.")
    draws: int = declare_setting(
        96,
        "Number of the paper's random networks for each sample count. "
        "The error of each is bounded from above, and for up to 8 also from below.",
        ge=2,
        le=4096,
    )


class SecondOrder(Section):
    dimensions: TrainedDimensions = declare_setting(
        [2, 11], "Dimensions in which the H² error of networks with ReLU² units is measured."
    )
    samples: NetworkSampleCounts = declare_setting(
        [16, 64, 256, 1024], "Sample counts m of those networks."
    )
    draws: int = declare_setting(
        128, "Number of random networks for each sample count.", ge=2, le=4096
    )


class FasterRates(Section):
    dimensions: TrainedDimensions = declare_setting(
        [1, 2, 3, 11], "Dimensions in which the slope of `approximate` is measured against s."
    )
    regularities: Regularities = declare_setting(
        [0.0, 1.0, 2.0],
        "Smoothness exponents s. Each target has a finite B^s norm, and barely more.",
    )
    modes: int = declare_setting(1024, "Number of cosines in each target.", ge=1, le=2**16)
    depths: DepthLimits = declare_setting(
        [64, 256, 1024], "Depths over which each slope is fitted."
    )
    draws: int = declare_setting(
        4, "Number of random targets for each dimension and s.", ge=2, le=1024
    )
