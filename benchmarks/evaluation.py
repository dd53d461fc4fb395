"""The time to evaluate a network, compared with the BLAS product and with other evaluators."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import onnxruntime
import torch
from threadpoolctl import threadpool_limits
from timing import (
    ResultRow,
    report_overhead,
    report_speedup,
    require_equal_results,
    time_alternately,
    time_best,
    time_once,
)

import logbarron as lb

DIMENSION, POINTS = 27, 8192


def get_hinge_arrays(network):
    """Return the closed form's arrays, with a row for each sample."""
    rows = network.index
    return network.frequencies[rows], network.phases[rows], np.abs(network.offsets), network.weights


def prepare_numpy(network, x, block_size):
    """Return an evaluator that works in place, on all cores, in blocks that fit the CPU cache."""
    frequencies, phases, knots, weights = get_hinge_arrays(network)

    def evaluate_block(points):
        turns = points @ frequencies.T
        turns += phases
        turns -= np.rint(turns)
        np.abs(turns, out=turns)
        return np.maximum(turns, knots, out=turns) @ weights

    def evaluate_all():
        with threadpool_limits(1), ThreadPoolExecutor(torch.get_num_threads()) as pool:
            values = np.concatenate(
                list(pool.map(evaluate_block, x.reshape(-1, block_size, DIMENSION)))
            )
        return values + network.ridges.constant - knots @ weights

    return evaluate_all


def prepare_jax(network, x, block_size):
    @jax.jit
    def evaluate_blocks(blocks, frequencies, phases, knots, weights):
        def evaluate_block(points):
            turns = points @ frequencies.T + phases
            return (jnp.maximum(jnp.abs(turns - jnp.rint(turns)) - knots, 0) * weights).sum(axis=1)

        return jax.lax.map(evaluate_block, blocks).ravel() + network.ridges.constant

    arguments = jax.device_put((x.reshape(-1, block_size, DIMENSION), *get_hinge_arrays(network)))
    return lambda: evaluate_blocks(*arguments).block_until_ready()


def prepare_torch(network, x):
    layers = [(torch.tensor(w.T.copy()), torch.tensor(b)) for w, b in network.layers()]

    @torch.inference_mode()
    def evaluate_all():
        z = torch.from_numpy(x)
        for weights, bias in layers:
            z = torch.addmm(bias, z, weights).relu_()
        return z.numpy() @ network.readout

    return evaluate_all


def prepare_onnxruntime(network, x):
    with tempfile.TemporaryDirectory() as directory:
        network.to_onnx(Path(directory, "net.onnx"), check_domain=False)
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        session = onnxruntime.InferenceSession(Path(directory, "net.onnx"), options)
    return lambda: session.run(None, {"x": x})[0]


def select_fastest_block_size(prepare_evaluator, network, x, block_sizes):
    evaluators = [prepare_evaluator(network, x, block_size) for block_size in block_sizes]
    for evaluate_all in evaluators:
        require_equal_results(network(x), evaluate_all(), 1e-9)
    return min(evaluators, key=time_once)


def iter_rows() -> Iterator[ResultRow]:
    rng = np.random.default_rng(0)
    x, description = rng.random((POINTS, DIMENSION)), "Evaluate 4096 distinct frequencies"
    network = lb.construct(lb.windowed_lacunary(DIMENSION, octaves=10), 4096)
    evaluate_network = partial(network, x)

    product = partial(np.matmul, x, network.frequencies.T, out=np.empty((POINTS, 4096)))
    yield report_overhead(
        description, "the bare BLAS product", *time_alternately(evaluate_network, product), 1.25
    )
    # With no hinges to add, only the products are left.
    empty = np.empty(0)
    tiled = replace(network.ridges, index=np.empty(0, np.intp), knots=empty, weights=empty)
    tiled = partial(tiled.evaluate_points, x, False)
    yield report_overhead(
        description,
        "that product in cache, never stored",
        *time_alternately(evaluate_network, tiled),
        1.25,
    )
    baseline = select_fastest_block_size(prepare_numpy, network, x, (8, 16, 32, 64, 128))
    yield report_speedup(
        description, "blocked NumPy", *time_alternately(evaluate_network, baseline), 2.5
    )
    with jax.enable_x64(True):
        baseline = select_fastest_block_size(prepare_jax, network, x, (32, 128, 512, POINTS))
        yield report_speedup(
            description, "jitted JAX", *time_alternately(evaluate_network, baseline), 1.7
        )
    for name, prepare_evaluator in (
        ("PyTorch", prepare_torch),
        ("onnxruntime", prepare_onnxruntime),
    ):
        baseline = prepare_evaluator(network, x)
        require_equal_results(network(x), baseline(), 1e-9)
        yield report_speedup(
            description,
            f"its dense layers in {name}",
            time_best(evaluate_network),
            time_once(baseline),
            100,
        )
    evaluate_with_gradient = partial(network.value_and_gradient, x)
    yield report_overhead(
        "Value and gradient",
        "value alone",
        *time_alternately(evaluate_with_gradient, evaluate_network),
        2.5,
    )

    modes = lb.CosineSum(rng.normal(size=(512, DIMENSION)), np.full(512, 1 / 512))
    shared = lb.construct(modes, 65536)
    with jax.enable_x64(True):
        times = (
            time_best(partial(shared, x)),
            time_best(select_fastest_block_size(prepare_jax, shared, x, (8, 32, 128))),
        )
    yield report_speedup("Evaluate 65,536 samples of 512 modes", "jitted JAX", *times, 20)
