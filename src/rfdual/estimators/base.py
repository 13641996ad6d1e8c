"""The base class of the regressors on a ball, with the choice of a radius by cross-validation."""

import math
import warnings
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import KFold, check_cv
from sklearn.utils import check_random_state

from rfdual.norms import Array
from rfdual.old_pickles import regressor_state

HeldOut = Callable[[np.ndarray, np.ndarray, Array], Array]
"""From training rows, test rows and radii to the predictions, of shape (radii, test rows)."""

_MIN_RADIUS, _MAX_RADIUS = 2.0**-3, 2.0**27  # times the least radius that could fit the labels
_HARDLY_BETTER = 0.9  # of the error of the labels' mean; an R² of about 0.2


class PoorFitWarning(UserWarning):
    """Warns that a fit is no better than the labels' mean, or that one label is an outlier.

    Examples
    --------
    >>> import warnings
    >>> from rfdual import KernelBallRegressor
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     model = KernelBallRegressor(radius=1).fit([[0.0], [1.0]], [150.0, 160.0])
    >>> caught[0].category.__name__
    'PoorFitWarning'
    """


class BallRegressor(RegressorMixin, BaseEstimator):
    """Least squares over a ball of functions, plus a free constant if ``fit_intercept``."""

    radius: float | str
    fit_intercept: bool | str
    cv: Any
    intercept_: float
    radius_: float

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(regressor_state(type(self), state))

    def _check_radius(self, *, may_be_zero: bool) -> None:
        if isinstance(self.radius, Real):
            valid = self.radius > 0 or (may_be_zero and self.radius == 0)
        else:
            valid = isinstance(self.radius, str) and self.radius == "cv"
        if not valid:
            least = "at least 0" if may_be_zero else "positive"
            raise ValueError(f"radius must be {least}, or 'cv', got {self.radius!r}")
        if self.fit_intercept not in (True, False, "auto"):
            raise ValueError(
                f"fit_intercept must be True, False or 'auto', got {self.fit_intercept!r}"
            )

    @property
    def _has_intercept(self) -> bool:
        """Whether a constant is fitted. A numeric radius alone gives the paper's estimator."""
        return self.radius == "cv" if self.fit_intercept == "auto" else bool(self.fit_intercept)

    def _centre(self, values: Array) -> Any:
        """The mean over the points, which a free constant absorbs; 0 without one."""
        return values.mean(axis=0) if self._has_intercept else 0.0

    def _choose_radius(
        self,
        labels: Array,
        held_out: HeldOut,
        max_value: float,
        *,
        ratio: float,
        stride: int,
    ) -> float:
        """The least radius among those of least held-out error.

        ``max_value`` is the size of the largest values in the unit ball. The path grows by
        ``stride`` radii at a time, each ``ratio`` times the last, until the error stops falling.
        """
        if len(labels) == 1:
            raise ValueError("cross-validation needs more than 1 sample; give a radius")
        splits = self._splits(labels)
        unit = (rms(labels - self._centre(labels)) or 1.0) / (max_value or 1.0)
        radii = unit * np.exp(np.arange(*np.log([_MIN_RADIUS, _MAX_RADIUS, ratio])))
        errors = np.empty(0)
        for start in range(0, len(radii), stride):
            batch = radii[start : start + stride]
            residuals = np.hstack(
                [held_out(train, test, batch) - labels[test] for train, test in splits]
            )
            errors = np.append(errors, np.mean(residuals**2, axis=1))
            if start and errors[start:].min() >= (1 - 1e-4) * errors[:start].min():
                break
        self.cv_radii_, self.cv_errors_ = radii[: len(errors)], errors
        constant = np.hstack([labels[test] - labels[train].mean() for train, test in splits])
        least, size = math.sqrt(errors.min()), rms(labels - self._centre(labels))
        if least > max(0.999 * rms(constant), 1e-6 * size, 1e-12 * rms(labels)):
            warnings.warn(
                "in cross-validation, no radius did better than predicting the mean label; check "
                "that the inputs are scaled to suit the model, for example by StandardScaler",
                PoorFitWarning,
                stacklevel=3,
            )
        # Once the ball stops binding, larger radii differ by rounding alone.
        return float(radii[np.argmax(np.sqrt(errors) <= (1 + 1e-6) * least + 1e-8 * size)])

    def _splits(self, labels: Array) -> list[tuple[np.ndarray, np.ndarray]]:
        splitter = self.cv
        if isinstance(splitter, Integral):  # shuffled, since rows are often sorted
            splitter = KFold(min(int(splitter), len(labels)), shuffle=True, random_state=0)
        try:
            splits = list(check_cv(splitter).split(labels[:, None], labels))
        except ValueError as error:
            if "groups" not in str(error):
                raise
            raise ValueError(
                f"cv={splitter} needs groups, which fit does not take; pass a list of splits, "
                "cv=list(splitter.split(X, y, groups))"
            ) from error
        if not splits:
            raise ValueError("cv gave no splits; pass a list, since a generator works only once")
        return splits

    def _finish(self, labels: Array, fitted: Array) -> None:
        """Set the intercept from the fit's values without one, and warn of a poor fit."""
        self.intercept_ = float(self._centre(labels - fitted))
        residuals = labels - fitted - self.intercept_
        error, spread = rms(residuals), rms(labels - labels.mean())
        rounding = 1e-6 * (spread if self._has_intercept else rms(labels)) + 1e-12 * rms(labels)
        shape = (fitted - self._centre(fitted)) / (rms(fitted) or 1.0)
        shrunk = shape @ residuals > shape @ fitted  # twice the fit would still be too small
        if error > spread + rounding:
            verdict = "worse"
        elif self.radius != "cv" and shrunk and error > _HARDLY_BETTER * spread + rounding:
            verdict = "hardly better"
        else:
            return
        warnings.warn(
            f"the fit is {verdict} than a constant: its root mean square error on the training "
            f"data is {error:.3g}, against {spread:.3g} for the mean label. The radius may be too "
            "small for the labels; try the defaults, radius='cv' with an intercept",
            PoorFitWarning,
            stacklevel=3,
        )


def generator(random_state: Any) -> np.random.Generator:
    """As in scikit-learn, None draws from the global state that ``numpy.random.seed`` sets."""
    return np.random.default_rng(check_random_state(None) if random_state is None else random_state)


def rms(values: Array) -> float:
    return float(np.hypot.reduce(values, initial=0.0)) / math.sqrt(len(values))
