"""The Matérn family, with the Laplace and Gaussian kernels as its two ends."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rfdual.kernels.angles import overwrite
from rfdual.kernels.rows import as_rows, require_matrix_memory
from rfdual.norms import MACHINE_EPS, Array

_BESSEL = 512  # roundings: several times the largest error seen in scipy's Bessel function


@dataclass(frozen=True)
class StationaryKernel:
    """A function of r = ‖(x - y)/scale‖ that is 1 at r = 0; ``named_kernel`` builds it.

    ``nu`` is 1/2 for the Laplace kernel and infinite for the Gaussian.
    """

    family: str
    nu: float
    scale: float | tuple[float, ...]

    @property
    def name(self) -> str:
        order = f"nu={self.nu:g}, " if self.family == "matern" else ""
        scales = ":".join(f"{scale:g}" for scale in np.atleast_1d(self.scale))
        return f"{self.family}({order}scale={scales})"

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """The (n, m) matrix k(X[i], Y[j]); without Y, the Gram matrix."""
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
        """k(x, x) for each row, shape (n,)."""
        return np.ones(len(as_rows(X)[0]))

    def scales(self, dim: int) -> Array:
        """The scale of each coordinate, shape (dim,)."""
        if isinstance(self.scale, tuple) and len(self.scale) != dim:
            raise ValueError(
                f"{self.name} has {len(self.scale)} scales, but the points have {dim} coordinates"
            )
        return np.full(dim, self.scale)

    def relative_error(self, dim: int) -> float:
        """A bound on the error of one value, relative to √(k(x, x) k(y, y))."""
        lost = 12.0 + dim  # r |k′(r)| < 1, so a relative error in r is not magnified
        if math.isfinite(self.nu):
            lost += 4 * self.nu + (0 if self.nu % 1 == 0.5 else _BESSEL)
        return lost * MACHINE_EPS

    def of_distance(self, r: ArrayLike) -> Array:
        """The kernel at distances that are measured in scales."""
        r = np.asarray(r, dtype=float)
        if math.isinf(self.nu):
            return np.exp(-0.5 * r * r)
        return _matern(self.nu, np.clip(math.sqrt(2 * self.nu) * r, 0.0, 1e3))

    def of_angle(self, angles: Array) -> Array:
        """The kernel between unit vectors at these angles."""
        return self.of_distance(2 / np.asarray(self.scale) * np.sin(angles / 2))

    def profile(self, cosines: Array) -> Array:
        """The kernel between unit vectors with these cosines."""
        return self.of_distance(np.sqrt(2 - 2 * cosines) / np.asarray(self.scale))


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
