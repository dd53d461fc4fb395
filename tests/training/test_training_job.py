import numpy as np
import pandas as pd
import pytest

from logbarron.experiments import training
from logbarron.jobs.files import JobFiles


def run_training_job(output_directory, **overrides):
    outputs = {key: output_directory / f"{key}.csv" for key in ("training", "spectrum")}
    settings = {
        "dimension": 2,
        "shape": {"modes": 16, "lowest": 0.5, "highest": 16},
        "depths": [8],
        "extra_width": 4,
        "wiring": "lemma-5.1",
        "initialisation": "identity",
        "learning_rate": 0.03,
        "steps": 40,
        "batch": 64,
        "points": 256,
        "seed": 0,
    }
    training.run_job(JobFiles({}, outputs, []), **settings | overrides)
    return pd.read_csv(outputs["training"]).set_index("model")


@pytest.mark.parametrize(("learning_rate", "has_finite_weights"), [(100, True), (1e20, False)])
def test_training_job_records_diverged_run(tmp_path, learning_rate, has_finite_weights):
    rows = run_training_job(tmp_path, learning_rate=learning_rate)
    assert rows.diverged.to_dict() == {"deep": True, "affine": False, "quadratic": False}
    assert np.isfinite(rows.relative_rmse["deep"]) == has_finite_weights


def test_training_job_lists_baselines_with_parameter_counts(tmp_path):
    rows = run_training_job(tmp_path, dense_depth=8, lowest_frequencies=[0.5, 1], steps=200)
    assert rows.parameters.to_dict() == {
        "deep": 8 * (3 * 3 + 3 * 3 + 3) + 1,
        "affine": 3,
        "quadratic": 6,
        "shallow": 42 * 4 + 1,
        "dense, identity": 6 * 3 + 7 * 6 * 7 + 7,
        "dense, he": 6 * 3 + 7 * 6 * 7 + 7,
        "deep, other range": 169,
    }
    assert not rows.diverged.any()
