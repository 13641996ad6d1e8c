"""scikit-learn's kernels as a ``Kernel``.

What is known about one of its classes is used for that exact class only, since a subclass may
compute anything. Subclasses are evaluated like a user's own function.
"""

import math
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from sklearn.gaussian_process import kernels as sk

from rfdual.kernels.base import Balls, Kernel
from rfdual.kernels.callables import CallableKernel
from rfdual.kernels.profiles import Profile
from rfdual.kernels.stationary import (
    BESSEL_ROUNDINGS,
    StationaryKernel,
    gaussian_interpolation_variance,
)
from rfdual.norms import MACHINE_EPS, Array

_ISOTROPIC = (sk.RationalQuadratic, sk.ExpSineSquared, sk.DotProduct, sk.ConstantKernel)
_MAX_NU = 1000  # beyond it our recurrence underflows; scikit-learn's formula overflows from 20


def from_scikit(kernel: Any) -> Kernel:
    """The ``Kernel`` of a callable with ``get_params``. ``RBF`` and ``Matern`` get our formulas."""
    kind, nu = type(kernel), getattr(kernel, "nu", math.inf)
    if kind in (sk.RBF, sk.Matern) and (0 < nu <= _MAX_NU or nu == math.inf):
        scales = np.abs(np.ravel(kernel.length_scale), dtype=float).tolist()
        scale = scales[0] if len(scales) == 1 else tuple(scales)
        return StationaryKernel("matern" if nu < math.inf else "gaussian", nu, scale, kernel)
    if kind in (sk.Sum, sk.Product):
        return _SumOrProduct(kernel)
    return _Power(kernel) if kind is sk.Exponentiation else _ScikitKernel(kernel)


class _ScikitKernel(CallableKernel):
    """A kernel that scikit-learn evaluates."""

    def spectrum_source(self) -> Any:
        if type(self.original) in _ISOTROPIC:
            return _as_profile(self)
        return super().spectrum_source()

    def interpolation_variance(self, sides: Array) -> float:
        kernel = self.original
        match type(kernel):
            case sk.ConstantKernel if kernel.constant_value >= 0:
                return 0.0
            case sk.RationalQuadratic:
                gaussian = gaussian_interpolation_variance(sides / kernel.length_scale)
                return min((1 + 1 / kernel.alpha) * gaussian, 4.0)
            case sk.ExpSineSquared if len(sides) == 1:
                sharpness = kernel.length_scale**-2.0
                gaussian = gaussian_interpolation_variance(2 * math.pi * sides / kernel.periodicity)
                return min((sharpness**2 + sharpness / 3) * gaussian, 4.0)
        return super().interpolation_variance(sides)

    @property
    def has_precise_values(self) -> bool:
        return type(self.original) is sk.ConstantKernel

    def precise_values(self, left: Balls, right: Balls) -> Balls:
        return np.full((len(left), len(right)), 0 * left[0, 0] + self.original.constant_value)

    def _own_error(self, points: Array) -> float | None:
        return 0.0 if type(self.original) is sk.ConstantKernel else super()._own_error(points)

    def _step_error(self, rows: Array, known_error: float) -> float:
        in_doubles = type(self.original) in _ISOTROPIC
        return 0.0 if in_doubles else super()._step_error(rows, known_error)

    def _extra_roundings(self, points: Array, queries: Array) -> float:
        dim, params = points.shape[1], self.original.get_params(deep=False)
        if params.get("metric") == "rbf":  # squared distances come from inner products
            return (dim + 2) * (1 + 8 * params["gamma"] * _extent(points, 1.0) ** 2)
        if "length_scale" not in params:
            return 0.0
        if "alpha" in params:  # the base 1 + r²/(2 alpha) is rounded, then raised to -alpha
            return params["alpha"]
        extent = _extent(points, params["length_scale"])
        if "periodicity" in params:  # the phase is rounded before its sine is taken
            extent = max(extent, _extent(queries, params["length_scale"]))
            return (16 + 2 * dim) * extent / params["periodicity"]
        # Subclasses of RBF and Matern scale, and so round, the inputs before subtracting them.
        nu = params.get("nu", math.inf)
        return extent + (0 if nu in (0.5, 1.5, 2.5, math.inf) else BESSEL_ROUNDINGS + 8 * nu)


class _SumOrProduct(CallableKernel):
    def __init__(self, kernel: Any) -> None:
        super().__init__(kernel)
        self.parts = from_scikit(kernel.k1), from_scikit(kernel.k2)
        self.operation: np.ufunc = np.add if type(kernel) is sk.Sum else np.multiply

    def _evaluate(self, *rows: Array) -> Array:
        return self.operation(*(part(*rows) for part in self.parts))

    def _default_error(self, points: Array, queries: Array) -> float:
        return sum(part.rounding_error(points, queries) for part in self.parts) + MACHINE_EPS

    def spectrum_source(self) -> Profile:
        return _as_profile(self, *self.parts)

    def interpolation_variance(self, sides: Array) -> float:
        if self.operation is np.add:
            return sum(part.interpolation_variance(sides) for part in self.parts)
        # Frequencies add in a product, and a sum of two is at most twice the larger.
        constant = any(type(part.original) is sk.ConstantKernel for part in self.parts)
        first, second = (
            p.interpolation_variance(sides if constant else 2 * sides) for p in self.parts
        )
        one, other = (float(part.diag(sides[None])[0]) for part in self.parts)
        return other * first + one * second

    @property
    def has_precise_values(self) -> bool:
        return all(part.has_precise_values for part in self.parts)

    def precise_values(self, left: Balls, right: Balls) -> Balls:
        return self.operation(*(part.precise_values(left, right) for part in self.parts))


class _Power(CallableKernel):
    def __init__(self, kernel: Any) -> None:
        super().__init__(kernel)
        self.base, self.exponent = from_scikit(kernel.kernel), kernel.exponent

    def _evaluate(self, *rows: Array) -> Array:
        return self.base(*rows) ** self.exponent

    def _default_error(self, points: Array, queries: Array) -> float:
        counted = max(abs(self.exponent), 1) * self.base.rounding_error(points, queries)
        return max(counted + MACHINE_EPS, self._measured_error(points))

    def spectrum_source(self) -> Profile:
        return _as_profile(self, self.base)


def _as_profile(kernel: Kernel, *parts: Kernel) -> Profile:
    """The kernel as a function of the cosine; refused unless each of its parts is one."""
    for part in parts:
        part.spectrum_source()
    return Profile(kernel.name, partial(_on_circle, deepcopy(kernel)))


def _on_circle(kernel: Callable[[Array, Array], Array], cosines: Array) -> Array:
    flat = cosines.ravel()
    points = np.column_stack([flat, np.sqrt((1 - flat) * (1 + flat))])
    return kernel(points, np.array([[1.0, 0.0]])).reshape(cosines.shape)


def _extent(points: Array, length_scale: Any) -> float:
    """How far the points lie from the origin at most, in length scales."""
    return float(np.linalg.norm(np.abs(points).max(axis=0) / np.ravel(length_scale)))
