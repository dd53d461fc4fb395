"""The peers of the learning benchmark. Each takes samples and returns a predictor."""

import numpy as np
from scipy.linalg import cho_solve, lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neural_network import MLPRegressor

import logbarron as lb

WARM_START_ROWS = 500


def compute_kernel(left, right, log_scales):
    inverse_scales = np.exp(-log_scales)
    return np.exp(-0.5 * cdist(left * inverse_scales, right * inverse_scales, "sqeuclidean"))


def compute_likelihood(log_parameters, points, values):
    """Return the negative log marginal likelihood per point, and its gradient.

    The parameters are the logarithms of the length scales and of the ratio of noise to signal
    variance. The signal variance is profiled out. scikit-learn's gradient stores n²·d numbers and
    takes several times as long.
    """
    count, noise = len(values), np.exp(log_parameters[-1])
    kernel = compute_kernel(points, points, log_parameters[:-1])
    factor, status = lapack.dpotrf(kernel + noise * np.eye(count), lower=True)
    if status:
        return 10.0, np.zeros_like(log_parameters)
    weights = cho_solve((factor, True), values)
    variance = values @ weights / count
    loss = np.log(variance) / 2 + np.log(factor.diagonal()).mean()
    inverse = lapack.dpotri(factor, lower=True)[0]
    inverse += np.tril(inverse, -1).T
    inverse -= np.outer(weights / variance, weights)
    noise_derivative = noise * np.trace(inverse) / 2
    inverse *= kernel
    scaled = points * np.exp(-log_parameters[:-1])
    derivatives = inverse.sum(axis=1) @ scaled**2 - np.sum(scaled * (inverse @ scaled), axis=0)
    return loss, np.append(derivatives, noise_derivative) / count


def fit_gaussian_process(points, values, tuning_rows=None):
    """Fit a squared-exponential kernel with a scale for each input, by maximum likelihood.

    Three starts on 500 points give one start for the tuning on all of them, or on `tuning_rows`.
    """
    centres, scales = points.mean(axis=0), points.std(axis=0)
    x, y = (points - centres) / scales, (values - values.mean()) / values.std()
    bounds = [(-4, 12)] * x.shape[1] + [(np.log(1e-13), 3)]

    def tune_parameters(start, row_count):
        options = {"maxfun": 40, "maxls": 5, "ftol": 1e-4}
        if row_count == WARM_START_ROWS:
            options = {"maxfun": 100}
        arguments = (x[:row_count], y[:row_count])
        return minimize(
            compute_likelihood, start, arguments, "L-BFGS-B", True, bounds=bounds, options=options
        )

    starts = [[log_scale] * x.shape[1] + [-6] for log_scale in (0.0, 1.0, 2.0)]
    warm_start = min((tune_parameters(s, WARM_START_ROWS) for s in starts), key=lambda r: r.fun)
    starts = [warm_start.x]
    if len(x) > WARM_START_ROWS:  # the subset can miss a weak input or a short scale
        starts.append([0.0] * x.shape[1] + [-3])
    log_parameters = min((tune_parameters(s, tuning_rows) for s in starts), key=lambda r: r.fun).x
    kernel = compute_kernel(x, x, log_parameters[:-1])
    kernel.flat[:: len(x) + 1] += np.exp(log_parameters[-1])
    weights = values.std() * np.linalg.solve(kernel, y)

    def predict_values(test_points):
        test_kernel = compute_kernel((test_points - centres) / scales, x, log_parameters[:-1])
        return values.mean() + test_kernel @ weights

    return predict_values


def fit_gradient_boosting(points, values):
    """Fit boosted trees, with their size and number chosen by 3-fold cross-validation."""
    estimator = HistGradientBoostingRegressor(min_samples_leaf=5, early_stopping=False)
    grid = {"max_leaf_nodes": [6, 31], "max_iter": [200, 800]}
    folds = KFold(3, shuffle=True, random_state=0)
    return GridSearchCV(estimator, grid, cv=folds).fit(points, values).predict


def train_dense_network(points, values):
    return lb.train(
        points, values, 3, width=64, wiring="dense", initialisation="he", steps=48000, batch=128
    )


def train_wired_network(points, values):
    return lb.train(points, values, 64, steps=64000)


def train_lbfgs_network(points, values):
    mean, std = values.mean(), values.std()
    estimator = MLPRegressor(
        hidden_layer_sizes=(64, 64),
        solver="lbfgs",
        alpha=1e-3,
        tol=0,
        max_iter=2000,
        random_state=0,
    )
    estimator.fit(2 * points - 1, (values - mean) / std)
    return lambda test_points: mean + std * estimator.predict(2 * test_points - 1)


# The numbers of steps give each trainer about the time of a fit.
NETWORK_TRAINERS = {
    "Adam, 3 × 64": train_dense_network,
    "Adam, Lemma 5.1": train_wired_network,
    "L-BFGS, 2 × 64": train_lbfgs_network,
}
