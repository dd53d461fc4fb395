"""Training against PyTorch, with the same models, initialisation, batch size, steps and Adam."""

from collections.abc import Iterator

import numpy as np
import torch
from timing import ResultRow, report_speedup, require_equal_results, time_once

import logbarron as lb
from logbarron.core.box import resolve_domain
from logbarron.training.backpropagation import BETA1, BETA2, EPSILON, Parameters
from logbarron.training.fit import compute_rate_schedule
from logbarron.training.models import MODELS, Scaling

DIMENSION, STEPS, BATCH = 27, 4000, 256
CHECK_POINTS = 4096


def predict_wired(parameters, inputs):
    """All input projections are computed in one product, which is PyTorch's fastest form."""
    matrices = torch.cat([parameters.first, parameters.inputs])
    projections = (matrices.flatten(0, 1) @ inputs.T).view(len(matrices), -1, len(inputs)).unbind()
    units = [projections[0].relu()]
    for projection, links in zip(projections[1:], parameters.links.unbind(), strict=True):
        units.append(torch.addmm(projection, links, units[-1]).relu_())
    return parameters.output.flatten() @ torch.cat(units) + parameters.constant.flatten()


def predict_dense(parameters, inputs):
    units = (inputs @ parameters.first[0].T).relu_()
    biases = parameters.inputs[:, :, 0].unbind()
    for matrix, bias in zip(parameters.links.mT.unbind(), biases, strict=True):
        units = torch.addmm(bias, units, matrix).relu_()
    return units @ parameters.output.flatten() + parameters.constant.flatten()


def train_in_torch(model, predict, inputs, values, steps):
    initial = model.initialise_parameters(np.random.default_rng(0))
    parameters = Parameters(
        *(torch.tensor(array, dtype=torch.float32, requires_grad=True) for array in initial)
    )
    groups = [{"params": [tensor]} for tensor in parameters]
    adam = torch.optim.Adam(groups, betas=(BETA1, BETA2), eps=EPSILON, fused=True)
    peak_rates = model.default_learning_rate * model.rate_scales
    for step, fraction in enumerate(compute_rate_schedule(steps)):
        for group, peak_rate in zip(adam.param_groups, peak_rates, strict=True):
            group["lr"] = float(fraction * peak_rate)
        start = step * BATCH % len(values)
        batch = slice(start, start + BATCH)
        adam.zero_grad()
        torch.nn.functional.mse_loss(predict(parameters, inputs[batch]), values[batch]).backward()
        adam.step()
    return parameters


def compare_with_torch(wiring, predict, depth, target_speedup) -> ResultRow:
    points = np.random.default_rng(0).random((2**17, DIMENSION))
    values = lb.figure1_target(DIMENSION)(points)
    scaling = Scaling(resolve_domain(None, DIMENSION), values.mean(), values.std())
    inputs = np.column_stack([np.ones(len(points)), scaling.standardise_points(points)])
    inputs = torch.tensor(inputs, dtype=torch.float32)
    targets = torch.tensor((values - scaling.mean) / scaling.std, dtype=torch.float32)
    model = MODELS[wiring](DIMENSION, depth, DIMENSION + 4)
    results = {}

    def run_logbarron():
        results["network"] = lb.train(points, values, depth, wiring=wiring, steps=STEPS)

    def run_torch(steps):
        results["parameters"] = train_in_torch(model, predict, inputs, targets, steps)

    def time_torch(thread_count, steps=100):
        torch.set_num_threads(thread_count)
        return time_once(lambda: run_torch(steps))

    lb.train(points[:64], np.zeros(64), depth=1, steps=1)  # loads the cached kernel
    seconds = time_once(run_logbarron)
    core_count = torch.get_num_threads()
    time_torch(1)  # warm-up
    torch_seconds = time_torch(min({1, core_count}, key=time_torch), STEPS)
    torch.set_num_threads(core_count)

    # The same weights give the same function, and the two fits have similar errors.
    arrays = Parameters(*(tensor.detach().double().numpy() for tensor in results["parameters"]))
    torch_network = model.export_network(arrays, scaling)
    points, values = points[:CHECK_POINTS], values[:CHECK_POINTS]
    predictions = predict(results["parameters"], inputs[:CHECK_POINTS]).detach().numpy()
    require_equal_results((torch_network(points) - scaling.mean) / scaling.std, predictions, 1e-3)
    errors = [np.std(network(points) - values) for network in (results["network"], torch_network)]
    require_equal_results(np.log(errors[0]), np.log(errors[1]), 0.3)
    description = f"Train the {wiring} wiring at depth {depth}"
    return report_speedup(
        description, "PyTorch with fused Adam", seconds, torch_seconds, target_speedup
    )


def iter_rows() -> Iterator[ResultRow]:
    yield compare_with_torch("lemma-5.1", predict_wired, depth=128, target_speedup=3)
    yield compare_with_torch("dense", predict_dense, depth=32, target_speedup=2)
