"""A user's function of the cosine, with its output checked."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rfdual.norms import Array

Function = Callable[[Array], Array]


@dataclass(frozen=True)
class CosineFunction:
    """A named function on [-1, 1] that acts elementwise and is smooth between its ``kinks``."""

    name: str
    function: Function
    kinks: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ValueError(f"{self.label}: {self.function!r} is not a function")
        try:
            kinks = np.unique(np.asarray(self.kinks, dtype=float))
        except (TypeError, ValueError):
            kinks = np.array([math.nan])
        if not np.isfinite(kinks).all():
            raise ValueError(f"{self.label}: kinks must be finite numbers, got {self.kinks!r}")
        object.__setattr__(self, "kinks", tuple(kinks.tolist()))

    def __call__(self, t: ArrayLike) -> Array:
        t = np.asarray(t, dtype=float)
        try:
            values = np.asarray(self.function(t), dtype=float)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"{self.label} must take one array and act elementwise, but it raised "
                f"{type(error).__name__}: {error}"
            ) from error
        except Exception as error:
            raise ValueError(f"{self.label} raised {type(error).__name__}: {error}") from error
        if values.shape != t.shape:
            raise ValueError(
                f"{self.label} must act elementwise, "
                f"but it turned shape {t.shape} into {values.shape}"
            )
        return values

    def finite_values(self, t: Array) -> Array:
        """The values at a vector of cosines, which is left as it is; NaN and ±∞ are refused."""
        with np.errstate(invalid="ignore", divide="ignore"):
            values = self(t.copy())
        if not np.isfinite(values).all():
            raise ValueError(f"{self.label} is not finite at t = {t[~np.isfinite(values)][0]:.6g}")
        return values

    @property
    def label(self) -> str:
        """The kind and the name, for messages."""
        return f"{type(self).__name__.lower()} {self.name!r}"

    @property
    def kink_angles(self) -> Array:
        """The angles in (0, π) whose cosines are kinks, in increasing order."""
        return np.arccos([kink for kink in reversed(self.kinks) if abs(kink) < 1])
