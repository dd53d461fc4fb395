import os
import pickle
import subprocess
import sys

import numpy as np
import oracles
import pytest

import logbarron as lb


@pytest.fixture
def samples(rng):
    points = rng.random((500, 2))
    return points, np.sin(6 * points[:, 0]) + points[:, 1]


def compute_relative_rmse(net, points, values, scale=1):
    return np.sqrt(np.mean((net(points) / scale - values) ** 2)) / values.std()


@pytest.mark.parametrize(
    "options",
    [
        {"depth": 8},
        {"depth": 1, "width": 20},
        {"depth": 4, "initialisation": "he"},
        {"depth": 4, "wiring": "dense", "width": 12},
        {"depth": 3, "wiring": "dense", "width": 12, "initialisation": "he"},
        {"depth": 1, "wiring": "dense", "width": 30},
    ],
)
def test_train_fits_target_through_explicit_layers(options, rng, tmp_path):
    target = lb.CosineSum([[0.2, 0.1], [0, 0], [-0.1, 0.3]], [1e-9, 5e-9, 5e-10])
    box = lb.Box([-3, 1], [0, 2])
    points, test_points = box.sample_points(4000, rng), box.sample_points(300, rng)
    net = lb.train(points, target(points), steps=1500, domain=box, **options)

    values, target_std = oracles.run_layers(net, test_points), target(test_points).std()
    assert net.depth == options["depth"]
    assert np.sqrt(np.mean((values - target(test_points)) ** 2)) < 0.1 * target_std
    np.testing.assert_allclose(net(test_points), values, atol=1e-9 * target_std)
    np.testing.assert_allclose(
        net.gradient(test_points),
        oracles.compute_layer_gradients(net, test_points),
        atol=1e-9 * target_std,
    )
    net.save(tmp_path / "net.npz")
    np.testing.assert_array_equal(lb.load(tmp_path / "net.npz")(test_points), net(test_points))


@pytest.mark.parametrize("wiring", ["lemma-5.1", "dense"])
def test_train_returns_loss_history(samples, wiring, tmp_path):
    net = lb.train(*samples, depth=4, wiring=wiring, steps=300, batch=500)
    assert net.loss_history.shape == (300,)
    assert net.loss_history[0] == pytest.approx(1, rel=1e-5)  # the output weights start at zero
    assert net.loss_history[-1] == pytest.approx(compute_relative_rmse(net, *samples) ** 2, 0.01)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(net)).loss_history, net.loss_history)
    net.save(tmp_path / "net.npz")
    with np.load(tmp_path / "net.npz") as archive:
        assert "loss_history" not in archive


@pytest.mark.parametrize("learning_rate", [100, 1e20])
@pytest.mark.parametrize("scale", [1e-200, 1, 1e100])
def test_train_raises_when_worse_than_constant(samples, learning_rate, scale):
    points, values = samples
    with pytest.raises(ValueError, match=r"diverged.*learning_rate"):
        lb.train(points, scale * values, depth=8, steps=200, learning_rate=learning_rate)


@pytest.mark.parametrize("scale", [1e-200, 1e100, 1e200])
def test_train_is_invariant_to_value_scale(samples, scale):
    points, values = samples
    expected = compute_relative_rmse(lb.train(points, values, depth=4, steps=400), *samples)
    net = lb.train(points, scale * values, depth=4, steps=400)
    assert expected < 0.2
    assert compute_relative_rmse(net, points, values, scale) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("constant", [0, 0.1, -1e-200])
@pytest.mark.parametrize("wiring", ["lemma-5.1", "dense"])
def test_train_reproduces_constant_values(samples, constant, wiring):
    points = samples[0]
    net = lb.train(points, np.full(len(points), constant), depth=2, wiring=wiring, steps=20)
    np.testing.assert_array_equal(net(points), constant)


def test_train_accepts_pure_noise(rng):
    points, values = rng.random((20000, 2)), rng.normal(size=20000)
    net = lb.train(points, values, depth=4, steps=50)
    assert compute_relative_rmse(net, points, values) == pytest.approx(1, abs=0.01)


def test_train_ignores_jax_configuration():
    program = (
        "import numpy as np, logbarron as lb\n"
        "x = np.random.default_rng(0).random((300, 2))\n"
        "print(lb.train(x, np.sin(6 * x[:, 0]), depth=4, steps=100)(x[:4]).tolist())"
    )
    jax_settings = {
        "JAX_ENABLE_X64": "1",
        "JAX_NUMPY_DTYPE_PROMOTION": "strict",
        "JAX_NUMPY_RANK_PROMOTION": "raise",
    }
    expected, actual = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | settings)
        for settings in ({}, jax_settings)
    )
    assert actual == expected


@pytest.mark.parametrize(
    ("options", "parameter"),
    [
        ({"depth": 0}, "depth"),
        ({"depth": "2"}, "depth"),
        ({"width": 3}, "width"),
        ({"wiring": "x"}, "wiring"),
        ({"initialisation": None}, "initialisation"),
        ({"steps": 1.5}, "steps"),
        ({"batch": None}, "batch"),
        ({"learning_rate": "fast"}, "learning_rate"),
        ({"domain": (0, 1)}, "domain"),
        ({"seed": "0"}, "seed"),
        ({"points": "points.csv"}, "points"),
        ({"points": np.empty((1, 0))}, "points"),
        ({"values": np.sin}, "values"),
    ],
)
def test_train_names_invalid_argument(options, parameter):
    with pytest.raises(ValueError, match=parameter):
        lb.train(**{"points": [[0.1, 0.2]], "values": [1.0], "depth": 2} | options)
