"""One split of groups of rows: some tune a process, and one row of each other group calibrates."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.linalg.lapack import dpstrf, dtrtri
from scipy.spatial.distance import cdist
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import gen_batches

from rfdual.estimators.base import rms
from rfdual.estimators.calibrated.conformal import ConformalProcess, Rows
from rfdual.estimators.calibrated.likelihood import matern
from rfdual.estimators.calibrated.tuning import TUNING_ROWS, tune
from rfdual.limits import require_memory
from rfdual.norms import Array

FEW_TUNING_ROWS = 5
FEW_CALIBRATION_ROWS = 19  # the fewest that give a 95% interval
_MOST_CALIBRATION_ROWS = 2000  # 95% coverage then varies by half a point between data sets
_BLOCK = 1024
_FOLDS = 5
_LEAST_PIVOT = 1e-12  # far below the least noise that tuning allows


@dataclass(frozen=True)
class HeldOutReport:
    """How well the model predicts rows that were left out of tuning, fitting and calibration.

    Attributes
    ----------
    rows : int
        The number of rows tested, one from each calibration group.
    level : float
        The level asked for, or the highest that the remaining rows allow.
    coverage, median_width : float
        The share of intervals that held their label, and the intervals' median width.
    coverage_by_third : tuple of 3 floats
        The coverage among the lowest, middle and highest estimates. It is empty below 60 rows.
    rmse, rmse_of_linear_fit, rmse_of_mean : float
        The root mean square errors of the model, of linear regression and of the mean label.
    """

    rows: int
    level: float
    coverage: float
    median_width: float
    coverage_by_third: tuple[float, ...]
    rmse: float
    rmse_of_linear_fit: float
    rmse_of_mean: float


def calibration_count(rows: int, groups: int, n_components: int) -> int:
    """Half the groups; more if 95% needs them, or if tuning has all that it can use."""
    for_level = min(FEW_CALIBRATION_ROWS, groups - FEW_TUNING_ROWS)
    if rows > 2 * n_components:
        return max(min(groups // 2, _MOST_CALIBRATION_ROWS), for_level)
    return max(groups // 2, for_level, groups - TUNING_ROWS)


class GroupFit:
    """The rows come in random order, and the groups numbered below ``count`` calibrate.

    Nothing may treat a calibration row differently from a new row, which comes alone. So its group
    has no say in the kernel, gives landmarks only if every row is one (the exact process), and
    enters the intervals with its first row alone. The estimates use every row. The next ``spare``
    groups are fitted, but neither tune nor calibrate.
    """

    def __init__(
        self,
        points: Array,
        labels: Array,
        groups: np.ndarray,
        count: int,
        spare: int = 0,
        *,
        categories: tuple[int, ...],
        nu: float,
        n_components: int,
    ) -> None:
        self.points, self.labels, self.groups, self.count = points, labels, groups, count
        tuning = np.flatnonzero(groups >= count + spare)
        exact = len(points) <= 2 * n_components
        landmarks = points if exact else points[tuning[-n_components:]]
        rank = len(landmarks)
        require_memory(8 * 8 * rank * (rank + _BLOCK), f"a kernel fit of rank {rank}")
        self.tuned, self.residuals = tune(
            points[tuning], labels[tuning], nu, groups[tuning], categories
        )
        self.origin = points[tuning[-1]]
        self._set_landmarks(self._scaled(landmarks))

        precision, moment = self._information(np.flatnonzero(groups >= count))
        first = self._first_rows()
        calibration, centred = self._rows(points[first]), self.tuned.centre(labels[first])
        added = calibration.information(centred)
        precision, moment = np.eye(len(moment)) + precision + added[0], moment + added[1]
        self.process = ConformalProcess(precision, moment, calibration, centred)
        self.coefficients = self.process.weights()

        # For the estimates, each larger calibration group takes the place of its first row.
        larger = np.flatnonzero(np.bincount(groups)[:count] > 1)
        if len(larger):
            removed = calibration.take(larger).information(centred[larger])
            added = self._information(np.flatnonzero(np.isin(groups, larger)))
            factor = cho_factor(precision - removed[0] + added[0], check_finite=False)
            self.coefficients = cho_solve(factor, moment - removed[1] + added[1])

    def predict(self, queries: Array) -> Array:
        means = [rows.features @ self.coefficients for rows in self._blocks(queries)]
        return self.tuned.estimate(np.concatenate(means), self.residuals)

    def intervals(self, queries: Array, level: float) -> Array:
        """Four rows: the estimate, the two ends, and 1 for a query in a gap of the data."""
        results = []
        for rows in self._blocks(queries):
            _, lower, upper, deviation = self.process.intervals(rows, level)
            in_a_gap = deviation > 1.25 * self.process.largest_deviation
            results.append(
                [*self._restore(rows.features @ self.coefficients, lower, upper), in_a_gap]
            )
        return np.hstack(results)

    def held_out_report(self, level: float) -> HeldOutReport:
        count, first = self.count, self._first_rows()
        folds = np.array_split(np.arange(count), min(_FOLDS, count))
        level = min(level, 1 - 1 / (count - len(folds[0]) + 1))
        labels, tuning = self.labels[first], np.flatnonzero(self.groups >= count)
        offsets = np.hstack([self.process.held_out(fold, level) for fold in folds])
        estimate, lower, upper = self._restore(*self.tuned.centre(labels) + offsets)
        linear, mean = np.hstack(
            [
                self._trivial(np.append(np.delete(first, fold), tuning), first[fold])
                for fold in folds
            ]
        )
        covered = (lower <= labels) & (labels <= upper)
        thirds = np.array_split(covered[estimate.argsort()], 3) if count >= 60 else []
        return HeldOutReport(
            rows=count,
            level=level,
            coverage=float(covered.mean()),
            median_width=float(np.median(upper - lower)),
            coverage_by_third=tuple(float(third.mean()) for third in thirds),
            rmse=rms(labels - estimate),
            rmse_of_linear_fit=rms(labels - linear),
            rmse_of_mean=rms(labels - mean),
        )

    def _trivial(self, training: np.ndarray, held: np.ndarray) -> list[Array]:
        one_hot = OneHotEncoder(handle_unknown="ignore", max_categories=100, sparse_output=False)
        encoder = make_column_transformer(
            (one_hot, list(self.tuned.categories)), remainder=StandardScaler()
        )
        known = self.points[training], self.labels[training]
        models = make_pipeline(encoder, LinearRegression()), DummyRegressor()
        return [model.fit(*known).predict(self.points[held]) for model in models]

    def _restore(self, mean: Array, lower: Array, upper: Array) -> tuple[Array, Array, Array]:
        """In the labels' own units, with the ends widened to hold the estimate."""
        estimate = self.tuned.estimate(mean, self.residuals)
        lower, upper = self.tuned.restore(lower), self.tuned.restore(upper)
        return estimate, np.minimum(lower, estimate), np.maximum(upper, estimate)

    def _blocks(self, points: Array) -> Iterator[Rows]:
        return (self._rows(points[block]) for block in gen_batches(len(points), _BLOCK))

    def _first_rows(self) -> np.ndarray:
        return np.unique(self.groups, return_index=True)[1][: self.count]

    def _information(self, indices: np.ndarray) -> tuple[Array, Array]:
        """What these whole groups add to the precision, and to precision times mean."""
        sizes = np.bincount(self.groups)[self.groups]
        rank = self._rows(self.points[:1]).features.shape[1]
        total_precision, total_moment = np.zeros((rank, rank)), np.zeros(rank)
        for block in gen_batches(len(indices), _BLOCK):
            chosen = indices[block]
            rows = self._rows(self.points[chosen], sizes[chosen])
            precision, moment = rows.information(self.tuned.centre(self.labels[chosen]))
            total_precision += precision
            total_moment += moment
        return total_precision, total_moment

    def _set_landmarks(self, scaled: Array) -> None:
        """Nyström's basis by pivoted Cholesky, which drops landmarks that others span."""
        self.landmarks = scaled
        factor, pivots, rank, _ = dpstrf(self._kernel(scaled).T, tol=_LEAST_PIVOT, lower=True)
        self.landmarks = scaled[pivots[:rank] - 1]
        self.whitening = dtrtri(np.tril(factor[:rank, :rank]), lower=True)[0]

    def _scaled(self, points: Array) -> Array:
        # Subtracting a row first keeps the digits of inputs such as timestamps.
        with np.errstate(over="ignore"):
            return ((points - self.origin) / self.tuned.scales).clip(-1e50, 1e50)

    def _kernel(self, scaled: Array) -> Array:
        categories = list(self.tuned.categories)
        numeric = (np.delete(points, categories, axis=1) for points in (scaled, self.landmarks))
        squares = cdist(*numeric, "sqeuclidean")
        for column in categories:
            differs = scaled[:, [column]] != self.landmarks[:, column]
            squares += differs / self.tuned.scales[column] ** 2
        return matern(squares, self.tuned.nu)

    def _rows(self, points: Array, group_sizes: np.ndarray | int = 1) -> Rows:
        """Nyström features, a constant and the trend. The variance that they miss counts as noise.

        Averaging a group's rows does not shrink the effect that they share, so each row bears it
        once for every row of the group. For replicates that is exact.
        """
        tuned = self.tuned
        features = self._kernel(self._scaled(points)) @ self.whitening.T
        missed = np.maximum(1 - np.vecdot(features, features), 0.0)
        shared = group_sizes * (tuned.group_effect / tuned.amplitude) ** 2
        variances = (tuned.noise / tuned.amplitude) ** 2 + shared + missed
        trend = [tuned.trend(points)] if tuned.trend else []
        return Rows(np.column_stack([features, np.ones(len(points)), *trend]), variances)
