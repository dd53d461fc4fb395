"""The measurements that `logbarron approximate` prints."""

import math

import numpy as np

from logbarron.constructions.sup_bound import bound_sup_error
from logbarron.constructions.tuned.network import TunedNetwork
from logbarron.core.box import Box, resolve_domain
from logbarron.core.statistics import Estimate
from logbarron.core.types import ErrorNorm, Norm
from logbarron.core.validation import MAX_ENTRIES
from logbarron.metrics.measured import ErrorEstimator, measure_error
from logbarron.targets.cosine_sum import CosineSum
from logbarron.targets.protocol import norms
from logbarron.theory.bounds import paper_bounds
from logbarron.theory.paper_error import estimate_paper_error

POINT_COUNT = 8192
PAPER_DRAW_COUNT = 8


def summarize_approximation(
    target: CosineSum, network: TunedNetwork, norm: ErrorNorm, seed: int
) -> dict[str, str]:
    """Return the labelled lines that describe `target`, `network` and the error between them."""
    domain = network.domain
    lines = {
        "target": f"{len(target.amplitudes):,} modes, d = {target.dimension}",
        "domain": _format_domain(domain),
        "norms": ", ".join(f"{name} = {value:.4g}" for name, value in norms(target).items()),
        "width": f"{network.width:,}",
        "depth": f"{network.depth:,}",
        "nonzero parameters": f"{network.nonzeros:,}",
    }
    rng = np.random.default_rng([seed, 1])  # independent of the points that chose the network
    mean_norm: Norm = "L2" if norm == "Linf" else norm  # the paper has no result for Linf
    estimator = ErrorEstimator(target, domain, mean_norm, POINT_COUNT, rng)
    if norm == "Linf":
        largest_error = measure_error(target, network, "Linf", POINT_COUNT, rng).value
        lines["Linf error, ours"] = (
            f"{largest_error:.3g} found by a search; "
            f"certified to be at most {bound_sup_error(target, network):.3g}"
        )
    error = measure_error(target, network, mean_norm, POINT_COUNT, rng)
    lines[f"{mean_norm} error, ours"] = f"{format_estimate(error)} on {POINT_COUNT:,} fresh points"
    # The standard deviation of a constant function is rounding noise.
    if np.ptp(estimator.target_values[:, 0]) > 0:
        lines["relative to std(f)"] = (
            f"{error.value / estimator.target_std:.3g} (std(f) = {estimator.target_std:.3g})"
        )
    lines["paper's construction"] = _describe_paper_error(
        target, network, mean_norm, estimator, rng
    )
    lines["paper's bound"] = _describe_paper_bound(target, network, mean_norm)
    lines["zero network"] = f"{estimator.estimate_error(None).value:.3g}"
    return lines


def format_estimate(estimate: Estimate) -> str:
    return f"{estimate.value:.3g} ± {estimate.stderr:.2g}"


def _format_domain(domain: Box) -> str:
    if domain == resolve_domain(None, domain.dimension):
        return "the unit cube"
    intervals = [
        f"[{lower:.12g}, {upper:.12g}]"
        for lower, upper in zip(domain.lower, domain.upper, strict=True)
    ]
    if len(intervals) > 1 and len(set(intervals)) == 1:
        return f"{intervals[0]}^{domain.dimension}"
    return " x ".join(intervals)


def _describe_paper_error(
    target: CosineSum,
    network: TunedNetwork,
    norm: Norm,
    estimator: ErrorEstimator,
    rng: np.random.Generator,
) -> str:
    if network.depth // 2 * target.dimension > MAX_ENTRIES:
        return "not measured: that depth is past its size limit"
    try:
        error = estimate_paper_error(
            target,
            estimator,
            norm=norm,
            depth=network.depth,
            draws=PAPER_DRAW_COUNT,
            rng=rng,
            domain=network.domain,
        )
    except ValueError as cause:  # the user's network is valid even if this baseline is not
        return f"not measured: {cause}"
    if error.stderr == 0 and math.isclose(error.value, estimator.estimate_error(None).value):
        return "the zero network: no sample fits within that depth"
    return (
        f"{format_estimate(error)} in {norm} at that depth and width {target.dimension + 4}, "
        f"over {PAPER_DRAW_COUNT} draws"
    )


def _describe_paper_bound(target: CosineSum, network: TunedNetwork, norm: Norm) -> str:
    depth_per_sample = paper_bounds(target, 1, norm, network.domain)[-1].depth
    sample_count = math.floor(network.depth / depth_per_sample)
    if sample_count == 0:
        return "none: that depth is too small for m = 1"
    bound = paper_bounds(target, sample_count, norm, network.domain)[-1]
    return f"{bound.error:.3g} in {norm} at that depth ({bound.claim}, m = {sample_count:,})"
