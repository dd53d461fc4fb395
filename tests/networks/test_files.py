from pathlib import Path

import numpy as np
import oracles
import pytest

import logbarron as lb
from logbarron.io.loading import KINDS

FORMAT_1_DIRECTORY = Path(__file__).parents[1] / "format-1"
BOX = lb.Box([-1, 0], [1, 2])


@pytest.mark.parametrize(
    "build_network",
    [
        lambda f: lb.construct(f, 20, "H1", BOX),
        lambda f: lb.construct(lb.CosineSum([[1, 1]], [0]), 20, domain=BOX),
        lambda f: lb.approximate(f, 60, domain=BOX),
        lambda f: lb.approximate(f, 1, domain=BOX),
        lambda f: lb.barron(f, 20, BOX),
        lambda f: lb.liao_ming(f, 5, 3, BOX),
        lambda f: lb.merge([lb.construct(f, 2, domain=BOX), lb.siegel_xu(f, 3, BOX)]),
    ],
)
def test_save_and_load_preserve_network(build_network, four_modes, tmp_path, rng):
    net, x = build_network(four_modes), BOX.sample_points(20, rng)
    net.save(tmp_path / "net")
    loaded = lb.load(tmp_path / "net")
    assert (loaded.domain, loaded.width, loaded.depth) == (BOX, net.width, net.depth)
    np.testing.assert_array_equal(oracles.run_layers(loaded, x), oracles.run_layers(net, x))
    np.testing.assert_allclose(loaded(x), net(x), atol=1e-10)


@pytest.mark.parametrize("kind", [kind.kind for kind in KINDS])
def test_load_opens_format_1_files(kind):
    net = lb.load(FORMAT_1_DIRECTORY / f"{kind}.npz")
    with np.load(FORMAT_1_DIRECTORY / "values.npz") as expected:
        np.testing.assert_allclose(net(expected["x"]), expected[kind], atol=1e-10)
        np.testing.assert_allclose(
            oracles.run_layers(net, expected["x"]), expected[kind], atol=1e-10
        )


def test_save_keeps_old_file_on_failure(four_modes, tmp_path, monkeypatch):
    path, net = tmp_path / "net.npz", lb.construct(four_modes, 5)
    path.write_bytes(b"old")

    def fail_after_partial_write(file, **arrays):
        file.write(b"half")
        raise OSError("no space")

    monkeypatch.setattr(np, "savez", fail_after_partial_write)
    with pytest.raises(OSError, match="no space"):
        net.save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"format": 2}, "format version 2"),
        ({"kind": "other"}, "not a valid 'other'"),
        ({"index": np.array([99] * 5)}, "do not match"),
        ({"weights": np.ones(3)}, "not a valid"),
        ({"weights": np.full(5, np.nan)}, "NaN"),
        ({"weights": np.array([print] * 5)}, "damaged"),
    ],
)
def test_load_rejects_invalid_archive(four_modes, tmp_path, overrides, message):
    path = tmp_path / "net.npz"
    lb.construct(four_modes, 5).save(path)
    with np.load(path) as archive:
        arrays = dict(archive)
    np.savez(path, **arrays | overrides)
    with pytest.raises(ValueError, match=message):
        lb.load(path)


@pytest.mark.parametrize("end_offset", [0, 10, -10])
def test_load_rejects_truncated_file(tmp_path, end_offset):
    (tmp_path / "truncated.npz").write_bytes(
        (FORMAT_1_DIRECTORY / "paper.npz").read_bytes()[:end_offset]
    )
    with pytest.raises(ValueError, match=r"truncated\.npz is damaged"):
        lb.load(tmp_path / "truncated.npz")


@pytest.mark.parametrize(
    ("method", "name", "message"),
    [
        ("save", "net.onnx", "use to_onnx"),
        ("save", "net.ONNX", "use to_onnx"),
        ("to_onnx", "net.npz", "use save"),
        ("save", "missing/net.npz", "does not exist"),
        ("to_onnx", ".", "is a directory"),
    ],
)
def test_writers_reject_invalid_path(four_modes, tmp_path, method, name, message):
    with pytest.raises(ValueError, match=message):
        getattr(lb.construct(four_modes, 5), method)(tmp_path / name)
    assert not list(tmp_path.iterdir())
