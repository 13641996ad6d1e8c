"""Finite Legendre series as kernels, and the errors of series and spectra."""

import math
from collections.abc import Callable

import numpy as np
from flint import arb, arb_mat, arb_poly
from numpy.typing import ArrayLike

from rfdual.expansions.harmonics import legendre_series, series_slope, steepest_slopes
from rfdual.kernels.base import Balls, Kernel
from rfdual.kernels.rows import as_rows
from rfdual.norms import MACHINE_EPS, Array
from rfdual.sphere.spectrum import OutOfReachError
from rfdual.sphere.unit_vectors import unit_balls

SPECTRUM_ERROR = 1e-8
"""The relative error allowed for every eigenvalue and tail of a spectrum."""


def if_in_reach(quantity: Callable[[int], float], m: int, otherwise: float) -> float:
    """A spectrum's ``quantity(m)``, or ``otherwise`` if the spectrum is not known that far."""
    try:
        return quantity(m)
    except OutOfReachError:
        return otherwise


def series_error(coefficients: Array, dim: int) -> float:
    """The rounding allowance for sum_k c_k P_k(x . y), and for factoring its matrix."""
    cosine_roundings = (2 + math.sqrt(dim)) * steepest_slopes(dim, len(coefficients) - 1)
    roundings = 12 + np.arange(len(coefficients)) + cosine_roundings
    return MACHINE_EPS * float(np.abs(coefficients) @ roundings)


class SeriesKernel(Kernel):
    """The kernel sum_k c_k P_k(x . y) of finitely many coefficients c_k >= 0."""

    sphere_only = True
    has_precise_values = True

    def __init__(self, coefficients: Array, dim: int) -> None:
        self.coefficients, self.dim = coefficients, dim
        self.error = series_error(coefficients, dim)

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        left, right = as_rows(X, Y)
        return legendre_series(self.coefficients, self.dim, np.clip(left @ right.T, -1.0, 1.0))

    def diag(self, X: ArrayLike) -> Array:
        return np.full(len(as_rows(X)[0]), self.coefficients.sum())

    def _default_error(self, points: Array, queries: Array) -> float:
        return self.error / float(self.coefficients.sum())

    def precise_values(self, left: Balls, right: Balls) -> Balls:
        t, total = arb_poly([0, 1]), arb_poly([])
        current, following = arb_poly([1]), t
        for k, coefficient in enumerate(self.coefficients.tolist(), start=1):
            total += arb(coefficient) * current
            product, share = t * following, arb(k) / (k + self.dim - 2)
            current, following = following, product + share * (product - current)
        cosines = arb_mat(unit_balls(left).tolist()) * arb_mat(unit_balls(right).T.tolist())
        return np.array([total(cosine) for cosine in cosines.entries()]).reshape(len(left), -1)

    def slope(self, cosines: Array) -> Array:
        return series_slope(self.coefficients, self.dim, cosines)
