"""A two-layer network in a Barron ball, as a scikit-learn regressor."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler, add_dummy_feature
from sklearn.utils.validation import check_is_fitted, validate_data

from rfdual.arrays import as_count, check_number, refuse_non_numbers
from rfdual.estimators.base import BallRegressor, generator, rms
from rfdual.estimators.conditional_gradient import ROUGH_GAP, BarronFit, fit_barron_ball
from rfdual.limits import require_memory
from rfdual.norms import Array
from rfdual.sphere.activations import Activation, get_activation


class TwoLayerRegressor(BallRegressor):
    """Least squares over ``f(x) = Σ c_j σ(v_j · x)`` with unit v_j and ``Σ |c_j| <= radius``.

    It adds neurons one at a time, by the conditional gradient method. **The search for a neuron is
    heuristic**: it is a local ascent from several starts, and may miss the best one. So the fit
    always obeys the radius, but a small ``gap_`` does not prove that it is optimal.

    By default it cross-validates the radius, fits an intercept, and works on the standardised
    inputs with a constant column, which gives the neurons biases. With a number as the radius, or
    with ``fit_intercept=False``, it is the paper's network on the inputs as they are.

    Parameters
    ----------
    activation : str or Activation
        σ, or the name of a built-in one, such as "relu" or "tanh".
    radius : float or "cv"
        The bound on ``Σ |c_j|``, and so on the Barron norm, or "cv" to cross-validate it.
    max_iter : int
        The most steps at one radius. If they do not suffice, ``fit`` warns with the gap.
    tol : float, optional
        Stop when ``gap_`` is this small. By default the fit stops when the gap is a small share of
        the remaining error, or when the error stops falling.
    n_starts : int
        The number of starting points in each search for a neuron.
    random_state : int, numpy Generator or RandomState, optional
    fit_intercept : bool or "auto"
        Whether to add an unconstrained constant. "auto" adds one only if ``radius="cv"``.
    cv : int or a scikit-learn splitter
        The folds for ``radius="cv"``. A number gives shuffled folds, the same at every call.

    Attributes
    ----------
    weights_ : array of shape (m, d)
    coef_, biases_ : arrays of shape (m,)
        The neurons are ``σ(X @ weights_.T + biases_)``, in the inputs' own units.
    intercept_, radius_ : float
        The fitted constant (0 if none is fitted), and the radius that was given or chosen.
    cv_radii_, cv_errors_ : arrays
        With ``radius="cv"``, the radii tried and their held-out mean squared errors.
    gap_ : float
        How much the squared error could still fall, as a share of ``Σ y²`` (centred, with an
        intercept), if no neuron is better than the best one found.
    n_iter_ : int

    Examples
    --------
    >>> import numpy as np
    >>> from rfdual import TwoLayerRegressor
    >>> X = np.random.default_rng(0).normal(size=(100, 3))
    >>> model = TwoLayerRegressor(radius=2, random_state=0).fit(X, np.abs(X[:, 0]))
    >>> model.score(X, np.abs(X[:, 0])) > 0.95
    True
    """

    activation_: Activation
    weights_: Array
    biases_: Array
    coef_: Array

    def __init__(
        self,
        activation: str | Activation = "relu",
        radius: float | str = "cv",
        max_iter: int = 100,
        tol: float | None = None,
        n_starts: int = 8,
        random_state: Any = None,
        *,
        fit_intercept: bool | str = "auto",
        cv: Any = 5,
    ) -> None:
        self.activation = activation
        self.radius = radius
        self.max_iter = max_iter
        self.tol = tol
        self.n_starts = n_starts
        self.random_state = random_state
        self.fit_intercept = fit_intercept
        self.cv = cv

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose neurons and coefficients for inputs (n, d) and values (n,)."""
        refuse_non_numbers(X=X, y=y)
        points, values = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        values = np.asarray(values, dtype=float)
        self._check_radius(may_be_zero=True)
        if self.tol is not None:
            check_number("tol", self.tol, 0)
        max_iter, starts = as_count("max_iter", self.max_iter), as_count("n_starts", self.n_starts)
        neurons = min(max_iter, len(points)) + 8 * starts
        require_memory(32 * neurons * sum(points.shape), f"a network on {len(points)} points")
        self.activation_, rng = get_activation(self.activation), generator(self.random_state)

        tuned = self.radius == "cv"
        scaler = StandardScaler().fit(points) if tuned and self._has_intercept else None
        inputs = add_dummy_feature(scaler.transform(points)) if scaler else points
        start = np.empty((0, inputs.shape[1]))
        grown: dict[bytes, Array] = {}  # in each fold, one network grows with the radius

        def fold(train: np.ndarray, test: np.ndarray, radii: Array) -> Array:
            key, predictions = train.tobytes(), []
            for radius in radii:
                fit = self._solve(inputs[train], values[train], radius, rng, grown.get(key, start))
                grown[key] = fit.weights
                network = self.activation_(inputs @ fit.weights.T) @ fit.coefficients
                predictions.append(network[test] + self._centre((values - network)[train]))
            return np.array(predictions)

        if tuned:
            along_axes = np.nan_to_num(self.activation_(inputs))  # the solver names a NaN's cause
            reach = max(map(rms, (along_axes - self._centre(along_axes)).T))
            self.radius_ = self._choose_radius(values, fold, reach, ratio=2, stride=2)
            for radius in self.cv_radii_[self.cv_radii_ <= self.radius_]:
                fit = self._solve(inputs, values, radius, rng, start)
                start = fit.weights
        else:
            self.radius_ = float(self.radius)
            fit = self._solve(inputs, values, self.radius_, rng, None)
        self.weights_, self.coef_ = fit.weights, fit.coefficients
        self.biases_ = np.zeros(len(self.coef_))
        if scaler:  # back to the inputs' own units; the constant column came first
            self.weights_ = fit.weights[:, 1:] / scaler.scale_
            self.biases_ = fit.weights[:, 0] - self.weights_ @ scaler.mean_
        self.gap_, self.n_iter_ = fit.gap, fit.steps
        tol = ROUGH_GAP if self.tol is None else self.tol
        if fit.steps == self.max_iter and fit.gap > tol:
            message = f"stopped after {fit.steps} steps with gap {fit.gap:.3g} > tol = {tol:g}"
            warnings.warn(f"{message}; raise max_iter", ConvergenceWarning, stacklevel=2)
        self._finish(values, self._network(points))
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The fitted network at inputs (n, d)."""
        check_is_fitted(self, "coef_")
        refuse_non_numbers(X=X)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return self.intercept_ + self._network(points)

    def _network(self, points: Array) -> Array:
        return self.activation_(points @ self.weights_.T + self.biases_) @ self.coef_

    def _solve(
        self,
        points: Array,
        values: Array,
        radius: float,
        rng: np.random.Generator,
        start: Array | None,
    ) -> BarronFit:
        return fit_barron_ball(
            points,
            values,
            self.activation_,
            radius,
            max_steps=self.max_iter,
            tol=self.tol,
            n_starts=self.n_starts,
            rng=rng,
            centre=self._has_intercept,
            start=start,
        )
