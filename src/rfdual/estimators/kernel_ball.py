"""Least squares on an RKHS ball, and kernel ridge regression, for scikit-learn."""

import math
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.gaussian_process.kernels import RBF
from sklearn.utils.validation import check_is_fitted, validate_data

from rfdual.complexity.pointwise.gram import (
    Kernel,
    cross_matrix,
    entry_error,
    gram_matrix,
    refuse_white_noise,
)
from rfdual.complexity.sphere.series import unit_points
from rfdual.estimators.kernel_fit import KernelFit
from rfdual.norms import Array
from rfdual.sphere.activations import Activation, get_activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum

_BLOCK = 1024


class KernelBallRegressor(RegressorMixin, BaseEstimator):
    """Minimises mean squared error + penalty * |f|^2 over the RKHS ball |f| <= radius.

    The defaults give the estimator of Theorem 22. ``radius=inf`` gives kernel ridge regression,
    or with no penalty the interpolant of least norm.

    Args:
        kernel: An activation or its name, for its kernel on the sphere (rows of X must then have
            length 1); or a callable ``kernel(X, Y)`` that returns the matrix of values; or None
            for exp(-|x - y|^2 / n_features).
        radius: The bound on the RKHS norm.
        penalty: The ridge penalty; ``KernelRidge``'s alpha is n times this.

    Attributes:
        dual_coef_: (n,), the coefficients of k(x_i, .).
        norm_: The RKHS norm of the fit.
        penalty_: The penalty at which ridge regression gives the same fit.
    """

    kernel_: Kernel
    X_fit_: Array
    dual_coef_: Array

    def __init__(
        self,
        kernel: str | Activation | Kernel | None = None,
        radius: float = 1.0,
        penalty: float = 0.0,
    ) -> None:
        self.kernel = kernel
        self.radius = radius
        self.penalty = penalty

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to X (n, dim) and y (n,)."""
        if not (isinstance(self.radius, Real) and self.radius > 0):
            raise ValueError(f"radius must be positive, got {self.radius!r}")
        if not (isinstance(self.penalty, Real) and 0 <= self.penalty < math.inf):
            raise ValueError(f"penalty must be finite and at least 0, got {self.penalty!r}")
        points, labels = validate_data(self, X, y, dtype=np.float64, y_numeric=True, copy=True)
        self.kernel_ = self._resolve_kernel(points.shape[1])
        self.X_fit_ = self._in_domain(points)
        refuse_white_noise(self.kernel_, self.X_fit_, entry_error(self.kernel_, self.X_fit_))
        solver = KernelFit(gram_matrix(self.kernel_, self.X_fit_))
        self.penalty_ = max(float(self.penalty), solver.ball_penalty(labels, self.radius))
        self.dual_coef_ = solver.ridge(labels, self.penalty_)
        self.norm_ = solver.norm(self.dual_coef_)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The fit's values at X (q, dim)."""
        check_is_fitted(self)
        queries = self._in_domain(validate_data(self, X, dtype=np.float64, reset=False))
        blocks = np.split(queries, range(_BLOCK, len(queries), _BLOCK))
        return np.concatenate(
            [cross_matrix(self.kernel_, block, self.X_fit_) @ self.dual_coef_ for block in blocks]
        )

    def _resolve_kernel(self, dim: int) -> Kernel:
        if self.kernel is None:
            return RBF(math.sqrt(dim / 2))
        if isinstance(self.kernel, str | Activation):
            return SphereKernel(Spectrum(get_activation(self.kernel), dim))
        if not callable(self.kernel):
            raise ValueError(f"kernel must be an activation, a callable or None: {self.kernel!r}")
        return self.kernel

    def _in_domain(self, points: Array) -> Array:
        if isinstance(self.kernel_, SphereKernel):
            return unit_points(points, "X", self.kernel_.spectrum.dim)
        return points

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # the unit ball is too small for arbitrary labels
        return tags
