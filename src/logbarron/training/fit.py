"""Training a network on points and values, with Adam in float32."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from logbarron.core.box import Box, resolve_domain
from logbarron.core.types import Array, Indices, Seed
from logbarron.core.validation import (
    MAX_ENTRIES,
    copy_read_only,
    create_rng,
    validate_array,
    validate_choice,
    validate_integer,
    validate_positive,
)
from logbarron.training.backpropagation import Array32, Parameters, run_adam_steps
from logbarron.training.models import MODELS, Model, Scaling, TrainedNetwork

WARM_UP_FRACTION = 0.03  # of the steps; after it the learning rate falls linearly to zero
MAX_STEPS = 10**8
BLOCK_POINTS = 2048  # points that are standardised at a time
CALL_OPERATIONS = 2**31  # parameters times points in one compiled call, which delays Ctrl-C
CHECK_POINTS = 2048  # points on which the result is first compared with a constant
MAX_RELATIVE_RMSE = 1.01  # Adam's own noise can leave a fit to pure noise just above 1


class DivergedError(ValueError):
    """Training ended with non-finite weights, or with a larger error than a constant has.

    Attributes:
        network: the rejected network, or None if its weights are not finite.
    """

    def __init__(self, message: str, network: TrainedNetwork | None = None) -> None:
        super().__init__(message)
        self.network = network


def train(
    points: ArrayLike,
    values: ArrayLike,
    depth: int,
    *,
    width: int | None = None,
    wiring: Literal["lemma-5.1", "dense"] = "lemma-5.1",
    initialisation: Literal["identity", "he"] = "identity",
    steps: int = 4000,
    batch: int = 256,
    learning_rate: float | None = None,
    domain: Box | None = None,
    seed: Seed = 0,
) -> TrainedNetwork:
    """Train a ReLU network to minimise the mean squared error on `points` and `values`.

    Args:
        points: shape (n, d), inside `domain`.
        values: shape (n,), of any scale.
        depth: the number of hidden layers.
        width: the number of units in a layer. None is d + 4.
        wiring: "lemma-5.1" fixes the d + 1 units that carry the inputs and the running sum, and
            trains the others. "dense" trains every weight.
        initialisation: "identity" starts each layer close to the identity map, and "he" is He's
            normal initialisation.
        steps: the number of Adam steps.
        batch: the number of points in a step.
        learning_rate: the peak of the schedule. None selects a rate for the architecture.
        domain: the box on which the network is defined. None is the unit cube.
        seed: an integer or a NumPy generator.

    Returns:
        The network. Its `loss_history` has one entry for each step: the mean squared error on
        that step's batch, divided by the variance of `values`. `save` does not store the history.

    Raises:
        ValueError: if an argument is invalid, or if training diverged: the weights are not
            finite, or the RMSE is more than 1% above that of the best constant.

    Example:
        >>> x = np.linspace(0, 1, 200)[:, None]
        >>> net = train(x, np.sin(6 * x[:, 0]), depth=8, steps=1000)
        >>> net.loss_history.shape, bool(net.loss_history[-1] < 0.01)
        ((1000,), True)
    """
    x = validate_array("points", points, ("n", "d"))
    point_count = validate_integer("the number of points", len(x))
    dimension = validate_integer("the dimension of points", x.shape[1])
    y = validate_array("values", values, (point_count,))
    box = resolve_domain(domain, dimension)
    box.validate_points(x)
    model = _create_model(dimension, depth, width, wiring, initialisation)
    steps = validate_integer("steps", steps, high=MAX_STEPS)
    batch = min(validate_integer("batch", batch), point_count)
    if learning_rate is None:
        learning_rate = model.default_learning_rate
    learning_rate = validate_positive("learning_rate", learning_rate)
    rng = create_rng(seed)

    # The squares of values near 1e-200 or 1e200 are outside the range of float64.
    magnitude = float(np.abs(y).max()) or 1.0
    normalised = y / magnitude
    scaling = Scaling(box, magnitude * normalised.mean(), magnitude * normalised.std())
    order = rng.permutation(point_count)
    samples = _pack_samples(x, y, order[: steps * batch], scaling)
    rates = learning_rate * compute_rate_schedule(steps)
    parameters, losses = optimise_parameters(
        model, model.initialise_parameters(rng), samples, batch, rates
    )

    advice = f"Try a lower learning_rate than {learning_rate:g}, or more steps than {steps}"
    if not all(np.isfinite(array).all() for array in (*parameters, losses)):
        raise DivergedError(f"training diverged: the loss or the weights overflowed. {advice}")
    network = model.export_network(parameters, scaling)
    network.loss_history = copy_read_only(losses)
    # A subset can miss the few points that dominate the variance, so all points confirm a failure.
    for indices in (order[:CHECK_POINTS], order):
        relative_rmse = _compute_relative_rmse(network, x[indices], y[indices], scaling)
        if relative_rmse <= MAX_RELATIVE_RMSE:
            return network
    raise DivergedError(
        f"training diverged: the RMSE is {relative_rmse:.3g} times that of a constant. {advice}",
        network,
    )


def compute_rate_schedule(steps: int) -> Array:
    """Return the learning rate of each step, as a fraction of its peak."""
    progress = (np.arange(steps) + 0.5) / steps
    return np.minimum(progress / WARM_UP_FRACTION, (1 - progress) / (1 - WARM_UP_FRACTION))


def optimise_parameters(
    model: Model, initial: Parameters, samples: Array32, batch: int, rates: Array
) -> tuple[Parameters, Array]:
    """Return the parameters after Adam's steps, and each step's loss. Stop if a loss overflows."""
    weights = Parameters(*(array.astype(np.float32, order="C") for array in initial))
    gradients, means, squares = (Parameters(*map(np.zeros_like, weights)) for _ in range(3))
    state = weights, gradients, means, squares
    losses = np.full(len(rates), np.nan)
    steps_per_call = max(CALL_OPERATIONS // (model.parameter_count * max(batch, 256)), 1)
    for first_step in range(0, len(rates), steps_per_call):
        part = slice(first_step, first_step + steps_per_call)
        run_adam_steps(
            state, model.rate_scales, samples, batch, first_step, rates[part], losses[part]
        )
        if not np.isfinite(losses[part]).all():
            break
    return Parameters(*(array.astype(np.float64) for array in weights)), losses


def _create_model(
    dimension: int, depth: int, width: int | None, wiring: str, initialisation: str
) -> Model:
    validate_choice("wiring", wiring, tuple(MODELS))
    validate_choice("initialisation", initialisation, ("identity", "he"))
    if width is None:
        width = dimension + 4
    min_width = dimension + 2 if wiring == "lemma-5.1" else 1
    model = MODELS[wiring](
        dimension,
        depth=validate_integer("depth", depth),
        width=validate_integer("width", width, low=min_width),
        he_initialisation=initialisation == "he",
    )
    validate_integer(
        "the number of weights, from depth and width,", model.parameter_count, high=MAX_ENTRIES
    )
    return model


def _pack_samples(points: Array, values: Array, order: Indices, scaling: Scaling) -> Array32:
    """Return a column for each index in `order`: 1, the standardised point, and its value."""
    samples = np.empty((points.shape[1] + 2, len(order)), np.float32)
    samples[0] = 1
    for start in range(0, len(order), BLOCK_POINTS):
        part = slice(start, start + BLOCK_POINTS)
        samples[1:-1, part] = scaling.standardise_points(points.take(order[part], axis=0)).T
    samples[-1] = (values[order] - scaling.mean) / (scaling.std or 1)
    return samples


def _compute_relative_rmse(
    network: TrainedNetwork, points: Array, values: Array, scaling: Scaling
) -> float:
    """Return the RMSE of `network` divided by that of the constant `scaling.mean`."""
    rounding = 4 * np.spacing(abs(scaling.mean))
    with np.errstate(over="ignore", invalid="ignore"):
        # hypot avoids the overflow and underflow of the squares.
        network_error = np.hypot.reduce(network(points) - values, initial=0)
        constant_error = np.hypot.reduce(np.abs(values - scaling.mean) + rounding)
        return float(network_error / constant_error)
