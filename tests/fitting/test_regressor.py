"""`CosineSumRegressor` within scikit-learn."""

import subprocess
import sys

import numpy as np
from sklearn.model_selection import cross_val_score
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import logbarron as lb


@parametrize_with_checks([lb.CosineSumRegressor(effort=0.001)])
def test_regressor_passes_estimator_check(estimator, check):
    check(estimator)


def test_regressor_works_in_a_cross_validated_pipeline_with_two_outputs(rng):
    points = rng.random((150, 2))
    values = np.column_stack([np.sin(5 * points[:, 0]), points.prod(axis=1)])
    regressor = MultiOutputRegressor(lb.CosineSumRegressor(effort=0.005))
    scores = cross_val_score(make_pipeline(StandardScaler(), regressor), points, values, cv=2)
    assert scores.min() > 0.999


def test_regressor_equals_the_fit_with_that_seed(rng):
    points = rng.random((60, 2))
    values = np.exp(points.sum(axis=1))
    regressor = lb.CosineSumRegressor(effort=0.005, random_state=3).fit(points, values)
    expected = lb.fit_cosine_sum(points, values, seed=3, effort=0.005).target(points)
    np.testing.assert_array_equal(regressor.predict(points), expected)


def test_fit_functions_do_not_import_scikit_learn():
    code = "import sys, logbarron; logbarron.fit_function; assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
