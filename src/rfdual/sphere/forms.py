"""Evaluates the kernel of a spectrum from its series, where it has no closed form."""

import math

import numpy as np

from rfdual.expansions.harmonics import legendre_series, series_slope
from rfdual.kernels import closed_forms
from rfdual.kernels.closed_forms import Form
from rfdual.norms import MACHINE_EPS, Array
from rfdual.sphere.spectrum import Spectrum

# Pickles of releases 0.2.0 and 0.3.0 look for these classes here.
ArcCosine, Measured, Named = closed_forms.ArcCosine, closed_forms.Measured, closed_forms.Named

_TABLE_CELLS = 8192


class Series(Form):
    """Σ N_k t_k P_k, cut where the rest is below rounding or out of reach."""

    def __init__(self, spectrum: Spectrum) -> None:
        self.dim, trace = spectrum.dim, spectrum.trace
        degree = max(spectrum.degree_for(MACHINE_EPS * trace / 8), 1)
        self.masses = spectrum.masses(degree)
        k = np.arange(degree + 1.0)
        rounding = 8 * MACHINE_EPS * float(self.masses @ (1 + k * k))
        self.error = spectrum.mass_beyond(degree) + 2 * spectrum.noise * math.sqrt(trace) + rounding

    def value(self, s: Array) -> Array:
        return legendre_series(self.masses, self.dim, s)

    def slope(self, s: Array) -> Array:
        return series_slope(self.masses, self.dim, s)


class Table(Form):
    """A long series, tabulated once in the angle and read by cubic Hermite interpolation."""

    def __init__(self, coefficients: Array, dim: int, cells: int, series_error: float) -> None:
        self.step = math.pi / cells
        angles = self.step * np.arange(cells + 1)
        values = legendre_series(coefficients, dim, np.cos(angles))
        self.slopes = series_slope(coefficients, dim, np.cos(angles))
        tangents, rise = -self.step * np.sin(angles) * self.slopes, np.diff(values)
        left, right = tangents[:-1], tangents[1:]
        self.cubics = (left + right - 2 * rise, 3 * rise - 2 * left - right, left, values[:-1])
        self.error = series_error + self.roughness(coefficients) / cells**4

    @staticmethod
    def roughness(coefficients: Array) -> float:
        """The error of interpolation, times the fourth power of the number of cells."""
        # P_k(cos θ) is a trigonometric polynomial, so its fourth derivative is at most k⁴.
        return float(np.abs(coefficients) @ (math.pi * np.arange(len(coefficients))) ** 4) / 384

    def _cells(self, angles: Array) -> tuple[np.ndarray, Array]:
        position = angles / self.step
        cell = np.minimum(position.astype(np.intp), len(self.slopes) - 2)
        return cell, position - cell

    def value(self, s: Array) -> Array:
        return self.of_angle(np.arccos(s))

    def of_angle(self, angles: Array) -> Array:
        cell, u = self._cells(angles)
        values = self.cubics[0].take(cell)
        for row in self.cubics[1:]:
            values *= u
            values += row.take(cell)
        return values

    def slope(self, s: Array) -> Array:
        cell, u = self._cells(np.arccos(s))
        return (1 - u) * self.slopes[cell] + u * self.slopes[cell + 1]


def series_or_table(spectrum: Spectrum) -> Form:
    """The kernel's own series, tabulated if it is long."""
    series = Series(spectrum)
    if len(series.masses) <= 64:
        return series
    return Table(series.masses, spectrum.dim, _TABLE_CELLS, series.error)
