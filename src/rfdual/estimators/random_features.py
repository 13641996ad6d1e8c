"""The random feature model with an l_p constraint, as a scikit-learn regressor."""

import numbers
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_array, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from rfdual.estimators.lp_ball import solve_lp_ball
from rfdual.norms import Array
from rfdual.sphere.activations import Activation, get_activation
from rfdual.sphere.sampling import sample_sphere

_ENTRIES_PER_BATCH = 2**22


class RandomFeatureRegressor(RegressorMixin, BaseEstimator):
    """Least squares over ``f(x) = (1/m) Σ c_j σ(v_j · x)`` with c in an l_p ball.

    This is eq. 30 of arXiv:2305.05642v1. There is no intercept. Inputs are used as they are;
    the paper's bounds are for inputs on the unit sphere (see ``sklearn.preprocessing.Normalizer``).

    Parameters
    ----------
    activation : str or Activation
    p : float
        From 1 to ``inf``. 1 < p <= 2 is by far the fastest; p = 2 is ridge regression.
    radius : float
        The bound on ``((1/m) Σ |c_j|^p)^(1/p)``. If several c in the ball fit best, as when
        they interpolate, the one of least norm is taken.
    n_features : int
        m, the number of weights to draw uniformly from the unit sphere.
    weights : array of shape (m, d), optional
        The weights v_j. ``n_features`` and ``random_state`` are then not used.
    random_state : int, numpy Generator or RandomState, optional

    Attributes
    ----------
    weights_ : array of shape (m, d)
    coef_ : array of shape (m,)
    duality_gap_ : float
        The share by which the training loss may exceed the optimum; see ``LpFit``.
    """

    def __init__(
        self,
        activation: str | Activation = "relu",
        p: float = 1.5,
        radius: float = 10.0,
        n_features: int = 200,
        weights: ArrayLike | None = None,
        random_state: Any = None,
    ) -> None:
        self.activation = activation
        self.p = p
        self.radius = radius
        self.n_features = n_features
        self.weights = weights
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the coefficients to inputs (n, d) and values (n,)."""
        points, values = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        for name, value, least in (("p", self.p, 1), ("radius", self.radius, 0)):
            if not isinstance(value, numbers.Real) or not value >= least:
                raise ValueError(f"{name} must be a number of at least {least}, got {value!r}")
        self.activation_ = get_activation(self.activation)
        self.weights_ = self._choose_weights(points.shape[1])
        plain_radius = self.radius * len(self.weights_) ** (1 / self.p)
        fit = solve_lp_ball(self._features(points), values, self.p, plain_radius)
        self.coef_, self.duality_gap_ = fit.coef, fit.gap
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The fitted function at inputs (n, d)."""
        check_is_fitted(self, "coef_")
        points = validate_data(self, X, dtype=np.float64, reset=False)
        batches = gen_batches(len(points), max(1, _ENTRIES_PER_BATCH // len(self.coef_)))
        return np.concatenate([self._features(points[rows]) @ self.coef_ for rows in batches])

    def _features(self, points: Array) -> Array:
        features = self.activation_(points @ self.weights_.T) / len(self.weights_)
        if not np.isfinite(features).all():
            raise ValueError(f"activation {self.activation_.name!r} is not finite on these inputs")
        return features

    def _choose_weights(self, dim: int) -> Array:
        if self.weights is None:
            if not isinstance(self.n_features, numbers.Integral) or self.n_features < 1:
                raise ValueError(f"n_features must be a positive integer, got {self.n_features!r}")
            rng = np.random.default_rng(self.random_state)
            return sample_sphere(int(self.n_features), dim, rng)
        weights = check_array(self.weights, dtype=np.float64, copy=True, input_name="weights")
        if weights.shape[1] != dim:
            raise ValueError(f"weights have {weights.shape[1]} columns, but X has {dim}")
        return weights
