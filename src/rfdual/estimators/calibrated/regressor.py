"""A scikit-learn regressor that tunes itself and gives calibrated prediction intervals."""

import math
import warnings
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.preprocessing import OrdinalEncoder
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y, validate_data

from rfdual.arrays import as_count, refuse_non_numbers
from rfdual.estimators.bars.diagnosis import stray_label_notes
from rfdual.estimators.base import PoorFitWarning, generator
from rfdual.estimators.calibrated import inputs
from rfdual.estimators.calibrated.conformal import allowed_misses
from rfdual.estimators.calibrated.group_fit import (
    FEW_CALIBRATION_ROWS,
    FEW_TUNING_ROWS,
    GroupFit,
    HeldOutReport,
    calibration_count,
)
from rfdual.estimators.calibrated.text import Numbers
from rfdual.estimators.calibrated.tuning import TunedKernel, require_moderate
from rfdual.norms import Array
from rfdual.old_pickles import calibrated_state

_FEW_SETTINGS = 10  # fewer cannot both tune and calibrate


@dataclass(frozen=True, eq=False)
class PredictionIntervals:
    """An interval for a new measurement at each query.

    Attributes
    ----------
    estimate, lower, upper : arrays of shape (q,)
        The estimate is what ``predict`` returns. It lies in the interval, not always at the middle.
    extrapolated : boolean array of shape (q,)
        Marks queries unlike the labelled rows. Their intervals may hold less often than stated.
    assumption : str
        What was assumed and what is then guaranteed, in words.
    uncalibrated : boolean array of shape (q,)
        Marks queries that too few calibration rows resemble, such as a new input when the
        labelled rows repeat only a few inputs. These are also marked as extrapolated.
    """

    estimate: Array
    lower: Array
    upper: Array
    extrapolated: np.ndarray
    assumption: str
    uncalibrated: np.ndarray


class CalibratedRegressor(RegressorMixin, BaseEstimator):
    """Kernel regression that tunes itself, with calibrated intervals for a new measurement.

    One random part of the rows tunes a Matérn kernel, the noise level and a transform of the
    labels. The other part calibrates the intervals, by full conformal prediction. The fit uses
    both. If a new row is exchangeable with the labelled ones (as random draws from one population
    are), its interval holds its label with probability at least ``level``, even under a poor
    kernel. This is an average over new rows, not a guarantee for each one.

    Parameters
    ----------
    nu : {0.5, 1.5, 2.5, inf}
        The kernel's smoothness.
    n_components : int
        The rank of the Nyström approximation. Up to twice as many rows are fitted exactly.
    random_state : int, Generator, RandomState or None
        Decides which rows tune and which calibrate.
    keep_fill_values : bool
        Whether to accept a number such as -999, far from the rest of its column, as a measurement.
        By default it is refused as a code for missing data, in inputs, labels and queries.

    Attributes
    ----------
    tuned_ : TunedKernel
        The fitted process, with its length ``scales``, ``amplitude``, ``noise`` and ``kernel``.
    n_calibration_, n_copies_ : int
        The numbers of rows that calibrate, and of rows dropped as exact duplicates.
    n_groups_ : int
        The number of ``groups``, or else of distinct inputs.

    Examples
    --------
    >>> import numpy as np
    >>> from rfdual import CalibratedRegressor
    >>> rng = np.random.default_rng(0)
    >>> X = rng.uniform(0, 600, (200, 1))
    >>> y = 40 + 10 * np.sin(X[:, 0] / 100) + rng.normal(size=200)
    >>> model = CalibratedRegressor().fit(X, y)
    >>> intervals = model.predict_interval([[157.0], [900.0]], level=0.9)
    >>> print(intervals.lower[0].round(), intervals.upper[0].round(), intervals.extrapolated)
    48.0 52.0 [False  True]
    """

    tuned_: TunedKernel
    n_calibration_: int
    n_copies_: int
    n_groups_: int
    X_fit_: Array
    y_fit_: Array
    _readings: list[inputs.Reading]
    _copied_labels: dict[bytes, float]  # by input
    _given_groups: bool
    _fit: GroupFit
    _repeat_fit: GroupFit | None  # for queries that repeat a labelled input, where that is common

    def __init__(
        self,
        *,
        nu: float = 1.5,
        n_components: int = 1000,
        random_state: Any = 0,
        keep_fill_values: bool = False,
    ) -> None:
        self.nu = nu
        self.n_components = n_components
        self.random_state = random_state
        self.keep_fill_values = keep_fill_values

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(calibrated_state(state, GroupFit, Numbers()))

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Tune, fit and calibrate.

        Parameters
        ----------
        X : array or data frame of shape (n, d)
            In any units. A pandas frame may also hold booleans, dates, categories and text. Text
            is read as dates or as numbers with one unit sign if it can be, or else as categories.
        y : array of shape (n,)
        groups : array of shape (n,), optional
            The subject, such as a patient, of each row; the intervals are then for a new subject.
            By default, rows with equal inputs form a group. A group tunes or calibrates as a whole.
        """
        as_count("n_components", self.n_components)
        points, labels = self._labelled(X, y)
        self._given_groups = groups is not None
        if groups is None:
            codes = np.unique(points + 0.0, axis=0, return_inverse=True)[1].ravel()
            kept = inputs.without_copies(codes, labels)
        else:
            codes, kept = inputs.group_codes(groups, len(points)), np.arange(len(points))
            if codes.max() < 2:
                raise ValueError(f"calibration needs at least 3 groups, got {codes.max() + 1}")
        rng = generator(self.random_state)
        order = rng.permutation(kept)
        self.X_fit_, self.y_fit_ = points[order], labels[order]
        self.n_copies_, self.n_groups_ = len(points) - len(order), int(codes.max()) + 1
        copies = np.delete(np.arange(len(points)), order)
        self._copied_labels = {(points[row] + 0.0).tobytes(): labels[row] for row in copies}
        self._fit, self._repeat_fit = self._split_and_fit(codes[order], rng)
        self.tuned_ = self._fit.tuned
        self.n_calibration_ = max(fit.count for fit in (self._fit, self._repeat_fit) if fit)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The estimates at X (q, d)."""
        queries = self._queries(X)
        estimate = np.empty(len(queries))
        for fit, chosen, _ in self._routes(queries):
            estimate[chosen] = fit.predict(queries[chosen])
        return estimate

    def predict_interval(self, X: ArrayLike, *, level: float = 0.95) -> PredictionIntervals:
        """Intervals for a new measurement, noise included, at each row of X.

        Parameters
        ----------
        X : array or data frame of shape (q, d)
        level : float
            The probability of holding the measurement. 0.95 needs at least 24 rows or groups.

        Returns
        -------
        PredictionIntervals
        """
        queries = self._queries(X)
        self._check_level(level)
        assumption = self._assumption(level)
        results = np.empty((4, len(queries)))
        uncalibrated = np.zeros(len(queries), dtype=bool)
        for fit, chosen, supported in self._routes(queries):
            results[:, chosen] = fit.intervals(queries[chosen], min(level, 1 - 1 / (fit.count + 1)))
            uncalibrated[chosen] = not (supported and allowed_misses(fit.count, level))
        estimate, lower, upper, in_a_gap = results
        extrapolated = uncalibrated | self._beyond_the_data(queries) | (in_a_gap > 0)
        if uncalibrated.any():
            assumption += f" Too few rows resemble {uncalibrated.sum()} of the queries to say this."
        if self.n_copies_:
            # A row that came several times may well come again, yet it calibrated only once.
            copied = [self._copied_labels.get(query.tobytes(), np.nan) for query in queries + 0.0]
            lower, upper = np.fmin(lower, copied), np.fmax(upper, copied)
            assumption += f" This refers to the {len(self.X_fit_)} rows left without duplicates."
        return PredictionIntervals(estimate, lower, upper, extrapolated, assumption, uncalibrated)

    def held_out_report(self, *, level: float = 0.95) -> HeldOutReport:
        """Coverage, width and error, by five-fold cross-validation on the calibration rows.

        Parameters
        ----------
        level : float
            The level of the intervals that are tested, as in ``predict_interval``.

        Returns
        -------
        HeldOutReport
        """
        check_is_fitted(self, "tuned_")
        self._check_level(level)
        return self._fit.held_out_report(level)

    def _split_and_fit(
        self, codes: np.ndarray, rng: np.random.Generator
    ) -> tuple[GroupFit, GroupFit | None]:
        """A fit for new groups, and if replicates are common, one for further replicates."""
        n, rows = len(codes), np.arange(len(codes))
        fit = partial(
            GroupFit,
            self.X_fit_,
            self.y_fit_,
            categories=tuple(np.flatnonzero(self._reads_as(OrdinalEncoder)).tolist()),
            nu=self.nu,
            n_components=self.n_components,
        )
        by_row = calibration_count(n, n, self.n_components)
        if self.n_groups_ == n:
            return fit(rows, by_row), None
        replicated = (np.bincount(codes)[codes] > 1) & (not self._given_groups)
        if self.n_groups_ < _FEW_SETTINGS and replicated.mean() > 0.5:
            only = fit(rows, by_row)
            return only, only

        def fit_on(alike: np.ndarray, groups: np.ndarray, count: int) -> GroupFit | None:
            """Of the first ``count`` groups only those marked ``alike`` calibrate, if enough."""
            calibrates = alike & (np.arange(len(alike)) < count)
            if (found := int(calibrates.sum())) < max(FEW_CALIBRATION_ROWS, count / 10):
                return None
            numbers = np.argsort(np.argsort(~calibrates, kind="stable"))  # these get the lowest
            return fit(numbers[groups], found, count - found)

        # Shuffled anew, since in the order of the rows large groups would come first.
        groups = rng.permutation(self.n_groups_)[codes]
        by_group = calibration_count(n, self.n_groups_, self.n_components)
        repeat_fit = fit_on(replicated, rows, by_row)
        # Among random rows, one at a new input is like those that have no replicate.
        single_fit = repeat_fit and fit_on(np.bincount(groups) == 1, groups, by_group)
        return single_fit or fit(groups, by_group), repeat_fit

    def _routes(self, queries: Array) -> list[tuple[GroupFit, np.ndarray, bool]]:
        """Each fit that is needed, its queries, and whether it was calibrated on rows like them."""
        if self._repeat_fit is None:
            return [(self._fit, np.ones(len(queries), dtype=bool), True)]
        known = {point.tobytes() for point in self.X_fit_ + 0.0}
        repeats = np.array([query.tobytes() in known for query in queries + 0.0])
        by_group = self._fit is not self._repeat_fit
        routes = (self._repeat_fit, repeats, True), (self._fit, ~repeats, by_group)
        return [route for route in routes if route[1].any()]

    def _assumption(self, level: float) -> str:
        alike, where, over = "rows and the labelled ones", "", "rows"
        if self._given_groups:
            alike, where, over = "groups and the labelled ones", " in a new group", "groups"
        text = (
            f"Assumed: the new {alike} are drawn alike (exchangeable). Then an interval holds a "
            f"new measurement{where} with probability at least {100 * level:.10g}%: on average "
            f"over such {over}, not for each query."
        )
        rows = len(self.X_fit_)
        if self._fit is self._repeat_fit or self.n_groups_ == rows:
            return text
        text += f" The {rows} rows were split and calibrated as {self.n_groups_} "
        if self._given_groups:
            return text + "groups."
        text += "groups of equal inputs. A query at a new input must be drawn like those groups."
        if self._repeat_fit:
            loss = f"1/{self._repeat_fit.count + 1}"
            text += f" At a labelled input, the probability may be up to {loss} lower."
        return text

    def _beyond_the_data(self, queries: Array) -> np.ndarray:
        least, largest = self.X_fit_.min(axis=0), self.X_fit_.max(axis=0)
        # The code of an unseen category is below all others. Time gets no margin, as things drift.
        margin = self._reads_as(Numbers) * (largest - least) / 10
        return ((queries < least - margin) | (queries > largest + margin)).any(axis=1)

    def _reads_as(self, kind: type) -> np.ndarray:
        return np.array([isinstance(way, kind) for way in self._readings])

    def _check_level(self, level: float) -> None:
        if not (isinstance(level, Real) and 0.5 < float(level) < 1):
            raise ValueError(f"level must lie between 0.5 and 1, such as 0.95, got {level!r}")
        count = self.n_calibration_
        if allowed_misses(count, level):
            return
        have, units = f"{len(self.X_fit_)} labelled rows", "rows"
        if self.n_groups_ < len(self.X_fit_) and self._repeat_fit is None:
            units = "groups" if self._given_groups else "distinct inputs"
            have = f"{self.n_groups_} {units}"
        message = (
            f"{have} are too few for the level {level:.10g}, which needs "
            f"{math.ceil(level / (1 - level) - 1e-6)} {units} for calibration; {count} are left "
            "after tuning"
        )
        if count > 1:
            highest = math.floor(1000 * count / (count + 1)) / 1000
            message += f", enough for a level of {highest:g}"
        if count < FEW_CALIBRATION_ROWS:
            message += f" ({FEW_CALIBRATION_ROWS + FEW_TUNING_ROWS} {units} allow 0.95)"
        raise ValueError(message)

    def _labelled(self, X: Any, y: Any) -> tuple[Array, Array]:
        refuse_non_numbers(y=y)
        if isinstance(X, pd.DataFrame) and X.size:
            validate_data(self, X, y, skip_check_array=True)
            self._readings = inputs.choose_readings(X)
            encoded = inputs.encode(X, self._readings)
            points, labels = check_X_y(encoded, y, y_numeric=True, ensure_min_samples=3)
        else:
            refuse_non_numbers(X=X)
            points, labels = validate_data(
                self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=3
            )
            self._readings = [Numbers()] * points.shape[1]
        labels = np.asarray(labels, dtype=float)
        require_moderate(points, labels)
        if not self.keep_fill_values:
            self._refuse_filled_inputs(X, points, points[:0])
            inputs.refuse_fill_values("the labels", X, labels, labels[:0])
        for note in stray_label_notes(labels):
            warnings.warn(note, PoorFitWarning, stacklevel=3)
        return points, labels

    def _queries(self, X: Any) -> Array:
        check_is_fitted(self, "tuned_")
        if isinstance(X, pd.DataFrame) or any(way != Numbers() for way in self._readings):
            validate_data(self, X, reset=False, skip_check_array=True)
            queries = check_array(inputs.encode(X, self._readings))
        else:
            refuse_non_numbers(X=X)
            queries = validate_data(self, X, dtype=np.float64, reset=False)
        if not self.keep_fill_values:
            self._refuse_filled_inputs(X, queries, self.X_fit_)
        return queries

    def _refuse_filled_inputs(self, X: Any, points: Array, known: Array) -> None:
        names = getattr(self, "feature_names_in_", range(points.shape[1]))
        for index in np.flatnonzero(self._reads_as(Numbers)):
            what = f"column {names[index]!r}"
            inputs.refuse_fill_values(what, X, points[:, index], known[:, index])
