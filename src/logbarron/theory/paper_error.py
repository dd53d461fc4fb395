"""The measured error of the paper's construction at a given depth."""

import numpy as np

from logbarron.constructions.paper import PaperSampler
from logbarron.core.box import Box
from logbarron.core.statistics import Estimate, estimate_root_mean
from logbarron.core.types import Norm
from logbarron.metrics.measured import ErrorEstimator
from logbarron.targets.protocol import Target


def estimate_paper_error(
    target: Target,
    estimator: ErrorEstimator,
    *,
    norm: Norm,
    depth: int,
    draws: int,
    rng: np.random.Generator,
    domain: Box | None = None,
) -> Estimate:
    """Return the root mean squared error over `draws` networks with at most `depth` layers.

    `estimator` must have been created for the same target, norm and domain.
    """
    sampler = PaperSampler(target, norm, domain)
    squared_errors = np.empty(draws)
    for draw in range(draws):
        network = sampler.draw_to_depth(depth, rng)
        squared_errors[draw] = estimator.compute_squared_errors(network).mean()
    return estimate_root_mean(squared_errors)
