"""Zonal targets f(x) = E_v[h(v·e) σ(v·x)], whose norms and errors need no sampling.

With h_k = E[h P_k], the target is Σ N_k h_k η_k P_k(x·e). The pole e is the first axis.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rfdual.claims.theorem_19 import singular_density as singular
from rfdual.norms import Array, weighted_norm
from rfdual.sphere.activations import is_built_in
from rfdual.sphere.harmonics import legendre_series, multiplicity_ratios
from rfdual.sphere.kernels import SphereKernel, unit_rows
from rfdual.sphere.spectrum import OutOfReachError, Spectrum

_MAX_DEGREE = 2**14
_ROWS = 512  # rows of the neurons' Gram matrix held at once


class ZonalTarget(ABC):
    """What follows from the coefficients of a zonal density; call it on (n, dim) points."""

    def __init__(self, spectrum: Spectrum) -> None:
        self.spectrum = spectrum

    @abstractmethod
    def coefficients(self, max_degree: int) -> Array:
        """h_k = E[h P_k] for k = 0 … max_degree."""

    @abstractmethod
    def density(self, cosines: ArrayLike) -> Array:
        """h at the cosines between weights and the pole."""

    @abstractmethod
    def density_norm(self, p: float) -> float:
        """‖h‖_Lᵖ, which bounds the target's F_p norm from above."""

    @abstractmethod
    def profile(self, cosines: ArrayLike) -> Array:
        """f at the cosines between inputs and the pole."""

    @property
    @abstractmethod
    def rkhs_norm(self) -> float:
        """‖f‖_H, which is infinite outside the RKHS."""

    @abstractmethod
    def _series_degree(self) -> int:
        """The degree at which Σ h_k N_k t_k P_k may be cut."""

    def __call__(self, X: ArrayLike) -> Array:
        return self.profile(unit_rows(X, self.spectrum.dim, "X")[:, 0])

    def partial_rkhs_norms(self, max_degree: int) -> Array:
        """The RKHS norms of the parts of f up to degree 0 … max_degree."""
        log_counts = np.cumsum(np.log(multiplicity_ratios(self.spectrum.dim, max_degree)))
        with np.errstate(divide="ignore", over="ignore"):
            terms = np.exp(log_counts + 2 * np.log(np.abs(self.coefficients(max_degree))))
        return np.sqrt(np.cumsum(np.where(self.spectrum.amplitudes(max_degree) != 0, terms, 0.0)))

    @cached_property
    def _neuron_series(self) -> Array:
        degree = self._series_degree()
        return self.coefficients(degree) * self.spectrum.masses(degree)

    @cached_property
    def l2_norm(self) -> float:
        """‖f‖_L²."""
        return math.sqrt(self._neuron_series @ self.coefficients(len(self._neuron_series) - 1))

    def neuron_products(self, weights: ArrayLike) -> Array:
        """E_x[f(x) σ(w·x)] for each row w of the (m, dim) weights."""
        cosines = unit_rows(weights, self.spectrum.dim, "weights")[:, 0].clip(-1, 1)
        return legendre_series(self._neuron_series, self.spectrum.dim, cosines)

    def l2_error(self, weights: ArrayLike, coefficients: ArrayLike) -> Array:
        """‖f - Σ_j c_j σ(w_j·x)‖_L² for weights (m, dim) and coefficients (m,) or (fits, m).

        There is no factor 1/m. The square is a difference of three terms, so an error below
        about 1e-7 ‖c‖₁ √κ(1) is rounding.
        """
        rows, c = unit_rows(weights, self.spectrum.dim, "weights"), np.asarray(coefficients, float)
        if c.ndim not in (1, 2) or c.shape[-1] != len(rows):
            raise ValueError(f"{len(rows)} weights need as many coefficients, got shape {c.shape}")
        kernel = SphereKernel(self.spectrum)
        square = self.l2_norm**2 - 2 * c @ self.neuron_products(rows)
        for start in range(0, len(rows), _ROWS):
            block = slice(start, start + _ROWS)
            square += ((c @ kernel(rows, rows[block])) * c[..., block]).sum(axis=-1)
        return np.sqrt(np.maximum(square, 0.0))


class PolynomialTarget(ZonalTarget):
    """The density Σ amplitudes[k] √N_k P_k, whose L² norm is that of the amplitudes."""

    def __init__(self, spectrum: Spectrum, amplitudes: ArrayLike) -> None:
        super().__init__(spectrum)
        self.amplitudes = np.array(amplitudes, dtype=float)
        if self.amplitudes.ndim != 1 or not self.amplitudes.size:
            raise ValueError(f"amplitudes must be a vector, got shape {self.amplitudes.shape}")
        if not np.isfinite(self.amplitudes).all():
            raise ValueError("amplitudes must be finite")
        self._degree = len(self.amplitudes) - 1
        self._roots = np.cumprod(np.sqrt(multiplicity_ratios(spectrum.dim, self._degree)))

    def coefficients(self, max_degree: int) -> Array:
        return np.append(self.amplitudes / self._roots, np.zeros(max_degree))[: max_degree + 1]

    def density(self, cosines: ArrayLike) -> Array:
        return legendre_series(self.amplitudes * self._roots, self.spectrum.dim, cosines)

    def density_norm(self, p: float) -> float:
        """‖h‖_Lᵖ by the trapezoidal rule in the angle, to about 1e-8."""
        angles = np.linspace(0, math.pi, 2**16 + 1)
        values = self.density(np.cos(angles))
        if math.isinf(_exponent(p)):
            return float(np.abs(values).max())
        weights = np.sin(angles) ** (self.spectrum.dim - 2)
        weights[[0, -1]] /= 2
        # With the weight folded in first, the huge values near the poles cannot swamp the rest.
        return weighted_norm(values * (weights / weights.mean()) ** (1 / p), p)

    def profile(self, cosines: ArrayLike) -> Array:
        series = self.amplitudes * self.spectrum.amplitudes(self._degree)
        return legendre_series(series, self.spectrum.dim, np.clip(cosines, -1, 1))

    @property
    def rkhs_norm(self) -> float:
        return float(self.partial_rkhs_norms(self._degree)[-1])

    def _series_degree(self) -> int:
        return self._degree


def cap_target(spectrum: Spectrum, degree: int) -> PolynomialTarget:
    """The density proportional to (1 + t)^degree, of mean 1: a cap of width about degree^(-1/2)."""
    # It mirrors the singular density of a negative order.
    coefficients = np.abs(singular.singular_coefficients(-degree, spectrum.dim, degree))
    roots = np.cumprod(np.sqrt(multiplicity_ratios(spectrum.dim, degree)))
    return PolynomialTarget(spectrum, coefficients * roots)


class SingularTarget(ZonalTarget):
    """The density proportional to (1 - t)^(-γ), scaled to norm 1 in Lᵖ.

    It needs pγ < (d - 1)/2. With 2γ >= (d - 1)/2 the target lies in F_p and outside the RKHS.
    ``mean`` is E h. Values are right to about 1e-10 · mean · max|σ|.
    """

    def __init__(self, spectrum: Spectrum, order: float, p: float = 1.0) -> None:
        super().__init__(spectrum)
        half = (spectrum.dim - 1) / 2
        if not 0 < _exponent(p) * order < half:
            raise ValueError(
                f"(1 - t)^(-order) needs 0 < p * order < (dim - 1)/2 = {half:g} to be a singular "
                f"density in L^p, got p = {p:g} and order = {order:g}"
            )
        self.order = float(order)
        self._log_scale = -singular.log_moment(p * order, spectrum.dim) / p
        self.mean = self.density_norm(1)

    def coefficients(self, max_degree: int) -> Array:
        return self.mean * singular.singular_coefficients(self.order, self.spectrum.dim, max_degree)

    def density(self, cosines: ArrayLike) -> Array:
        with np.errstate(divide="ignore", over="ignore"):
            return np.exp(self._log_scale - self.order * np.log1p(-np.clip(cosines, -1, 1)))

    def density_norm(self, p: float) -> float:
        log_moment = singular.log_moment(_exponent(p) * self.order, self.spectrum.dim)
        return math.inf if math.isinf(log_moment) else math.exp(self._log_scale + log_moment / p)

    def profile(self, cosines: ArrayLike) -> Array:
        return self.mean * self._table(np.arccos(np.clip(np.asarray(cosines, float), -1, 1)))

    @cached_property
    def _table(self) -> singular.AngleTable:
        activation, dim = self.spectrum.activation, self.spectrum.dim
        size = float(np.abs(activation(np.linspace(-1, 1, 101))).max())
        return singular.AngleTable(
            lambda angle: singular.singular_mean(activation, dim, self.order, angle),
            activation.kink_angles,
            1e-11 * size,
        )

    @property
    def rkhs_norm(self) -> float:
        """The root of Σ N_k h_k² over the levels with t_k > 0; its terms grow like k^(4γ - d).

        From some degree on, every built-in activation keeps exactly the even or the odd levels.
        The two sums follow from E[h(t)²] and E[h(t) h(-t)].
        """
        spectrum = self.spectrum
        if not is_built_in(spectrum.activation):
            raise OutOfReachError(
                f"doubles cannot tell which eigenvalues of {spectrum.activation.name!r} are 0, and "
                "the RKHS norm depends on it; partial_rkhs_norms and density_norm(2) enclose it"
            )
        whole = self.density_norm(2) ** 2
        if math.isinf(whole):
            return math.inf
        mirrored = math.exp(
            2 * self._log_scale + singular.log_even_moment(self.order, spectrum.dim)
        )
        kept = spectrum.amplitudes(7) != 0
        in_parity = np.resize(kept[-2:], 8)
        counts = np.cumprod(multiplicity_ratios(spectrum.dim, 7))
        exceptions = (kept.astype(float) - in_parity) @ (counts * self.coefficients(7) ** 2)
        return math.sqrt((whole + (mirrored if kept[6] else -mirrored)) / 2 + exceptions)

    def truncation_error(self) -> float:
        """A bound on what cutting the series leaves out of one of ``neuron_products``."""
        degree = len(self._neuron_series) - 1
        return float(self.coefficients(degree)[-1]) * self.spectrum.mass_beyond(degree)

    def _series_degree(self) -> int:
        limit = self.spectrum.degree_for(0.0, _MAX_DEGREE)
        # h_k decreases, so the terms after degree k add up to at most h_k · mass_beyond(k).
        decay, degree = self.coefficients(limit) / self.mean, min(16, limit)
        small = 1e-16 * self.spectrum.trace
        while degree < limit and decay[degree] * self.spectrum.mass_beyond(degree) > small:
            degree = min(2 * degree, limit)
        return degree


def _exponent(p: float) -> float:
    if not p >= 1:
        raise ValueError(f"p must be at least 1, got {p}")
    return p
