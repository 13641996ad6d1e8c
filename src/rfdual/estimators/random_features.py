"""The random feature model with an l_p constraint, as a scikit-learn regressor."""

import math
import numbers
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array, gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from rfdual.arrays import as_count, check_number, refuse_non_numbers
from rfdual.estimators.base import BallRegressor, generator
from rfdual.estimators.feature_maps import COSINE, fitted_transformer, fourier_weights, transformed
from rfdual.estimators.lp_ball import fit_bytes, solve_lp_ball, solve_lp_path
from rfdual.limits import require_memory
from rfdual.norms import Array
from rfdual.sphere.activations import Activation, get_activation
from rfdual.sphere.sampling import sample_sphere

_ENTRIES_PER_BATCH = 2**22


class RandomFeatureRegressor(BallRegressor):
    """Least squares over ``f(x) = (1/m) Σ c_j φ_j(x)`` with c in an l_p ball.

    By default it cross-validates the radius, fits an intercept, and adapts the neurons to the
    inputs (see ``bias``). With a number as the radius, ``φ_j(x) = σ(v_j · x)`` and this is eq. 30
    of the paper, whose bounds are for inputs on the unit sphere.

    Parameters
    ----------
    activation : str or Activation
        σ, or the name of a built-in one, such as "relu" or "tanh".
    p : float
        From 1 to ``inf``. p = 1 is the lasso and p = 2 ridge regression; above 2 it is far slower.
    radius : float or "cv"
        The bound on ``((1/m) Σ |c_j|^p)^(1/p)``, or "cv" to choose it by cross-validation. If
        several c in the ball fit best, as when they interpolate, the one of least norm is taken.
    n_features : int
        m, the number of weights to draw uniformly from the unit sphere.
    weights : array of shape (m, d), optional
        The weights v_j, in place of ``n_features`` random ones.
    random_state : int, numpy Generator or RandomState, optional
    bias : float, optional
        The neurons become ``σ(v_j · x + b_j)``, with b_j uniform in [-bias, bias]. If it is left
        out, and ``radius="cv"`` with an intercept, b_j is ``-v_j · x`` for a random training row x,
        and random weights are divided by the columns' standard deviations. Otherwise b_j is 0.
    features : "fourier" or a scikit-learn transformer, optional
        Replaces the neurons by ``n_features`` random Fourier features of the Gaussian kernel, or
        by the output of a clone of the transformer that is fitted to X.
    scale : float or array of shape (d,)
        The length scale of the Fourier features.
    fit_intercept : bool or "auto"
        Whether to add an unconstrained constant. "auto" adds one only if ``radius="cv"``.
    cv : int or a scikit-learn splitter
        The folds for ``radius="cv"``. A number gives shuffled folds, the same at every call.
    max_iter, tol
        The solver's limits, as for ``solve_lp_ball``.

    Attributes
    ----------
    weights_, biases_ : arrays of shapes (m, d) and (m,)
        If ``features`` is a transformer, its fitted clone ``transformer_`` takes their place.
    coef_ : array of shape (m,)
    intercept_, radius_ : float
        The fitted constant (0 if none is fitted), and the radius that was given or chosen.
    cv_radii_, cv_errors_ : arrays
        With ``radius="cv"``, the radii tried and their held-out mean squared errors.
    duality_gap_ : float
        The share by which the training loss may exceed the optimum; see ``LpFit``.
    n_iter_ : int

    Examples
    --------
    >>> import numpy as np
    >>> from rfdual import RandomFeatureRegressor
    >>> X = np.linspace(0, 6, 50)[:, None]
    >>> model = RandomFeatureRegressor(features="fourier", n_features=50, random_state=0)
    >>> round(model.fit(X, np.sin(X[:, 0])).score(X, np.sin(X[:, 0])), 3)
    1.0
    """

    activation_: Activation
    transformer_: Any
    weights_: Array
    coef_: Array
    biases_: Array

    def __init__(
        self,
        activation: str | Activation = "relu",
        p: float = 1.5,
        radius: float | str = "cv",
        n_features: int = 200,
        weights: ArrayLike | None = None,
        random_state: Any = None,
        *,
        bias: float | None = None,
        features: Any = None,
        scale: ArrayLike = 1.0,
        fit_intercept: bool | str = "auto",
        cv: Any = 5,
        max_iter: int = 200,
        tol: float | None = None,
    ) -> None:
        self.activation = activation
        self.p = p
        self.radius = radius
        self.n_features = n_features
        self.weights = weights
        self.random_state = random_state
        self.bias = bias
        self.features = features
        self.scale = scale
        self.fit_intercept = fit_intercept
        self.cv = cv
        self.max_iter = max_iter
        self.tol = tol

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the coefficients to inputs (n, d) and values (n,)."""
        refuse_non_numbers(X=X, y=y)
        points, values = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        values = np.asarray(values, dtype=float)
        self._check_radius(may_be_zero=True)
        check_number("p", self.p, 1)
        count = self._draw_features(points)
        matrix = self._features(points)
        stretch = count ** (1 / self.p)  # the solver's norm is a sum, and ours is a mean
        limits: dict[str, Any] = {"max_iter": self.max_iter, "tol": self.tol}

        def fold(train: np.ndarray, test: np.ndarray, radii: Array) -> Array:
            shift, level = self._centre(matrix[train]), self._centre(values[train])
            path = solve_lp_path(
                matrix[train] - shift, values[train] - level, self.p, stretch * radii, **limits
            )
            return level + np.array([fit.coef for fit in path]) @ (matrix[test] - shift).T

        centred = matrix - self._centre(matrix) if self._has_intercept else matrix
        if self.radius == "cv":
            reach = count * float(np.linalg.norm(centred, axis=0).max()) / math.sqrt(len(points))
            stride = 3 if self.p == 1 else 8  # the far end of the lasso path is its slowest part
            self.radius_ = self._choose_radius(values, fold, reach, ratio=2**0.5, stride=stride)
        else:
            self.radius_ = float(self.radius)
        fit = solve_lp_ball(
            centred, values - self._centre(values), self.p, stretch * self.radius_, **limits
        )
        self.coef_, self.duality_gap_, self.n_iter_ = fit.coef, fit.gap, fit.n_iter
        self._finish(values, matrix @ self.coef_)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The fitted function at inputs (n, d)."""
        check_is_fitted(self, "coef_")
        refuse_non_numbers(X=X)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        batches = gen_batches(len(points), max(1, _ENTRIES_PER_BATCH // len(self.coef_)))
        values = [self._features(points[rows]) @ self.coef_ for rows in batches]
        return self.intercept_ + np.concatenate(values)

    def _features(self, points: Array) -> Array:
        if self.transformer_ is not None:
            features, source = transformed(self.transformer_, points), "the transformer"
        else:
            features = self.activation_(points @ self.weights_.T + self.biases_)
            source = f"activation {self.activation_.name!r}"
        if not np.isfinite(features).all():
            raise ValueError(f"{source} is not finite on these inputs")
        return features / features.shape[1]

    def _draw_features(self, points: Array) -> int:
        """Fix the feature map, and return the number of features."""
        (n, dim), rng = points.shape, generator(self.random_state)
        bias = 0.0 if self.bias is None else self.bias
        if not (isinstance(bias, numbers.Real) and 0 <= bias < math.inf):
            raise ValueError(f"bias must be a finite number of at least 0, got {self.bias!r}")
        if self.features is not None and (bias or self.weights is not None):
            raise ValueError("bias and weights cannot be combined with features")
        if self.features != "fourier" and not np.array_equal(self.scale, 1.0):
            raise ValueError("scale needs features='fourier'")
        self.transformer_ = None
        if self.features not in (None, "fourier"):
            self.transformer_ = fitted_transformer(self.features, points, rng)
            count = transformed(self.transformer_, points[:1]).shape[1]
        elif self.weights is not None:
            weights = check_array(self.weights, dtype=np.float64, copy=True, input_name="weights")
            if weights.shape[1] != dim:
                raise ValueError(f"weights have {weights.shape[1]} columns, but X has {dim}")
            count = len(weights)
        else:
            count = as_count("n_features", self.n_features)
        needed = 8 * count * (3 * n + dim + 100) + fit_bytes(n, count)  # ours, and the solver's
        require_memory(needed, f"a fit of {count} features to {n} points")
        if self.features == "fourier":
            self.activation_ = COSINE
            self.weights_, self.biases_ = fourier_weights(count, dim, self.scale, rng)
        elif self.features is None:
            self.activation_ = get_activation(self.activation)
            self.weights_ = sample_sphere(count, dim, rng) if self.weights is None else weights
            self.biases_ = bias * rng.uniform(-1, 1, count) if bias else np.zeros(count)
            if self.bias is None and self.radius == "cv" and self._has_intercept:
                if self.weights is None:
                    self.weights_ /= StandardScaler().fit(points).scale_
                self.biases_ = -np.sum(self.weights_ * points[rng.integers(n, size=count)], axis=1)
        return count
