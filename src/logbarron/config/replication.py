"""Settings of the experiments that replicate the paper."""

from typing import Literal, Self

from pydantic import model_validator

from logbarron.config.fields import (
    DepthLimits,
    Dimensions,
    Frequencies,
    PointCounts,
    Powers,
    RelativeErrors,
    SampleCounts,
    Section,
    TrainedDepths,
    TrainedDimensions,
    declare_setting,
)

PAPER_DIMENSIONS = list(range(11, 28, 2))


class Figure1Target(Section):
    modes: int = declare_setting(512, "Number of cosines in Figure 1's target.", ge=1, le=2**14)
    lowest: float = declare_setting(
        0.5,
        "Smallest frequency |ξ|₁. Frequencies are log-uniform between `lowest` and `highest`.",
        ge=0.01,
        le=16,
    )
    highest: float = declare_setting(64.0, "Largest frequency |ξ|₁.", ge=16, le=2**30)


class LacunaryTarget(Section):
    octaves: int = declare_setting(
        40,
        "Number of modes; mode k has |ξ|₁ = 2ᵏ. At most 30 are used outside the unit cube.",
        ge=1,
        le=40,
    )
    power: float = declare_setting(
        3.0,
        "Decay exponent p: mode k has amplitude k⁻ᵖ, or 2⁻ᵏk⁻ᵖ in the H¹ experiments.",
        gt=2,
        le=10,
    )


class Targets(Section):
    figure1: Figure1Target = Figure1Target()
    lacunary: LacunaryTarget = LacunaryTarget()
    windowed: LacunaryTarget = LacunaryTarget()


class Errors(Section):
    dimensions: Dimensions = declare_setting(
        [1, 2, 5, *PAPER_DIMENSIONS, 50, 100],
        "Dimensions in which the paper's networks are measured. The paper uses 11 to 27.",
    )
    rate_dimensions: Dimensions = declare_setting(
        [11, 27],
        "Dimensions that are also measured with `rate_samples`. The smallest "
        "is also measured on the box from `box_lower` to `box_upper`.",
    )
    samples: SampleCounts = declare_setting(
        [16, 64, 256, 1024, 4096], "Sample counts m of the networks, in every dimension."
    )
    rate_samples: SampleCounts = declare_setting(
        [16384, 65536], "Further sample counts m, used in `rate_dimensions` for finite cosine sums."
    )
    draws: int = declare_setting(
        128, "Number of random networks for each sample count.", ge=2, le=4096
    )
    points: int = declare_setting(
        256, "Number of random test points for each network.", ge=16, le=2**16
    )
    box_lower: float = declare_setting(
        -1.0,
        "Lower bound, in every coordinate, of the box that tests the theorems for general domains.",
        ge=-1000,
        le=1000,
    )
    box_upper: float = declare_setting(
        1.5, "Upper bound of that box, in every coordinate.", ge=-1000, le=1000
    )

    @model_validator(mode="after")
    def _validate_combination(self) -> Self:
        if self.box_upper - self.box_lower < 0.01:
            raise ValueError("box_upper must be above box_lower, by 0.01 or more")
        sample_count = max(self.samples + self.rate_samples)
        if sample_count * max(self.dimensions + self.rate_dimensions) > 10**8:
            raise ValueError("samples times dimensions is past the limit of 100,000,000")
        return self


class Table1(Section):
    dimension: int = declare_setting(
        11,
        "Dimension of the lacunary target on which all rows of Table 1 are measured.",
        ge=1,
        le=100,
    )
    octaves: int = declare_setting(
        4,
        "Number of modes of that target. It is small, so that the target meets "
        "the assumption of every row.",
        ge=1,
        le=8,
    )
    samples: SampleCounts = declare_setting(
        [16, 64, 256, 1024, 4096], "Sample counts m of the networks of each row."
    )
    draws: int = declare_setting(
        128, "Number of random networks for each sample count.", ge=2, le=4096
    )


class Comparison(Section):
    dimension: int = declare_setting(
        11, "Dimension of the lacunary targets on which network sizes are compared.", ge=1, le=100
    )
    octaves: int = declare_setting(40, "Number of modes of those targets.", ge=1, le=40)
    powers: Powers = declare_setting([2.1, 3.0], "Decay exponents p of those targets.")
    errors: RelativeErrors = declare_setting(
        [0.001, 0.003, 0.01, 0.03, 0.1, 0.3],
        "Errors that each construction must reach, relative to the norm of the target.",
    )
    draws: int = declare_setting(
        8,
        "Number of networks built to confirm each predicted error, where they are small enough.",
        ge=2,
        le=4096,
    )


class Improvement(Section):
    dimensions: Dimensions = declare_setting(
        [11, 27], "Dimensions in which our construction is compared with the paper's."
    )
    depths: DepthLimits = declare_setting(
        [64, 256, 1024, 4096], "Depths at which the two constructions are compared."
    )
    draws: int = declare_setting(
        16, "Number of random networks of the paper's construction at each depth.", ge=2, le=4096
    )


class Rademacher(Section):
    dimensions: Dimensions = declare_setting(
        [1, 2, 4, 8, 16, 27, 64], "Dimensions in which the Rademacher complexity is estimated."
    )
    count: int = declare_setting(512, "Number of points n used in every dimension.", ge=2, le=2**16)
    count_dimensions: Dimensions = declare_setting(
        [1, 27], "Those of `dimensions` that are also run with each n in `counts`."
    )
    counts: PointCounts = declare_setting(
        [2**k for k in range(5, 13)], "Numbers of points n used in `count_dimensions`."
    )
    draws: int = declare_setting(
        16, "Number of random sign vectors for each dimension and n.", ge=2, le=4096
    )
    effort: float = declare_setting(
        1.0, "Factor on the number of starting points of each frequency search.", ge=0.01, le=100
    )


class Training(Section):
    dimensions: TrainedDimensions = declare_setting(
        PAPER_DIMENSIONS, "Dimensions of the curves in Figure 1.", origin="paper"
    )
    depths: TrainedDepths = declare_setting(
        [1, 4, 16, 64, 256], "Numbers of hidden layers of the trained networks."
    )
    extra_width: int = declare_setting(
        4, "The width is the dimension plus this number. The theorems use 4.", ge=2, le=64
    )
    wiring: Literal["lemma-5.1", "dense"] = declare_setting(
        "lemma-5.1",
        "`lemma-5.1` trains only the working units of the paper's layout; "
        "`dense` trains every weight.",
    )
    initialisation: Literal["identity", "he"] = declare_setting(
        "identity", "Initial weights: close to the identity map, or He initialisation."
    )
    learning_rate: float = declare_setting(0.03, "Peak learning rate of Adam.", gt=0, le=1e30)
    steps: int = declare_setting(12000, "Number of Adam steps.", ge=1, le=10**7)
    batch: int = declare_setting(256, "Number of points in each step.", ge=1, le=4096)
    points: int = declare_setting(2**19, "Number of training points.", ge=256, le=2**20)
    baseline_dimensions: TrainedDimensions = declare_setting(
        [11, 19, 27],
        "Those of `dimensions` that also get several seeds, and dense and shallow baselines.",
    )
    seeds: int = declare_setting(
        3, "Number of random targets and initialisations in `baseline_dimensions`.", ge=1, le=64
    )
    dense_depth: int = declare_setting(64, "Largest depth of the dense baselines.", ge=1, le=4096)
    frequency_dimensions: TrainedDimensions = declare_setting(
        [11, 27], "Those of `dimensions` that are repeated with each of `lowest_frequencies`."
    )
    lowest_frequencies: Frequencies = declare_setting(
        [1.0, 4.0], "Alternative values of `targets.figure1.lowest`."
    )
    long_dimensions: TrainedDimensions | None = declare_setting(
        None, "Dimensions that get an additional run with deeper networks and more steps."
    )
    long_depths: TrainedDepths = declare_setting(
        [1, 4, 16, 64, 256, 1024, 2048], "Depths of the runs in `long_dimensions`."
    )
    long_learning_rate: float = declare_setting(
        0.01, "Peak learning rate of the runs in `long_dimensions`.", gt=0, le=1e30
    )
    long_steps: int = declare_setting(
        100_000, "Number of Adam steps of the runs in `long_dimensions`.", ge=1, le=10**7
    )
