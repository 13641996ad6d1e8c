"""A Matérn kernel's length scales, amplitude and noise, and a transform of the labels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product, starmap
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from rfdual.estimators.calibrated.likelihood import MOST_SCALES, Likelihood, slope_deviations
from rfdual.estimators.calibrated.transform import LabelTransform, candidate_transforms
from rfdual.kernels.families import named_kernel
from rfdual.norms import Array
from rfdual.threads import threads_for

SMOOTHNESSES = (0.5, 1.5, 2.5, math.inf)  # the kernel has a short closed form for these
TUNING_ROWS = 500
_LARGEST_VALUE = 1e90
_ROWS_FOR_A_TRANSFORM = 20
# A transform or a short scale must lower the cost by more than chance would.
_TRANSFORM_HANDICAP, _SHORT_HANDICAP = 1.05, 1.3
_RESIDUALS = 50
_FARTHEST = 25  # standard deviations, which none of 500 rows can reach


@dataclass(frozen=True, eq=False)
class Trend:
    """The linear part of a ``TunedKernel``. It levels off 25 standard deviations from the means.

    Attributes
    ----------
    columns, means, deviations : arrays of shape (k,)
        The indices of the k inputs that have a slope, and their means and standard deviations.
    slopes : array of shape (k,)
        The prior standard deviation of each standardised input's slope, over the amplitude.
    """

    columns: np.ndarray
    means: Array
    deviations: Array
    slopes: Array

    def __call__(self, points: Array) -> Array:
        reach = _FARTHEST * self.deviations
        centred = (points[:, self.columns] - self.means).clip(-reach, reach)
        return centred / self.deviations * self.slopes


@dataclass(frozen=True, eq=False)
class TunedKernel:
    """The Gaussian process that ``CalibratedRegressor`` fitted to the (transformed) labels.

    A label is ``mean + amplitude * f(x)`` plus a trend, noise and an effect that its group shares,
    where f has a Matérn kernel.

    Attributes
    ----------
    nu : float
        The kernel's smoothness.
    scales : array of shape (d,)
        Each input's length scale, in its own units (days for dates); inf for a constant input.
    mean, amplitude, noise, group_effect : float
        In the units of the transformed labels. The last three are standard deviations.
    categories : tuple of int
        The indices of the categorical inputs, in which two rows are at distance 0 or 1.
    transform : LabelTransform or None
        The map applied to skewed labels before the fit, if any.
    trend : Trend or None
        The linear part of the process, if any.
    """

    nu: float
    scales: Array
    amplitude: float
    noise: float
    mean: float
    group_effect: float = 0.0
    categories: tuple[int, ...] = ()
    transform: LabelTransform | None = None
    trend: Trend | None = None

    @property
    def kernel(self) -> Any:
        """The Matérn kernel of f, on inputs in their own units. A fit with categories has none."""
        if self.categories:
            raise AttributeError("kernel is available only if no input is categorical")
        return named_kernel("matern", scale=self.scales.clip(1e-99, 1e99), nu=self.nu)

    def describe(self, names: Sequence[str]) -> str:
        """The fitted values in words, given the name of each input."""
        scales = [
            f"{name} {scale:.3g}" if math.isfinite(scale) else f"{name} unused (constant)"
            for name, scale in zip(names, self.scales, strict=True)
        ]
        if len(scales) > MOST_SCALES:
            scales = ["one common multiple of each input's standard deviation"]
        fitted, shared = "Fitted", ""
        if self.transform:
            fitted += (
                f" to a shifted {'root' if self.transform.power else 'logarithm'} of the labels"
            )
        if self.group_effect:
            shared = f", plus {self.group_effect:.3g} shared within each group"
        trend = "a linear trend, " if self.trend else ""
        return (
            f"{fitted}: {trend}a Matérn kernel (nu {self.nu:g}) of amplitude {self.amplitude:.3g}, "
            f"and noise of standard deviation {self.noise:.3g}{shared}. "
            f"Length scales: {', '.join(scales)}."
        )

    def centre(self, labels: Array) -> Array:
        """The labels after the transform, minus the mean."""
        return (self.transform(labels) if self.transform else labels) - self.mean

    def restore(self, centred: Array) -> Array:
        """The inverse of ``centre``."""
        values = centred + self.mean
        return self.transform.inverse(values) if self.transform else values

    def estimate(self, centred: Array, residuals: Array) -> Array:
        """The expected labels: ``restore``, averaged over the residuals (Duan's smearing)."""
        return self.restore(centred[:, None] + residuals).mean(axis=1)


def tune_kernel(points: Array, labels: Array, nu: float = 1.5) -> TunedKernel:
    """The kernel for numeric inputs, independent rows and labels as they are, with no trend."""
    return tune(points, labels, nu, np.arange(len(points)), (), plain=True)[0]


@threads_for("scipy")
def tune(
    points: Array,
    labels: Array,
    nu: float,
    groups: np.ndarray,
    categories: tuple[int, ...],
    *,
    plain: bool = False,
) -> tuple[TunedKernel, Array]:
    """The process that suits at most 500 random rows, and the residuals for its ``estimate``."""
    if nu not in SMOOTHNESSES:
        raise ValueError(f"nu must be 0.5, 1.5, 2.5 or inf when the kernel is fitted, got {nu!r}")
    if len(points) < 2:
        raise ValueError(f"fitting a kernel needs at least 2 labelled rows, got {len(points)}")
    require_moderate(points, labels)
    varies = np.ptp(points, axis=0) > 0
    mean = float(labels.mean().clip(labels.min(), labels.max()))  # exact for constant labels
    spread = float(np.std(labels - mean))
    unused = np.full(len(varies), math.inf)
    blank = TunedKernel(nu, unused, spread or 1.0, spread or 1.0, mean, categories=categories)
    if not (varies.any() and spread):
        return blank, np.zeros(1)

    rows = np.random.default_rng(0).permutation(len(points))[:TUNING_ROWS]
    categorical = np.isin(np.flatnonzero(varies), categories)
    scaler = StandardScaler().fit(points[:, varies])
    standard = scaler.transform(points[rows][:, varies])
    # A scale that many inputs share grows freely, which makes the kernel nearly linear.
    sloped = ~categorical & (not plain and len(categorical) <= MOST_SCALES)
    likelihood = Likelihood(standard, categorical, sloped, groups[rows], nu)
    maxima = likelihood.maxima((labels[rows] - mean) / spread)

    def fitted(transform: LabelTransform | None, start: Array) -> tuple[float, TunedKernel, Array]:
        values = transform(labels) if transform else labels
        centre, size = float(values.mean()), float(values.std())
        centred = values[rows] - centre
        theta = likelihood.climb(start, centred / size).x if transform else start
        variance, *lengths, ridge, effect = np.exp(theta)
        scales, amplitude = unused.copy(), size * math.sqrt(variance)
        scales[varies] = np.where(categorical, 1.0, scaler.scale_) * lengths
        trend = None
        if sloped.any():
            columns, slopes = np.flatnonzero(varies)[sloped], slope_deviations(lengths)[sloped]
            trend = Trend(columns, scaler.mean_[sloped], scaler.scale_[sloped], slopes)
        tuned = replace(
            blank,
            scales=scales,
            amplitude=amplitude,
            noise=amplitude * math.sqrt(ridge),
            mean=centre,
            group_effect=likelihood.has_groups * amplitude * math.sqrt(effect),
            transform=transform,
            trend=trend,
        )
        residuals, deviations = likelihood.leave_one_out(theta, centred)
        typical = _typical(residuals) if transform else np.zeros(1)
        cost = _cost(tuned, labels[rows], centred - residuals, deviations, typical)
        if transform:
            cost *= _TRANSFORM_HANDICAP
        if start is not maxima[0]:
            cost *= _SHORT_HANDICAP
        return cost, tuned, typical

    enough = not plain and len(rows) >= _ROWS_FOR_A_TRANSFORM
    transforms = [None, *(candidate_transforms(labels) if enough else [])]
    return min(starmap(fitted, product(transforms, maxima)), key=lambda choice: choice[0])[1:]


def require_moderate(points: Array, labels: Array) -> None:
    """Refuse numbers whose squares would overflow."""
    for name, values in (("inputs", points), ("labels", labels)):
        if (size := max(values.max(), -values.min())) > _LARGEST_VALUE:
            raise ValueError(f"the {name} reach {size:g} in size; the limit is {_LARGEST_VALUE:g}")


def _typical(residuals: Array) -> Array:
    """At most 50 values that stand for the residuals, with mean zero."""
    parts = np.array_split(np.sort(residuals - residuals.mean()), min(_RESIDUALS, len(residuals)))
    return np.array([part.mean() for part in parts])


def _cost(
    tuned: TunedKernel, labels: Array, predicted: Array, deviations: Array, typical: Array
) -> float:
    """The squared error times the width of 90% intervals, on left-out rows, in the labels' units.

    The likelihood would not do: it grows without bound if many labels are equal, as to zero.
    """
    scores = np.abs(tuned.centre(labels) - predicted) / deviations
    reach = np.quantile(scores, 0.9) * deviations
    lower, upper = tuned.restore(predicted - reach), tuned.restore(predicted + reach)
    errors = labels - tuned.estimate(predicted, typical)
    return float(np.mean(errors**2) * np.mean(upper - lower))
