"""Candidate frequencies for new modes, and the inputs along which they may vary."""

import math

import numpy as np

from logbarron.core.types import Array, Mask
from logbarron.fitting.model import compute_amplitudes
from logbarron.fitting.objective import Iterate, Objective
from logbarron.frequency_search.multistart import MultistartOptimizer

SEARCH_ROWS = 4096
NEW_INPUT_COUNT = 4  # for each of the two criteria of `_select_inputs`


def propose_frequencies(
    objective: Objective, iterate: Iterate, start_count: int, rng: np.random.Generator
) -> tuple[Array, Mask]:
    """Return candidates as rows, and the inputs that they and the present modes may use.

    The candidates are the peaks of the residuals' spectrum, and random draws near the present
    frequencies. A slow mode is nearly in the span of the present ones, so it has no peak, although
    it can reduce the loss most.
    """
    parameters, mode_count = iterate.model.parameters, iterate.model.mode_count
    related_starts = _draw_related_frequencies(parameters, start_count // 4, rng)
    sparse_starts = _draw_sparse_frequencies(parameters, start_count - len(related_starts), rng)
    points = np.asarray(objective.samples.points[:SEARCH_ROWS], np.float64)
    peak_count = min(4 + mode_count // 8, 12)
    optimizer = MultistartOptimizer(points, iterate.residuals[:SEARCH_ROWS])
    peaks = optimizer.find_peaks(np.vstack([related_starts, sparse_starts]), peak_count).frequencies
    step_count = 16 * start_count + 400 * peak_count
    objective.counter.add_work(step_count * len(points) * (2 * points.shape[1] + 30))

    inputs = _select_inputs(iterate, peaks)
    limits = objective.penalty.frequency_limits * inputs
    draws = _draw_related_frequencies(parameters, min(48 + 5 * mode_count // 2, 512), rng)
    return np.clip(np.vstack([peaks, draws]), -limits, limits), inputs


def _select_inputs(iterate: Iterate, peaks: Array) -> Mask:
    """Return the inputs in use, and those that the gradient or the highest peaks point to."""
    inputs = iterate.model.nonlinear_inputs
    unused = np.flatnonzero(~inputs)
    amplitudes = compute_amplitudes(iterate.model.parameters)
    gradient_scores = np.sum((iterate.gradient[2:] / (amplitudes + 1e-100)) ** 2, axis=1)
    peak_scores = np.abs(peaks[:2]).max(axis=0)
    for scores in (gradient_scores, peak_scores):
        inputs[unused[np.argsort(-scores[unused], kind="stable")[:NEW_INPUT_COUNT]]] = True
    return inputs | (peak_scores > 0.1 * peak_scores.max())


def _draw_sparse_frequencies(parameters: Array, count: int, rng: np.random.Generator) -> Array:
    """Draw frequencies from sparse to dense, half of them mostly along the inputs in use."""
    dimension = len(parameters) - 2
    directions = rng.standard_normal((count, dimension))
    directions *= np.abs(directions) ** rng.uniform(0, 1 + math.log(dimension), (count, 1))
    usage = np.sqrt(parameters[2:] ** 2 @ compute_amplitudes(parameters))
    directions[::2] *= usage + 0.02 * usage.max() + 1e-100
    # More draws cover a larger ball of frequencies, most of all in low dimension.
    max_radius = 8 + min(dimension, 4) / 2 * count ** (1 / dimension)
    radii = np.exp(rng.uniform(math.log(0.5), math.log(max_radius), (count, 1)))
    radii[::3] = rng.uniform(0.5, max_radius, radii[::3].shape)
    return directions * radii / np.abs(directions).sum(axis=1, keepdims=True)


def _draw_related_frequencies(parameters: Array, count: int, rng: np.random.Generator) -> Array:
    """Draw sums, differences, multiples and perturbations of the present frequencies."""
    draws = _draw_sparse_frequencies(parameters, count, rng)
    slow_draws = draws / np.sqrt(np.abs(draws).sum(axis=1, keepdims=True))
    if not parameters.size:
        return slow_draws
    weights = np.sqrt(compute_amplitudes(parameters)) + 1e-100
    first, second = parameters[2:].T[
        rng.choice(len(weights), (2, count), p=weights / weights.sum())
    ]
    signs = rng.choice([-1.0, 1.0], (count, 1))
    variants = [
        first + signs * second,
        first + signs * second * rng.uniform(0.1, 0.6, (count, 1)),
        first * rng.uniform(0.5, 2.2, (count, 1)),
        first * rng.normal(0, 1.2, first.shape),
        slow_draws,
    ]
    return np.array(variants)[np.arange(count) % len(variants), np.arange(count)]
