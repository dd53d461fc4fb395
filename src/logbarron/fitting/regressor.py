"""`fit_cosine_sum` as a scikit-learn estimator."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from logbarron.core.types import Array
from logbarron.fitting.fit import MIN_POINTS, fit_cosine_sum


class CosineSumRegressor(RegressorMixin, BaseEstimator):
    """Regression by a cosine sum, with the log-Barron norm as the penalty.

    It needs no scaling of its inputs and no tuning. See `fit_cosine_sum` for the method's limits.

    Args:
        effort: A factor on the limit of work.
        random_state: An integer, a `numpy.random.RandomState`, or None for NumPy's global state.
            An integer gives the same fit as that `seed` of `fit_cosine_sum`.

    Attributes:
        result_: The `FitResult`, whose `target` and `domain` can be passed to `approximate`.
        feature_importances_: Each input's relevance.
        n_features_in_: The number of inputs.
        feature_names_in_: The names of the inputs, if `X` had column names.

    Example:
        >>> X = np.linspace(0, 10, 50)[:, None]
        >>> regressor = CosineSumRegressor(random_state=0).fit(X, np.cos(X[:, 0]))
        >>> regressor.predict([[np.pi]]).round(6).tolist()
        [-1.0]
    """

    def __init__(
        self, *, effort: float = 1.0, random_state: int | np.random.RandomState | None = 0
    ) -> None:
        self.effort = effort
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the values `y`, shape (n,), at the points `X`, shape (n, d)."""
        points, values = validate_data(self, X, y, y_numeric=True, ensure_min_samples=MIN_POINTS)
        seed = self.random_state
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = int(check_random_state(seed).randint(2**31 - 1))
        self.result_ = fit_cosine_sum(points, values, seed, effort=self.effort, progress=False)
        self.feature_importances_ = self.result_.relevance
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return the fitted values at the points `X`, shape (n, d)."""
        check_is_fitted(self)
        return self.result_.target(validate_data(self, X, reset=False))
