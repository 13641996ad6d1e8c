"""The values of a dot-product kernel on the sphere, each with a bound on its error."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rfdual.kernels.angles import CLOSE, cusped_matrix, overwrite_cosines, slope_in_cosine
from rfdual.kernels.families import NamedKernel
from rfdual.kernels.profiles import Profile
from rfdual.norms import Array
from rfdual.sphere.activations import Activation, homogeneous_form
from rfdual.sphere.harmonics import legendre_series
from rfdual.sphere.spectrum import Spectrum

_EPS = float(np.finfo(float).eps)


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

    def __init__(self, power: int, dim: int, trace: float, factor: float) -> None:
        self.power = power
        self.scale = factor**2 / (2 * math.pi * math.prod(dim + 2 * j for j in range(power)))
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

    def of_angle(self, angles: Array) -> Array:
        """For the step, the only power with a cusp."""
        return self.scale * (math.pi - angles)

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


class _Named:
    """The closed form of a named kernel."""

    def __init__(self, kernel: NamedKernel, dim: int) -> None:
        self.value, self.of_angle = kernel.profile, kernel.of_angle
        # Rows are of unit length only to a few roundings, which the chord takes for an angle.
        self.error = kernel.relative_error(dim) + abs(1 - float(self.of_angle(np.array(4 * _EPS))))

    def slope(self, s: Array) -> Array:
        return slope_in_cosine(self.of_angle, s)


class _Measured:
    """A user's profile, with an error that is measured by moving its argument a little."""

    def __init__(self, profile: Profile, dim: int, trace: float) -> None:
        self.value, values = profile, profile.finite_values
        shift = (dim / 2 + 2) * _EPS  # the rounding of a cosine
        near = 1 - np.append(0.0, np.geomspace(_EPS / 2, 1e-3, 512))
        s = np.concatenate([near, -near, np.cos(np.linspace(0.04, math.pi - 0.04, 2048))])
        moved = max(np.abs(values((s + h).clip(-1, 1)) - values(s)).max() for h in (shift, -shift))
        # Over so short a step a second difference is all rounding, the function's own.
        h = 1e-9 * (1 - np.abs(s))
        rough = np.abs(values(s + h) - 2 * values(s) + values(s - h)).max()
        self.error = 4 * float(moved + rough) + 16 * _EPS * trace

    def slope(self, s: Array) -> Array:
        return slope_in_cosine(lambda angles: self.value(np.cos(angles)), s)


def _form_of(spectrum: Spectrum) -> _ArcCosine | _Series | _Table | _Named | _Measured:
    source, dim = spectrum.source, spectrum.dim
    if isinstance(source, NamedKernel):
        return _Named(source, dim)
    if isinstance(source, Profile):
        return _Measured(source, dim, spectrum.trace)
    power, factor = homogeneous_form(source) if isinstance(source, Activation) else (None, 1.0)
    if power is not None:
        return _ArcCosine(power, dim, spectrum.trace, factor)
    series = _Series(spectrum)
    return series if len(series.masses) <= 64 else _Table(series)


class SphereKernel:
    """The kernel of a spectrum, callable like scikit-learn's kernels on rows of unit norm.

    Parameters
    ----------
    spectrum : Spectrum

    Attributes
    ----------
    spectrum : Spectrum
    error : float
        A bound on the absolute error of one value, the rounding of its cosine included.

    Examples
    --------
    >>> SphereKernel(Spectrum("ntk", dim=2))(np.eye(2)).round(4)
    array([[1.    , 0.1592],
           [0.1592, 1.    ]])
    """

    def __init__(self, spectrum: Spectrum) -> None:
        if not isinstance(spectrum, Spectrum):
            raise ValueError(f"SphereKernel takes a Spectrum(source, dim), got {spectrum!r}")
        self.spectrum, self._form = spectrum, _form_of(spectrum)
        self.error = self._form.error
        if not isinstance(self._form, _Measured):
            steepest = float(self.slope(1.0 if self._cusped is None else CLOSE))
            self.error += (spectrum.dim / 2 + 2) * _EPS * abs(steepest)

    def __repr__(self) -> str:
        return f"SphereKernel({self.spectrum!r})"

    @property
    def name(self) -> str:
        """The name of the activation or kernel."""
        return self.spectrum.name

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """The (n, m) matrix k(X[i], Y[j]); without Y, the Gram matrix with an exact diagonal."""
        left = unit_rows(X, self.spectrum.dim, "X")
        matrix = self.between(left, left if Y is None else unit_rows(Y, self.spectrum.dim, "Y"))
        if Y is None:
            np.fill_diagonal(matrix, self.spectrum.trace)
        return matrix

    def between(self, left: Array, right: Array) -> Array:
        """The matrix of values, for rows that are known to be unit vectors."""
        if self._cusped is None:
            return overwrite_cosines(left @ right.T, self._form.value)
        return cusped_matrix(left, right, self._cusped.value, self._cusped.of_angle)

    def diag(self, X: ArrayLike) -> Array:
        """k(x, x) for each row, shape (n,)."""
        return np.full(len(unit_rows(X, self.spectrum.dim, "X")), self.spectrum.trace)

    def profile(self, cosines: ArrayLike) -> Array:
        """The kernel at the cosines, which are clipped to [-1, 1]."""
        return overwrite_cosines(np.array(cosines, dtype=float, order="C"), self._form.value)

    def slope(self, cosines: ArrayLike) -> Array:
        """The derivative in the cosine. It guides searches, and ``error`` does not cover it."""
        return overwrite_cosines(np.array(cosines, dtype=float, order="C"), self._form.slope)

    @property
    def _cusped(self) -> _ArcCosine | _Named | None:
        """The form, if it can be steep at ±1 and so needs the angles of close pairs."""
        form = self._form
        if isinstance(form, _Named) or (isinstance(form, _ArcCosine) and form.power == 0):
            return form
        return None


def on_sphere(kernel: Any, dim: int) -> SphereKernel:
    """A ``SphereKernel`` from one, from a spectrum, or from anything that has a spectrum."""
    kernel = getattr(kernel, "on_sphere", kernel)  # the extension of a power of ReLU
    if isinstance(kernel, SphereKernel):
        return kernel
    return SphereKernel(kernel if isinstance(kernel, Spectrum) else Spectrum(kernel, dim))
