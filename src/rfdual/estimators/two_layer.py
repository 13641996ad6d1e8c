"""A two-layer network in a Barron ball, as a scikit-learn regressor."""

import numbers
import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from rfdual.estimators.conditional_gradient import fit_barron_ball
from rfdual.norms import Array
from rfdual.sphere.activations import Activation, get_activation


class TwoLayerRegressor(RegressorMixin, BaseEstimator):
    """Least squares over ``f(x) = Σ c_j σ(v_j · x)`` with unit v_j and ``Σ |c_j| <= radius``.

    It chooses its neurons, one at a time, by conditional gradient. **The search for a neuron is
    heuristic**: it is a local ascent from several starts, and may miss the best one. So ``gap_``
    is no certificate: the fit always lies in the ball, but need not be the best one there.

    There is no intercept, and inputs are used as they are; a constant column gives neurons a bias.

    Parameters
    ----------
    activation : str or Activation
    radius : float
        The bound on ``Σ |c_j|``, and so on the Barron norm.
    max_iter : int
        The most neurons to add. If they do not reach ``tol``, ``fit`` warns with the gap.
    tol : float
        Stop when ``gap_`` is this small.
    n_starts : int
        Starts of the ascent in each search for a neuron.
    random_state : int, numpy Generator or RandomState, optional

    Attributes
    ----------
    weights_ : array of shape (m, d)
    coef_ : array of shape (m,)
    gap_ : float
        How much the squared error could still fall, as a share of ``Σ y²``, if no neuron is
        better than the best one found.
    n_iter_ : int
    """

    def __init__(
        self,
        activation: str | Activation = "relu",
        radius: float = 10.0,
        max_iter: int = 100,
        tol: float = 1e-2,
        n_starts: int = 8,
        random_state: Any = None,
    ) -> None:
        self.activation = activation
        self.radius = radius
        self.max_iter = max_iter
        self.tol = tol
        self.n_starts = n_starts
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose neurons and coefficients for inputs (n, d) and values (n,)."""
        points, values = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        for name, value in (("radius", self.radius), ("tol", self.tol)):
            if not isinstance(value, numbers.Real) or not value >= 0:
                raise ValueError(f"{name} must be a number of at least 0, got {value!r}")
        for name, count in (("max_iter", self.max_iter), ("n_starts", self.n_starts)):
            if not isinstance(count, numbers.Integral) or count < 1:
                raise ValueError(f"{name} must be a positive integer, got {count!r}")
        self.activation_ = get_activation(self.activation)
        fit = fit_barron_ball(
            points,
            np.asarray(values, dtype=float),
            self.activation_,
            self.radius,
            max_steps=self.max_iter,
            tol=self.tol,
            n_starts=self.n_starts,
            rng=np.random.default_rng(self.random_state),
        )
        self.weights_, self.coef_ = fit.weights, fit.coefficients
        self.gap_, self.n_iter_ = fit.gap, fit.steps
        if fit.gap > self.tol:
            message = f"stopped after {fit.steps} steps with gap {fit.gap:.3g} > tol = {self.tol:g}"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The fitted network at inputs (n, d)."""
        check_is_fitted(self, "coef_")
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return self.activation_(points @ self.weights_.T) @ self.coef_
