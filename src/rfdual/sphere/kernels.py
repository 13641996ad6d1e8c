"""The kernel k(x, y) = E_v[σ(v·x) σ(v·y)] = κ(x·y) on the sphere."""

import math

import numpy as np
from numpy.typing import ArrayLike

from rfdual.norms import Array
from rfdual.sphere.activations import relu_power
from rfdual.sphere.harmonics import legendre_series
from rfdual.sphere.spectrum import Spectrum

_EPS = float(np.finfo(float).eps)
_BLOCK = 16384  # cosines handled at once, so that temporaries stay in the cache
_CLOSE = 0.99  # beyond this cosine, the step kernel takes its angle from the chord


def unit_rows(points: ArrayLike, dim: int, name: str = "points") -> Array:
    """``points`` as an (n, dim) array; rows that are not on the unit sphere are refused."""
    rows = np.asarray(points, dtype=float)
    if rows.ndim != 2 or rows.shape[1] != dim:
        raise ValueError(f"{name} must have shape (n, {dim}), got {rows.shape}")
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    off = np.flatnonzero(~(np.abs(norms - 1) <= 1e-5))
    if off.size:
        raise ValueError(
            f"{name} must lie on the unit sphere, but row {off[0]} has norm {norms[off[0]]:.6g}"
        )
    return rows


class _ArcCosine:
    """The closed form for max(0, t)^α: Cho and Saul's J_α, scaled to the sphere."""

    def __init__(self, power: int, dim: int, trace: float) -> None:
        self.power = power
        self.scale = 1 / (2 * math.pi * math.prod(dim + 2 * j for j in range(power)))
        self.error = 8 * _EPS * trace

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

    def slope(self, s: Array) -> Array:
        if self.power == 0:  # infinite at ±1, where the nearest finite value stands in
            return self.scale / np.sqrt(np.maximum((1 - s) * (1 + s), _EPS))
        return self.scale * self.power**2 * self._angular(self.power - 1, s)


class _Series:
    """Σ N_k t_k P_k, cut where the rest is below rounding or out of reach."""

    def __init__(self, spectrum: Spectrum) -> None:
        self.dim, trace = spectrum.dim, spectrum.trace
        degree = max(spectrum.degree_for(_EPS * trace / 8), 1)
        self.masses = spectrum.masses(degree)
        k = np.arange(degree + 1.0)
        # The derivative of P_k is k(k + d - 2)/(d - 1) times P_(k-1) of dimension d + 2.
        self.slopes = (self.masses * k * (k + self.dim - 2) / (self.dim - 1))[1:]
        rounding = 8 * _EPS * float(self.masses @ (1 + k * k))
        self.error = spectrum.mass_beyond(degree) + 2 * spectrum.noise * math.sqrt(trace) + rounding

    def value(self, s: Array) -> Array:
        return legendre_series(self.masses, self.dim, s)

    def slope(self, s: Array) -> Array:
        return legendre_series(self.slopes, self.dim + 2, s)


class _Table:
    """A long series, tabulated once in the angle and read by cubic Hermite interpolation."""

    def __init__(self, series: _Series, cells: int = 8192) -> None:
        self.step = math.pi / cells
        angles = self.step * np.arange(cells + 1)
        values, self.slopes = series.value(np.cos(angles)), series.slope(np.cos(angles))
        tangents, rise = -self.step * np.sin(angles) * self.slopes, np.diff(values)
        left, right = tangents[:-1], tangents[1:]
        self.cubics = (left + right - 2 * rise, 3 * rise - 2 * left - right, left, values[:-1])
        # P_k(cos θ) is a trigonometric polynomial, so its fourth derivative is at most k⁴.
        phases = self.step * np.arange(len(series.masses))
        self.error = series.error + float(series.masses @ phases**4) / 384

    def _cells(self, s: Array) -> tuple[np.ndarray, Array]:
        position = np.arccos(s) / self.step
        cell = np.minimum(position.astype(np.intp), len(self.slopes) - 2)
        return cell, position - cell

    def value(self, s: Array) -> Array:
        cell, u = self._cells(s)
        a, b, c, d = (row[cell] for row in self.cubics)
        return ((a * u + b) * u + c) * u + d

    def slope(self, s: Array) -> Array:
        cell, u = self._cells(s)
        return (1 - u) * self.slopes[cell] + u * self.slopes[cell + 1]


class SphereKernel:
    """The kernel of a spectrum, callable like scikit-learn's kernels on rows of unit norm.

    ``error`` bounds the absolute error of one value, the rounding of its cosine included.
    """

    def __init__(self, spectrum: Spectrum) -> None:
        self.spectrum = spectrum
        power = relu_power(spectrum.activation)
        self._is_step = power == 0
        self._form: _ArcCosine | _Series | _Table
        if power is not None:
            self._form = _ArcCosine(power, spectrum.dim, spectrum.trace)
        else:
            series = _Series(spectrum)
            self._form = series if len(series.masses) <= 64 else _Table(series)
        steepest = float(self.slope(_CLOSE if self._is_step else 1.0))
        self.error = self._form.error + (spectrum.dim / 2 + 2) * _EPS * steepest

    def __repr__(self) -> str:
        return f"SphereKernel({self.spectrum!r})"

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """The (n, m) matrix k(X[i], Y[j]); without Y, the Gram matrix with an exact diagonal."""
        left = unit_rows(X, self.spectrum.dim, "X")
        right = left if Y is None else unit_rows(Y, self.spectrum.dim, "Y")
        matrix = left @ right.T
        close = np.nonzero(np.abs(matrix) > _CLOSE) if self._is_step else None
        self._overwrite_with_profile(matrix.reshape(-1))
        if close is not None:
            for start in range(0, len(close[0]), 1024):
                rows, columns = (index[start : start + 1024] for index in close)
                matrix[rows, columns] = _step_kernel(left[rows], right[columns])
        if Y is None:
            np.fill_diagonal(matrix, self.spectrum.trace)
        return matrix

    def diag(self, X: ArrayLike) -> Array:
        """k(x, x) for each row, shape (n,)."""
        return np.full(len(unit_rows(X, self.spectrum.dim, "X")), self.spectrum.trace)

    def profile(self, cosines: ArrayLike) -> Array:
        """κ at the cosines, which are clipped to [-1, 1]."""
        values = np.array(cosines, dtype=float, order="C")
        self._overwrite_with_profile(values.reshape(-1))
        return values

    def slope(self, cosines: ArrayLike) -> Array:
        """κ′ at the cosines. It guides searches, and ``error`` does not cover it."""
        return self._form.slope(np.clip(np.asarray(cosines, dtype=float), -1, 1))

    def _overwrite_with_profile(self, cosines: Array) -> None:
        for start in range(0, len(cosines), _BLOCK):
            block = cosines[start : start + _BLOCK]
            block[:] = self._form.value(block.clip(-1, 1))


def _step_kernel(left: Array, right: Array) -> Array:
    """(π - angle) / 2π for paired rows; near ±1 the arccosine would lose half the digits."""
    together, apart = np.linalg.norm(left + right, axis=1), np.linalg.norm(left - right, axis=1)
    return np.arctan2(together, apart) / math.pi
