import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logbarron.training import fit
from logbarron.training.backpropagation import Parameters, run_adam_steps
from logbarron.training.models import DenseModel, WiredModel


def compute_loss(parameters, samples):
    """The mean squared error in float64. It accepts complex weights, for complex-step slopes."""
    inputs, values = samples[:-1], samples[-1]
    activations = []
    for layer in range(len(parameters.links) + 1):
        if layer == 0:
            units = parameters.first[0] @ inputs
        else:
            matrix = parameters.inputs[layer - 1]
            units = matrix @ inputs[: matrix.shape[1]]
            units = units + parameters.links[layer - 1] @ activations[-1]
        activations.append(units * (units.real > 0))
    output = parameters.output[0]
    predictions = np.einsum("lu,lup->p", output, activations[-len(output) :])
    return np.mean((predictions + parameters.constant.item() - values) ** 2)


def compute_gradients(parameters, samples):
    perturbed = Parameters(*(array.astype(complex) for array in parameters))
    gradients = [np.zeros(array.shape) for array in parameters]
    for array, gradient in zip(perturbed, gradients, strict=True):
        for index in np.ndindex(array.shape):
            array[index] += 1e-30j
            gradient[index] = compute_loss(perturbed, samples).imag / 1e-30
            array[index] = array[index].real
    return gradients


def create_problem(model, sample_count, rng):
    initial = model.initialise_parameters(rng)
    parameters = Parameters(*(array + rng.normal(0, 0.1, array.shape) for array in initial))
    samples = rng.normal(size=(model.dimension + 2, sample_count)).astype(np.float32)
    samples[0] = 1
    return parameters, samples


@settings(max_examples=25)
@given(
    model_type=st.sampled_from([WiredModel, DenseModel]),
    dimension=st.integers(1, 5),
    depth=st.integers(1, 4),
    extra_width=st.integers(2, 5),
    batch=st.sampled_from([1, 37, 64, 256, 600]),
)
def test_gradient_matches_complex_step(model_type, dimension, depth, extra_width, batch):
    model = model_type(dimension, depth, dimension + extra_width, he_initialisation=True)
    parameters, samples = create_problem(model, batch, np.random.default_rng(0))
    weights = Parameters(*(array.astype(np.float32) for array in parameters))
    state = weights, *(Parameters(*map(np.zeros_like, weights)) for _ in range(3))
    losses = np.zeros(1)
    run_adam_steps(state, model.rate_scales, samples, batch, 0, np.zeros(1), losses)

    assert losses[0] == pytest.approx(compute_loss(parameters, samples), rel=1e-4)
    # After one step, Adam's first moment is (1 − β₁) times the gradient.
    for mean, expected in zip(state[2], compute_gradients(parameters, samples), strict=True):
        np.testing.assert_allclose(mean / 0.05, expected, rtol=1e-3, atol=1e-5)


@pytest.mark.parametrize("model", [WiredModel(2, 3, 6), DenseModel(2, 3, 4)])
def test_optimiser_matches_reference_adam(model, rng, monkeypatch):
    monkeypatch.setattr(fit, "CALL_OPERATIONS", 3 * 256 * model.parameter_count)
    expected, samples = create_problem(model, 100, rng)
    rates, batch = np.linspace(0.02, 0.01, 7), 30
    actual, _ = fit.optimise_parameters(model, expected, samples, batch, rates)

    means, squares = ([np.zeros_like(array) for array in expected] for _ in range(2))
    for step, rate in enumerate(rates, 1):
        columns = samples.take(range((step - 1) * batch, step * batch), axis=1, mode="wrap")
        for i, gradient in enumerate(compute_gradients(expected, columns)):
            means[i] = 0.95 * means[i] + 0.05 * gradient
            squares[i] = 0.99 * squares[i] + 0.01 * gradient**2
            denominator = np.sqrt(squares[i] / (1 - 0.99**step)) + 1e-12
            direction = means[i] / (1 - 0.95**step) / denominator
            expected[i][...] -= rate * model.rate_scales[i] * direction
    for actual_array, expected_array in zip(actual, expected, strict=True):
        np.testing.assert_allclose(actual_array, expected_array, atol=1e-5)


def test_optimiser_kernel_has_one_signature(rng):
    for model in (WiredModel(1, 1, 3), DenseModel(3, 2, 1, he_initialisation=True)):
        parameters, samples = create_problem(model, 1, rng)
        fit.optimise_parameters(model, parameters, samples, 1, np.ones(1))
    assert len(run_adam_steps.signatures) == 1
