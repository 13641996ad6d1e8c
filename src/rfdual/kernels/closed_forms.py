"""Kernels on the sphere that have a formula in the cosine x·y, each with a bound on its error."""

import math
from collections.abc import Callable

import numpy as np

from rfdual.expansions.cosine_function import CosineFunction, Function
from rfdual.kernels.angles import slope_in_cosine
from rfdual.norms import MACHINE_EPS, Array


class Form:
    """A kernel's ``value`` and ``slope`` at cosines, and a bound on the ``error`` of a value."""

    value: Callable[..., Array]
    slope: Callable[..., Array]
    of_angle: Callable[..., Array]
    error: float
    covers_cosine = False  # whether ``error`` includes the rounding of the cosine

    @property
    def has_cusp(self) -> bool:
        """Whether it can be steep at ±1, so that close pairs need ``of_angle``."""
        return False


class ArcCosine(Form):
    """The closed form for max(0, t)^α: Cho and Saul's J_α, scaled to the sphere."""

    def __init__(self, power: int, factor: float, dim: int, trace: float) -> None:
        self.power = power
        self.scale = factor**2 / (2 * math.pi * math.prod(dim + 2 * j for j in range(power)))
        self.error = 8 * MACHINE_EPS * trace

    @property
    def has_cusp(self) -> bool:
        return self.power == 0

    @staticmethod
    def _angular(power: int, s: Array) -> Array:
        arc = np.arccos(-s)
        if power == 0:
            return arc
        sine = np.sqrt((1 - s) * (1 + s))
        if power == 1:
            return sine + arc * s
        if power == 2:
            return 3 * sine * s + arc * (1 + 2 * s * s)
        return sine * (4 + 11 * s * s) + arc * s * (9 + 6 * s * s)

    def value(self, s: Array) -> Array:
        return self.scale * self._angular(self.power, s)

    def of_angle(self, angles: Array) -> Array:
        """For the step, the only power with a cusp."""
        return self.scale * (math.pi - angles)

    def slope(self, s: Array) -> Array:
        if self.power == 0:  # infinite at ±1, where the nearest finite value stands in
            return self.scale / np.sqrt(np.maximum((1 - s) * (1 + s), MACHINE_EPS))
        return self.scale * self.power**2 * self._angular(self.power - 1, s)


class Named(Form):
    """The closed form of a named kernel."""

    has_cusp = True

    def __init__(self, profile: Function, of_angle: Function, relative_error: float) -> None:
        self.value, self.of_angle = profile, of_angle
        # Rows are of unit length only to a few roundings, which the chord takes for an angle.
        unit_error = abs(1 - float(self.of_angle(np.array(4 * MACHINE_EPS))))
        self.error = relative_error + unit_error

    def slope(self, s: Array) -> Array:
        return slope_in_cosine(self.of_angle, s)


class Measured(Form):
    """A user's profile, with an error that is measured by moving its argument a little."""

    covers_cosine = True

    def __init__(self, profile: CosineFunction, dim: int, trace: float) -> None:
        self.value, values = profile, profile.finite_values
        shift = (dim / 2 + 2) * MACHINE_EPS  # the rounding of a cosine
        near = 1 - np.append(0.0, np.geomspace(MACHINE_EPS / 2, 1e-3, 512))
        s = np.concatenate([near, -near, np.cos(np.linspace(0.04, math.pi - 0.04, 2048))])
        moved = max(np.abs(values((s + h).clip(-1, 1)) - values(s)).max() for h in (shift, -shift))
        # Over so short a step a second difference is all rounding, the function's own.
        h = 1e-9 * (1 - np.abs(s))
        rough = np.abs(values(s + h) - 2 * values(s) + values(s - h)).max()
        self.error = 4 * float(moved + rough) + 16 * MACHINE_EPS * trace

    def slope(self, s: Array) -> Array:
        return slope_in_cosine(lambda angles: self.value(np.cos(angles)), s)
