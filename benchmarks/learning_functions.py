"""The test functions of the learning benchmark, each on the unit cube.

The formulas are those of Surjanovic and Bingham's Virtual Library of Simulation Experiments.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import logbarron as lb


class Problem(NamedTuple):
    name: str
    dimension: int
    function: Callable[[np.ndarray], np.ndarray]


def map_to_ranges(points, *ranges):
    """Return the columns of `points`, each mapped from [0, 1] to its (lower, upper) range."""
    lower, upper = np.transpose(ranges)
    return (lower + points * (upper - lower)).T


def evaluate_friedman1(points):
    x = points.T
    return 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]


def compute_impedance(points):
    resistance, frequency, inductance, capacitance = map_to_ranges(
        points, (0, 100), (40 * np.pi, 560 * np.pi), (0, 1), (1, 11)
    )
    return resistance + 1j * (frequency * inductance - 1 / (frequency * capacitance))


def evaluate_friedman2(points):
    return np.abs(compute_impedance(points))


def evaluate_friedman3(points):
    return np.angle(compute_impedance(points))


def evaluate_ishigami(points):
    x = np.pi * (2 * points.T - 1)
    return np.sin(x[0]) * (1 + 0.1 * x[2] ** 4) + 7 * np.sin(x[1]) ** 2


def evaluate_borehole(points):
    rw, r, tu, hu, tl, hl, length, kw = map_to_ranges(
        points,
        *[(0.05, 0.15), (100, 50000), (63070, 115600), (990, 1110)],
        *[(63.1, 116), (700, 820), (1120, 1680), (9855, 12045)],
    )
    logarithm = np.log(r / rw)
    resistance = logarithm * (1 + 2 * length * tu / (logarithm * rw**2 * kw) + tu / tl)
    return 2 * np.pi * tu * (hu - hl) / resistance


def evaluate_piston(points):
    mass, area, v0, k, p0, ta, t0 = map_to_ranges(
        points,
        *[(30, 60), (0.005, 0.02), (0.002, 0.01), (1000, 5000)],
        *[(90000, 110000), (290, 296), (340, 360)],
    )
    force = p0 * area + 19.62 * mass - k * v0 / area
    energy = p0 * v0 * ta / t0
    volume = area / (2 * k) * (np.sqrt(force**2 + 4 * k * energy) - force)
    return 2 * np.pi * np.sqrt(mass / (k + area**2 * energy / volume**2))


def compute_genz_weights(points):
    return np.linspace(0.5, 2, points.shape[1])


def evaluate_genz_gaussian(points):
    return np.exp(-((points - 0.4) ** 2) @ compute_genz_weights(points))


def evaluate_genz_product_peak(points):
    return np.prod(1 / (compute_genz_weights(points) ** -2 + (points - 0.4) ** 2), axis=1)


def evaluate_genz_corner_peak(points):
    return (1 + points @ compute_genz_weights(points) / 4) ** -(points.shape[1] + 1.0)


def evaluate_genz_continuous(points):
    return np.exp(-np.abs(points - 0.4) @ compute_genz_weights(points))


def evaluate_otl_circuit(points):
    rb1, rb2, rf, rc1, rc2, beta = map_to_ranges(
        points, (50, 150), (25, 70), (0.5, 3), (1.2, 2.5), (0.25, 1.2), (50, 300)
    )
    gain = beta * (rc2 + 9)
    base_voltage = 12 * rb2 / (rb1 + rb2)
    return ((base_voltage + 0.74) * gain + 11.35 * rf + 0.74 * rf * gain / rc1) / (gain + rf)


def evaluate_wing_weight(points):
    sw, wfw, aspect, sweep, q, taper, tc, nz, wdg, wp = map_to_ranges(
        points,
        *[(150, 200), (220, 300), (6, 10), (-10, 10), (16, 45)],
        *[(0.5, 1), (0.08, 0.18), (2.5, 6), (1700, 2500), (0.025, 0.08)],
    )
    cosine = np.cos(np.radians(sweep))
    shape = (aspect / cosine**2) ** 0.6 * taper**0.04 * (100 * tc / cosine) ** -0.3
    return 0.036 * sw**0.758 * wfw**0.0035 * q**0.006 * shape * (nz * wdg) ** 0.49 + sw * wp


def evaluate_hartmann3(points):
    scales = np.array([[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]])
    centres = 1e-4 * np.array(
        [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]]
    )
    exponents = np.sum(scales * (points[:, None] - centres) ** 2, axis=2)
    return -np.exp(-exponents) @ [1, 1.2, 3, 3.2]


def evaluate_franke(points):
    x, y = 9 * points.T
    return (
        0.75 * np.exp(-((x - 2) ** 2 + (y - 2) ** 2) / 4)
        + 0.75 * np.exp(-((x + 1) ** 2) / 49 - (y + 1) / 10)
        + 0.5 * np.exp(-((x - 7) ** 2 + (y - 3) ** 2) / 4)
        - 0.2 * np.exp(-((x - 4) ** 2) - (y - 7) ** 2)
    )


def evaluate_cantilever(points):
    """The tip displacement of a beam, with loads and modulus within three standard deviations."""
    modulus, horizontal, vertical, width, thickness = map_to_ranges(
        points, (2.465e7, 3.335e7), (200, 800), (700, 1300), (2, 4), (2, 4)
    )
    load = np.hypot(vertical / thickness**2, horizontal / width**2)
    return 4e6 / (modulus * width * thickness) * load


def create_planted_sum(dimension=8, mode_count=12):
    rng = np.random.default_rng(0)
    directions = rng.laplace(size=(mode_count, dimension))
    radii = rng.uniform(1, 6, (mode_count, 1))
    frequencies = directions * radii / np.abs(directions).sum(axis=1, keepdims=True)
    return lb.CosineSum(frequencies, rng.uniform(0.5, 1, mode_count), rng.random(mode_count))


# The algorithm's constants were tuned on these.
TUNING_PROBLEMS = [
    Problem("Friedman 1", 10, evaluate_friedman1),
    Problem("Ishigami", 3, evaluate_ishigami),
    Problem("Borehole", 8, evaluate_borehole),
    Problem("Piston", 7, evaluate_piston),
    Problem("Genz Gaussian", 6, evaluate_genz_gaussian),
    Problem("Franke", 2, evaluate_franke),
]
# These were first run after the constants were fixed.
UNSEEN_PROBLEMS = [
    Problem("OTL circuit", 6, evaluate_otl_circuit),
    Problem("Wing weight", 10, evaluate_wing_weight),
    Problem("Hartmann 3", 3, evaluate_hartmann3),
    Problem("Genz product peak", 5, evaluate_genz_product_peak),
    Problem("Genz corner peak", 8, evaluate_genz_corner_peak),
    Problem("Cantilever", 5, evaluate_cantilever),
]
# Neither is in the geometric means: one has kinks, and the other is itself a cosine sum.
OTHER_PROBLEMS = [
    Problem("Genz continuous (kinks)", 4, evaluate_genz_continuous),
    Problem("12 planted modes", 8, create_planted_sum()),
]
