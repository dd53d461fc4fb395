"""Creates the target of a family from its settings."""

from typing import Any

from logbarron.core.validation import get_sobolev_order
from logbarron.jobs.seeds import derive_rng
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.families import figure1_target, lacunary, windowed_lacunary
from logbarron.targets.windowed import WindowedSum

MIN_TOTAL_AMPLITUDE = 1e-70  # keeps squared errors and their variances within float64


def create_family_target(
    family: str, shape: dict[str, Any], dimension: int, norm: str, seed: int
) -> CosineSum | WindowedSum:
    """For H¹, the lacunary families have amplitudes 2⁻ᵏk⁻ᵖ, which keep them in B^{1,log}."""
    rng = derive_rng(seed, "target", family, dimension)
    if family == "figure1":
        target = figure1_target(dimension, **shape, seed=rng)
        validate_amplitude(target, f"the figure1 target at d={dimension}, lowest={shape['lowest']}")
        return target
    create_target = lacunary if family == "lacunary" else windowed_lacunary
    return create_target(dimension, **shape, order=get_sobolev_order(norm), seed=rng)


def validate_amplitude(target: CosineSum, description: str) -> None:
    """Reject a target that is zero, or too small for the statistics of its squared errors."""
    if target.norm() < MIN_TOTAL_AMPLITUDE:
        raise ValueError(
            f"the total amplitude of {description} must be at least {MIN_TOTAL_AMPLITUDE:g}, "
            f"not {target.norm():.3g}"
        )
