"""A certified upper bound on the supremum for given signs, in one dimension.

A non-uniform FFT gives Z on a grid up to a radius R. Between two nodes h apart, |Z| exceeds the
larger end by at most h²/8 · max|Z″| ≤ h²π²/2 · mean(x²). Cells whose bound exceeds the best value
are bisected. Beyond R the ratio is at most 1/log₂(2 + R).

The grid spacing is inversely proportional to the extent of the points. Points that form distant
clusters, such as an outlier and the rest, are therefore bounded by the envelope Σ_c |Z_c| ≥ |Z|,
which varies only as fast as the widest cluster does.
"""

import math
from collections.abc import Iterator
from itertools import count

import finufft
import numpy as np

from logbarron.core.types import Array
from logbarron.rademacher.process import (
    Supremum,
    compute_ball_weights,
    compute_magnitudes,
    select_best_frequency,
)

RELATIVE_TOLERANCE = 0.002  # between a cell's bound and the best value, at which bisection stops
MIN_CHUNK_CELLS, MAX_CHUNK_CELLS = 2**6, 2**16  # grid cells in one transform
MAX_CHUNKS = 256
FALLBACK_CHUNKS = 4  # used when MAX_CHUNKS would not reach the required radius
FFT_TOLERANCE = 1e-9  # requested from finufft
FFT_ERROR = 1e-7  # added to every magnitude from finufft
MAX_BISECTION_ENTRIES = 2**24  # cells times points, in one bisection

MAX_CLUSTERS = 16
MIN_CLUSTER_GAP = 256  # the weight changes by under 0.2% while two clusters' phases align
MIN_EXTENT_REDUCTION = 16  # the factor that splitting into clusters must gain
ALIGNMENT_OFFSETS = np.linspace(-1, 1, 257)  # in periods of the phase between two clusters


class Envelope:
    """Σ_c |Z_c(ξ)| over the clusters c of the points. For one cluster it is |Z(ξ)|."""

    def __init__(self, x: Array, signs: Array, boundaries: Array) -> None:
        labels = np.searchsorted(boundaries, x)
        self.point_count = len(x)
        self.clusters = []
        for label in np.unique(labels):
            members = x[labels == label]
            centred = members - (members.min() + members.max()) / 2
            self.clusters.append((centred, signs[labels == label] / len(x)))
        offsets = np.concatenate([centred for centred, _ in self.clusters])
        self.curvature = math.pi**2 / 2 * float(np.mean(offsets**2))
        self.spacing = 1 / (4 * (np.abs(offsets).max() or 1))

    def evaluate_at(self, frequencies: Array) -> Array:
        """Return the envelope at each of `frequencies`, by direct summation."""
        magnitudes = [
            len(centred) * compute_magnitudes(centred[:, None], weights, frequencies[:, None])
            for centred, weights in self.clusters
        ]
        return np.sum(magnitudes, axis=0)

    def iter_grid_chunks(self, cell_count: int) -> Iterator[tuple[Array, Array]]:
        """Yield the nodes of consecutive chunks of the grid, with upper bounds on the envelope."""
        plans = []
        for centred, _ in self.clusters:
            plan = finufft.Plan(1, (cell_count + 1,), eps=FFT_TOLERANCE, isign=1, nthreads=1)
            plan.setpts(math.tau * self.spacing * centred)
            plans.append(plan)
        for chunk in count():
            nodes = self.spacing * (chunk * cell_count + np.arange(cell_count + 1, dtype=float))
            heights = np.full(len(nodes), FFT_ERROR)
            for plan, (centred, weights) in zip(plans, self.clusters, strict=True):
                shift = np.exp(1j * math.tau * nodes[cell_count // 2] * centred)
                heights += np.abs(plan.execute(weights * shift))
            yield nodes, heights

    def count_required_cells(self, value: float) -> float:
        """Return the number of grid cells beyond which no ratio can exceed `value`."""
        octaves = 1 / max((1 + RELATIVE_TOLERANCE) * value, 1 / 60)
        return (2**octaves - 2) / self.spacing


def certify_supremum(points: Array, signs: Array, found: Supremum) -> tuple[Supremum, float]:
    """Return `found`, improved where the grid has a larger value, and an upper bound.

    `points` has shape (n, 1) and is centred.
    """
    x = points[:, 0]
    if not x.any():  # Z is constant
        return found, found.value
    envelope, offsets = Envelope(x, signs, boundaries=np.empty(0)), np.zeros(1)
    if envelope.count_required_cells(found.value) > MAX_CHUNK_CELLS / 16:
        boundaries, smallest_gap = _find_cluster_boundaries(x)
        if len(boundaries):
            envelope, offsets = Envelope(x, signs, boundaries), ALIGNMENT_OFFSETS / smallest_gap

    best, upper_bound = _maximise_envelope(envelope, found)
    candidates = np.append(best.frequency + offsets, found.frequency)
    improved = select_best_frequency(points, signs, candidates[:, None])
    return improved, max(upper_bound, improved.value)


def _find_cluster_boundaries(x: Array) -> tuple[Array, float]:
    """Return the midpoints of the gaps that separate clusters, and the smallest such gap."""
    ordered = np.sort(x)
    gaps = np.diff(ordered)
    widest = np.argsort(-gaps)[: MAX_CLUSTERS - 1]
    splits = np.sort(widest[gaps[widest] >= MIN_CLUSTER_GAP])
    cluster_extent = max(np.ptp(cluster) for cluster in np.split(ordered, splits + 1))
    if MIN_EXTENT_REDUCTION * cluster_extent > np.ptp(x):
        splits = splits[:0]
    return ordered[splits] + gaps[splits] / 2, gaps[splits].min(initial=math.inf)


def _maximise_envelope(envelope: Envelope, best: Supremum) -> tuple[Supremum, float]:
    """Return the largest ratio of envelope to weight, starting from `best`, and an upper bound."""
    required_cells = envelope.count_required_cells(best.value)
    cell_count = 2 ** math.ceil(
        math.log2(np.clip(required_cells, MIN_CHUNK_CELLS, MAX_CHUNK_CELLS))
    )
    upper_bound = 0.0
    for chunk_count, (nodes, heights) in enumerate(envelope.iter_grid_chunks(cell_count), 1):
        best, chunk_bound = _bound_chunk(envelope, nodes, heights, best)
        upper_bound = max(upper_bound, chunk_bound)
        required_chunks = envelope.count_required_cells(best.value) / cell_count
        # If the required radius is out of reach, a longer grid hardly lowers the tail's bound.
        if chunk_count >= (required_chunks if required_chunks < MAX_CHUNKS else FALLBACK_CHUNKS):
            break
    return best, float(max(upper_bound, 1 / math.log2(2 + nodes[-1])))


def _bound_chunk(
    envelope: Envelope, nodes: Array, heights: Array, best: Supremum
) -> tuple[Supremum, float]:
    """Bisect the cells between `nodes` until each is bounded within tolerance of the best value."""
    starts, left, right = nodes[:-1], heights[:-1], heights[1:]
    width, upper_bound = envelope.spacing, 0.0
    while True:
        weights = compute_ball_weights(starts)
        index = (left / weights).argmax()
        frequency = starts[index : index + 1]
        value = float(envelope.evaluate_at(frequency)[0] / weights[index])
        if value > best.value:
            best = Supremum(value, frequency)

        bounds = np.minimum(np.maximum(left, right) + envelope.curvature * width**2, 1) / weights
        unresolved = bounds > (1 + RELATIVE_TOLERANCE) * best.value + 2 * FFT_ERROR
        if not 0 < unresolved.sum() * envelope.point_count <= MAX_BISECTION_ENTRIES:
            return best, max(upper_bound, bounds.max())
        upper_bound = max(upper_bound, bounds[~unresolved].max(initial=0))

        starts, left, right = starts[unresolved], left[unresolved], right[unresolved]
        width /= 2
        middle = envelope.evaluate_at(starts + width)
        starts = np.concatenate([starts, starts + width])
        left, right = np.concatenate([left, middle]), np.concatenate([middle, right])
