"""Slow reference implementations that share no code with the library."""

from fractions import Fraction

import numpy as np

FOUR_MODES = [(1, 0), (1, -2), (-2, 4), (3, 1)], [1, 0.5, 0.7, 0.3]


def run_layers(net, x):
    z = np.asarray(x, float).T
    for weights, bias in net.layers():
        z = np.maximum(weights @ z + bias[:, None], 0)
    return net.readout @ z


def compute_layer_gradients(net, x):
    z = np.asarray(x, float)
    jacobians = np.tile(np.eye(z.shape[1]), (len(z), 1, 1))
    for weights, bias in net.layers():
        z = np.maximum(z @ weights.T + bias, 0)
        jacobians = (z > 0)[:, :, None] * (weights @ jacobians)
    return net.readout @ jacobians


def run_in_fractions(net, point):
    def compute_dot_product(row, z):
        return sum(Fraction(weight) * value for weight, value in zip(row, z, strict=True))

    z = [Fraction(value) for value in point]
    for weights, bias in net.layers():
        z = [
            max(compute_dot_product(row, z) + Fraction(b), 0)
            for row, b in zip(weights, bias, strict=True)
        ]
    return compute_dot_product(net.readout, z)


def evaluate_cosines(frequencies, amplitudes, phases, x):
    return np.cos(2 * np.pi * (x @ np.transpose(frequencies) + phases)) @ amplitudes


def compute_finite_differences(function, x, step=1e-6):
    steps = step * np.eye(x.shape[1])
    return np.transpose([function(x + h) - function(x - h) for h in steps]) / (2 * step)


def compute_weighted_magnitude(points, signs, frequencies):
    """Return |Z(ξ)| / log₂(2 + |ξ|₁)."""
    z = np.exp(2j * np.pi * frequencies @ points.T) @ signs / len(points)
    return np.abs(z) / np.log2(2 + np.abs(frequencies).sum(axis=-1))


def evaluate_exact_cosines(frequencies, amplitudes, phases, x, centre=None):
    """Return values and gradients, with each ξ·(x − centre) + θ reduced in rational arithmetic."""
    centre = np.zeros(x.shape[1]) if centre is None else centre
    to_fractions = np.vectorize(Fraction, otypes=[object])
    offsets = to_fractions(x) - to_fractions(centre)
    turns = offsets @ to_fractions(np.asarray(frequencies, float)).T + to_fractions(phases)
    angles = 2 * np.pi * (turns % 1).astype(float)
    return np.cos(angles) @ amplitudes, -2 * np.pi * (np.sin(angles) * amplitudes) @ frequencies
