"""Least squares on an RKHS ball, and kernel ridge regression, for scikit-learn."""

import math
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve
from sklearn.base import clone
from sklearn.gaussian_process.kernels import RBF
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from rfdual.arrays import refuse_non_numbers
from rfdual.estimators.bars.intervals import ErrorBars, error_bars
from rfdual.estimators.bars.observations import Rows
from rfdual.estimators.base import BallRegressor
from rfdual.estimators.kernel_fit import KernelFit
from rfdual.kernels.base import Kernel, NamedKernel
from rfdual.kernels.families import named_kernel
from rfdual.kernels.parameters import FAMILIES
from rfdual.limits import require_memory
from rfdual.norms import Array
from rfdual.sphere.convert import as_kernel

_BLOCK = 1024
_CHOLESKY_PENALTY = 1e-10  # times k(x, x); under it, directions of rounding must be left out


class KernelBallRegressor(BallRegressor):
    """Kernel regression that minimises mean squared error + penalty * |f|^2 over |f| <= radius.

    |f| is the norm in the kernel's Hilbert space (RKHS). By default the radius is cross-validated
    and an intercept is fitted. ``radius=1`` gives the estimator of Theorem 22. ``radius=inf`` gives
    kernel ridge regression or, with no penalty, the interpolant of least norm.

    Parameters
    ----------
    kernel : kernel, optional
        Anything that ``as_kernel`` takes; some kernels need inputs on the unit sphere. The default
        is exp(-|x - y|^2 / d), on standardised inputs if ``radius="cv"``. A named kernel's
        parameters can be set and searched as ``kernel__scale``, ``kernel__nu``, ``kernel__depth``.
    radius : float or "cv"
        The bound on the RKHS norm, or "cv" to choose it by cross-validation.
    penalty : float
        The ridge penalty; ``KernelRidge``'s alpha is n times this.
    fit_intercept : bool or "auto"
        Whether to add an unconstrained constant. "auto" adds one only if ``radius="cv"``.
    cv : int, a scikit-learn splitter or a list of splits, optional
        The folds for ``radius="cv"``. The default, which is the fastest, leaves out one row at a
        time, with its duplicates. A number gives shuffled folds, the same at every call. For
        groups, pass ``list(splitter.split(X, y, groups))``.

    Attributes
    ----------
    kernel_ : kernel
        The copy of the kernel that the fit uses.
    dual_coef_ : array of shape (n,)
        The fit is ``intercept_ + Σ dual_coef_[i] k(x_i, x)``.
    intercept_, radius_ : float
        The fitted constant (0 if none is fitted), and the radius that was given or chosen.
    cv_radii_, cv_errors_ : arrays
        With ``radius="cv"``, the radii tried and their held-out mean squared errors.
    norm_, penalty_ : float
        The fit's RKHS norm without the intercept, and the ridge penalty that gives the same fit.

    Examples
    --------
    >>> import numpy as np
    >>> from rfdual import KernelBallRegressor
    >>> X = np.linspace(0, 3, 12)[:, None]
    >>> model = KernelBallRegressor("gaussian", radius=2).fit(X, np.sin(X[:, 0]))
    >>> bars = model.error_bars([[1.0], [4.0]], eps=0.01)
    >>> (bars.upper - bars.lower).round(2)
    array([0.05, 1.83])
    """

    kernel_: Any
    X_fit_: Array
    y_fit_: Array
    dual_coef_: Array
    penalty_: float
    norm_: float

    def __init__(
        self,
        kernel: Any = None,
        radius: float | str = "cv",
        penalty: float = 0.0,
        *,
        fit_intercept: bool | str = "auto",
        cv: Any = None,
    ) -> None:
        self.kernel = kernel
        self.radius = radius
        self.penalty = penalty
        self.fit_intercept = fit_intercept
        self.cv = cv

    def set_params(self, **params: Any) -> Self:
        """As in scikit-learn. A kernel that is given by its name takes ``kernel__`` keys too."""
        if any(key.startswith("kernel__") for key in params):
            kernel = params.get("kernel", self.kernel)
            name = "gaussian" if kernel is None else kernel
            if isinstance(name, str) and name in FAMILIES:
                params["kernel"] = named_kernel(name)
            elif not hasattr(kernel, "set_params"):
                raise ValueError(f"the kernel {kernel!r} has no parameters to set")
        return super().set_params(**params)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to X (n, d) and y (n,)."""
        self._check_radius(may_be_zero=False)
        if not (isinstance(self.penalty, Real) and 0 <= self.penalty < math.inf):
            raise ValueError(f"penalty must be finite and at least 0, got {self.penalty!r}")
        refuse_non_numbers(X=X, y=y)
        points, labels = validate_data(self, X, y, dtype=np.float64, y_numeric=True, copy=True)
        labels, n = np.array(labels, dtype=float), len(points)
        require_memory(8 * 6 * n * n, f"a kernel fit to {n} points")
        given = self._given_kernel(points)
        kernel = as_kernel(given, points.shape[1])
        self.kernel_ = given if kernel.original is given else kernel  # with its own attributes
        self.X_fit_, self.y_fit_ = kernel.inputs(points, "X"), labels
        kernel.check_diagonal(self.X_fit_)
        gram = kernel(self.X_fit_)
        # Only the eigenvalues would show that a user's own kernel is not positive semidefinite.
        definite = isinstance(kernel, NamedKernel)
        penalised = self.penalty > _CHOLESKY_PENALTY * gram.diagonal().mean()
        if self.radius == math.inf and definite and penalised:
            self._fit_ridge(gram, labels)
        else:
            solver = self._solver(gram)
            if self.radius == "cv":
                fold = partial(self._fold, gram)
                held_out = partial(self._each_row, solver) if self.cv is None else fold
                reach = math.sqrt(max(gram.diagonal().mean() - self._centre(gram.ravel()), 0.0))
                radius = self._choose_radius(labels, held_out, reach, ratio=2**0.25, stride=128)
            else:
                radius = float(self.radius)
            (self.dual_coef_,), (ridge,) = self._path(solver, labels, np.array([radius]))
            self.radius_, self.penalty_ = radius, float(ridge) / n
            self.norm_ = solver.norm(self.dual_coef_)
        self._finish(labels, gram @ self.dual_coef_)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The fit's values at X (q, d)."""
        kernel, queries = self._kernel_and_queries(X)
        blocks = np.split(queries, range(_BLOCK, len(queries), _BLOCK))
        return self.intercept_ + np.concatenate(
            [kernel(block, self.X_fit_) @ self.dual_coef_ for block in blocks]
        )

    def error_bars(self, X: ArrayLike, *, radius: float | None = None, **errors: Any) -> ErrorBars:
        """Intervals for the true function at X (q, d), from the data of ``fit``.

        They depend on the labels and not on the fit, so their middle need not be ``predict(X)``.
        They are valid only if the radius and the offset are known before the labels are seen. So
        they never use a cross-validated radius or a fitted intercept.

        Parameters
        ----------
        X : array of shape (q, d)
        radius : float, optional
            A bound on the true function's norm. The default is the model's numeric ``radius``.
        **errors
            ``eps`` and ``misfit``, or ``noise``, ``level`` and ``simultaneous``, and the other
            keywords of ``rfdual.error_bars``. A model with an intercept needs ``offset``.

        Returns
        -------
        ErrorBars
        """
        kernel, queries = self._kernel_and_queries(X)
        if not hasattr(self, "y_fit_"):
            raise ValueError("this model was saved without its labels: fit it again")
        needed = []
        if radius is None and self.radius == "cv":
            needed.append("radius= (a bound on the true function's norm under kernel_)")
        if self._has_intercept and "offset" not in errors:
            needed.append("offset= (the function's value far from the data)")
        if needed:
            raise ValueError(
                "worst-case bars are not valid with values estimated from the labels. Pass "
                f"{' and '.join(needed)} from prior knowledge, or use CalibratedRegressor"
            )
        radius = self.radius_ if radius is None else radius
        return error_bars(kernel, self.X_fit_, self.y_fit_, queries, radius, **errors)

    def _given_kernel(self, points: Array) -> Any:
        if self.kernel is not None:
            return clone(self.kernel, safe=False)
        # A numeric radius is a norm under one kernel, which the data must not change.
        units = StandardScaler().fit(points).scale_ if self.radius == "cv" else 1.0
        return RBF(math.sqrt(points.shape[1] / 2) * units)

    def _fit_ridge(self, gram: Array, labels: Array) -> None:
        """Plain ridge regression needs only a Cholesky factor, at a tenth of the cost."""
        n, shifted = len(labels), gram.copy()
        shifted.flat[:: n + 1] += n * self.penalty
        factor = cho_factor(shifted.T, lower=True, overwrite_a=True, check_finite=False)
        sides = np.column_stack([labels - self._centre(labels), np.ones(n)])
        plain, constant = cho_solve(factor, sides, check_finite=False).T
        self.dual_coef_ = plain - constant * self._centre(plain) / constant.mean()
        self.radius_, self.penalty_ = math.inf, float(self.penalty)
        self.norm_ = math.sqrt(max(float(self.dual_coef_ @ gram @ self.dual_coef_), 0.0))

    def _fold(self, gram: Array, train: Rows, test: Rows, radii: Array) -> Array:
        labels, solver = self.y_fit_, self._solver(gram[np.ix_(train, train)])
        fits = self._path(solver, labels[train], radii)[0] @ gram[train]
        return np.array([f[test] + self._centre((labels - f)[train]) for f in fits])

    def _each_row(self, solver: KernelFit, train: Rows, test: Rows, radii: Array) -> Array:
        """Leave-one-out predictions, at the ridge that each radius takes on all the data."""
        labels = self.y_fit_
        rows = np.column_stack([self.X_fit_, labels]) + 0.0
        distinct, owner = np.unique(rows, axis=0, return_inverse=True)
        if len(distinct) < max(len(rows) / 2, 2):  # so few values that new rows will repeat them
            owner = train
        centred, (_, ridges) = labels - self._centre(labels), self._path(solver, labels, radii)
        free = self._has_intercept
        return labels - solver.leave_one_out(centred, ridges, owner.ravel(), intercept=free)

    def _splits(self, labels: Array) -> list[tuple[Rows, Rows]]:
        rows = np.arange(len(labels))  # one formula leaves out each of them in turn
        return [(rows, rows)] if self.cv is None else super()._splits(labels)

    def _solver(self, gram: Array) -> KernelFit:
        if not self._has_intercept:
            return KernelFit(gram)
        # The added constant leaves the fit to centred labels alone, and keeps the largest
        # eigenvalue, by which rounding is judged, from shrinking.
        means = gram.mean(axis=0)
        return KernelFit(gram - means - (means - means.mean() - gram.diagonal().mean())[:, None])

    def _path(self, solver: KernelFit, labels: Array, radii: Array) -> tuple[Array, Array]:
        coefficients, ridges = solver.path(labels - self._centre(labels), radii, self.penalty)
        return (coefficients.T - self._centre(coefficients.T)).T, ridges

    def _kernel_and_queries(self, X: ArrayLike) -> tuple[Kernel, Array]:
        check_is_fitted(self, "dual_coef_")
        refuse_non_numbers(X=X)
        queries = validate_data(self, X, dtype=np.float64, reset=False)
        kernel = as_kernel(self.kernel_, queries.shape[1])
        return kernel, kernel.inputs(queries, "X")
