"""Increasing transforms that make skewed labels more nearly Gaussian."""

from dataclasses import dataclass

import numpy as np
from scipy.special import boxcox1p, inv_boxcox1p

from rfdual.norms import Array

_LEAST_SKEW = 0.5
_POWERS_AND_SHIFTS = ((0.5, 0.03), (0.0, 0.5), (0.0, 0.05))  # shifts in standard deviations


@dataclass(frozen=True)
class LabelTransform:
    """An increasing map of the labels: ``unit`` times Box-Cox of ``1 + (y - origin) / unit``.

    Attributes
    ----------
    power : float
        0.5 for a square root, or 0 for a logarithm.
    origin, end : float
        The extreme labels. Beyond them the map continues as a straight line.
    unit : float
        Negative if the labels have a long lower tail; ``origin`` is then the largest label.
    """

    power: float
    origin: float
    unit: float
    end: float

    def __call__(self, labels: Array) -> Array:
        position = (labels - self.origin) / self.unit
        inside = position.clip(0, self._length)
        slope = (1 + inside) ** (self.power - 1)
        return self.unit * (boxcox1p(inside, self.power) + slope * (position - inside))

    def inverse(self, values: Array) -> Array:
        """The labels that have these transformed values."""
        position = values / self.unit
        inside = position.clip(0, boxcox1p(self._length, self.power))
        restored = inv_boxcox1p(inside, self.power)
        slope = (1 + restored) ** (self.power - 1)
        return self.origin + self.unit * (restored + (position - inside) / slope)

    @property
    def _length(self) -> float:
        return (self.end - self.origin) / self.unit


def candidate_transforms(labels: Array) -> list[LabelTransform]:
    """A root and two logarithms that shorten the longer tail; none if the labels are symmetric."""
    spread = float(labels.std())
    skew = np.mean(((labels - labels.mean()) / spread) ** 3)
    if abs(skew) < _LEAST_SKEW:
        return []
    origin, end = float(labels.min()), float(labels.max())
    if skew < 0:
        origin, end, spread = end, origin, -spread
    return [
        LabelTransform(power, origin, shift * spread, end) for power, shift in _POWERS_AND_SHIFTS
    ]
