import re

import numpy as np
import pandas as pd

import logbarron as lb


def test_rademacher_prints_interval_and_means(run_command):
    points = np.random.default_rng(0).normal(0, 5, (40, 1))
    pd.DataFrame({"label": "a", "x": points[:, 0]}).to_csv("points.csv")
    expected = lb.rademacher_complexity(points, draws=8, seed=3)
    output = run_command("rademacher points.csv --columns x --draws 8 --seed 3")
    printed = dict(re.findall(r"^(.+?): +(\S+)", output, re.MULTILINE))
    assert printed["columns"] == "x"
    for field in ("lower", "upper", "search_mean", "certificate_mean"):
        assert printed[field.replace("_", " ")] == f"{getattr(expected, field):.4g}"


def test_rademacher_omits_certificate_above_one_dimension(run_command):
    np.save("points.npy", np.random.default_rng(0).random((10, 2)))
    output = run_command("rademacher points.npy --draws 2")
    assert "the explicit bound" in output
    assert "certificate" not in output


def test_rademacher_rejects_single_draw(fail_command):
    assert "--draws" in fail_command("rademacher points.csv --draws 1")
