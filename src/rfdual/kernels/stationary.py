"""The Matérn family, with the Laplace and Gaussian kernels as its two limits."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rfdual.expansions.harmonics import Levels
from rfdual.expansions.matern_masses import matern_levels
from rfdual.kernels.angles import overwrite
from rfdual.kernels.base import Balls, NamedKernel
from rfdual.kernels.parameters import check_spectrum_scale
from rfdual.kernels.rows import as_rows, require_matrix_memory
from rfdual.norms import MACHINE_EPS, Array

BESSEL_ROUNDINGS = 512  # several times the largest error seen in scipy's Bessel function
_LEVELS = 2048  # steps of the upper Riemann sum in ``interpolation_variance``


@dataclass(frozen=True)
class StationaryKernel(NamedKernel):
    """A function of r = ‖(x - y)/scale‖ that is 1 at r = 0; ``named_kernel`` builds it.

    ``nu`` is 1/2 for the Laplace kernel and infinite for the Gaussian.
    """

    family: str
    nu: float
    scale: float | tuple[float, ...]
    original: Any = field(default=None, compare=False, repr=False)

    @property
    def name(self) -> str:
        order = f"nu={self.nu:g}, " if self.family == "matern" else ""
        scales = ":".join(f"{scale:g}" for scale in np.atleast_1d(self.scale))
        return f"{self.family}({order}scale={scales})"

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        from scipy.spatial.distance import cdist  # slow to import, and unused on the sphere

        left, right = as_rows(X, Y)
        require_matrix_memory(left, right, copies=1)
        # Inputs are subtracted before they are scaled, so a large offset costs no digits.
        if isinstance(self.scale, tuple):
            return overwrite(
                cdist(left, right, w=self.scales(left.shape[1]) ** -2), self.of_distance
            )
        return overwrite(cdist(left, right), lambda block: self.of_distance(block / self.scale))

    def diag(self, X: ArrayLike) -> Array:
        return np.ones(len(as_rows(X)[0]))

    def scales(self, dim: int) -> Array:
        """The scale of each coordinate, shape (dim,)."""
        if isinstance(self.scale, tuple) and len(self.scale) != dim:
            raise ValueError(
                f"{self.name} has {len(self.scale)} scales, but the points have {dim} coordinates"
            )
        return np.full(dim, self.scale)

    def relative_error(self, dim: int) -> float:
        roundings = 12.0 + dim  # r |k′(r)| < 1, so a relative error in r is not magnified
        if math.isfinite(self.nu):
            roundings += 4 * self.nu + (0 if self.nu % 1 == 0.5 else BESSEL_ROUNDINGS)
        return roundings * MACHINE_EPS

    def of_distance(self, r: ArrayLike) -> Array:
        """The kernel at distances that are measured in scales."""
        r = np.asarray(r, dtype=float)
        if math.isinf(self.nu):
            return np.exp(-0.5 * r * r)
        return _matern(self.nu, np.clip(math.sqrt(2 * self.nu) * r, 0.0, 1e3))

    def of_angle(self, angles: Array) -> Array:
        return self.of_distance(2 / np.asarray(self.scale) * np.sin(angles / 2))

    def profile(self, cosines: Array) -> Array:
        return self.of_distance(np.sqrt(2 - 2 * cosines) / np.asarray(self.scale))

    def _levels(self, dim: int) -> Levels:
        scale = float(self.scales(dim)[0])
        check_spectrum_scale(scale)
        return matern_levels(self.name, self.nu, scale, dim)

    def spectrum_source(self) -> "StationaryKernel":
        scales = set(np.atleast_1d(self.scale).tolist())
        if len(scales) > 1:
            raise ValueError(
                f"{self.name} has no spectrum on the sphere, which needs one scale for all "
                "coordinates. Take the worst case over a box or a pool of points instead"
            )
        kernel = StationaryKernel(self.family, self.nu, 1.0)
        return kernel.set_params(**self.get_params() | {"scale": scales.pop()})

    def interpolation_variance(self, sides: Array) -> float:
        gaussian = gaussian_interpolation_variance(sides / self.scales(len(sides)))
        if math.isinf(self.nu):
            return min(gaussian, 4.0)
        # An upper sum for E min(gaussian / V², 4), where V is Gamma with mean 1 and shape nu.
        levels = np.geomspace(min(gaussian, 1) / 64, 4.0, _LEVELS)
        beyond = special.gammainc(self.nu, self.nu * np.sqrt(gaussian / levels[:-1]))
        return float(levels[0] + np.diff(levels) @ beyond)

    @property
    def has_precise_values(self) -> bool:
        return math.isinf(self.nu) or self.nu % 1 == 0.5  # Bessel functions would be too slow

    def precise_values(self, left: Balls, right: Balls) -> Balls:
        squares: Any = 0
        for axis, scale in enumerate(self.scales(left.shape[1]).tolist()):
            steps = left[:, axis, None] / scale - right[:, axis] / scale
            squares = squares + steps * steps
        if math.isinf(self.nu):
            return np.exp(squares / -2)
        root = np.frompyfunc(lambda square: (2 * self.nu * square).nonnegative_part().sqrt(), 1, 1)
        return _matern(self.nu, root(squares))


def gaussian_interpolation_variance(sides: Array) -> float:
    """E (Σ_j (w_j h_j)²/8)² for standard normal frequencies w, with the sides h in scales."""
    squares = np.clip(np.abs(sides), 1e-60, 1e30) ** 2
    return float(squares.sum() ** 2 + 2 * squares @ squares) / 64


def _matern(nu: float, x: Array) -> Array:
    """2 (x/2)^ν K_ν(x)/Γ(ν). It is built up from low orders, since K_ν itself overflows."""
    order = nu % 1 or 1.0
    if order == 0.5:
        lower = np.exp(-x)
        upper = lower if nu < 1 else (1 + x) * lower
    else:
        lower = _bessel_form(order, x)
        upper = lower if nu <= 1 else _bessel_form(order + 1, x)
    for reached in order + np.arange(1, round(nu - order)):
        lower, upper = upper, upper + x * x / (4 * reached * (reached - 1)) * lower
    return upper


def _bessel_form(order: float, x: Array) -> Array:
    safe = np.maximum(x, 1e-150)
    values = 2 / math.gamma(order) * (safe / 2) ** order * special.kv(order, safe)
    return np.where(x == 0, 1.0, np.minimum(values, 1.0))
