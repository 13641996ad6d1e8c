"""Unit vectors, Legendre series and their errors, as the whole-sphere bounds need them."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rfdual.complexity.pointwise.gram import as_points
from rfdual.norms import MACHINE_EPS, Array
from rfdual.sphere.harmonics import legendre_series, steepest_slopes
from rfdual.sphere.kernels import unit_rows
from rfdual.sphere.spectrum import OutOfReachError

SPECTRUM_ERROR = 1e-8
"""The relative error allowed for every eigenvalue and tail of a spectrum."""


def unit_points(values: ArrayLike, name: str, dim: int) -> Array:
    """Rows that lie on the sphere up to rounding, rescaled to length 1."""
    points = unit_rows(as_points(values, name, dim), dim, name)
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.where(np.abs(lengths - 1) <= 2 * MACHINE_EPS, points, points / lengths)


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


class SeriesKernel:
    """The kernel sum_k c_k P_k(x . y) of finitely many coefficients c_k >= 0."""

    def __init__(self, coefficients: Array, dim: int) -> None:
        self.coefficients, self.dim = coefficients, dim
        self.error = series_error(coefficients, dim)

    def __call__(self, rows: Array, columns: Array | None = None) -> Array:
        cosines = np.clip(rows @ (rows if columns is None else columns).T, -1.0, 1.0)
        return legendre_series(self.coefficients, self.dim, cosines)

    def diag(self, points: Array) -> Array:
        return np.full(len(points), self.coefficients.sum())

    def slope(self, cosines: Array) -> Array:
        """The derivative in the cosine: P_k' is a multiple of P_(k-1) in dim + 2."""
        scaled = self.coefficients * steepest_slopes(self.dim, len(self.coefficients) - 1)
        return legendre_series(np.append(scaled[1:], 0.0), self.dim + 2, cosines)
