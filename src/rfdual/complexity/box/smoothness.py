"""How far k(x, .) strays in the RKHS from its interpolant between the corners of a cell.

The bound comes from a stationary kernel's frequencies, not from its values, whose differences
cancel on short sides; docs/methods/domains.md has the proof.
"""

import math
from typing import Any

import numpy as np
from scipy.special import gammainc

from rfdual.kernels.scikit import scikit_kind
from rfdual.kernels.stationary import StationaryKernel
from rfdual.norms import Array

_SUPPORTED = (
    "a box needs a stationary kernel whose smoothness is known: the named kernels laplace, "
    "gaussian and matern, or scikit-learn's RBF, Matern, RationalQuadratic, ExpSineSquared (in "
    "one dimension) and ConstantKernel, with their sums and products. Any other kernel can be "
    "used on a pool of points"
)
_LEVELS = 2048
_SAFETY = 1 + 1e-6  # covers the rounding of sums of positive terms, and of the tail probabilities


def interpolation_error(kernel: Any, sides: Array) -> float:
    """A bound on that RKHS distance anywhere in a cell with these sides; it grows with each."""
    return _SAFETY * math.sqrt(_squared_error(kernel, sides)[1])


def _squared_error(kernel: Any, sides: Array) -> tuple[float, float]:
    """k(x, x), and the square of the bound."""
    if isinstance(kernel, StationaryKernel):
        return 1.0, _matern(kernel.nu, _gaussian(sides, kernel.scale))
    match scikit_kind(kernel):
        case "RBF" | "Matern":
            order = getattr(kernel, "nu", math.inf)
            return 1.0, _matern(order, _gaussian(sides, kernel.length_scale))
        case "RationalQuadratic":
            return 1.0, min((1 + 1 / kernel.alpha) * _gaussian(sides, kernel.length_scale), 4.0)
        case "ExpSineSquared" if len(sides) == 1:
            sharpness = kernel.length_scale**-2.0
            unit = _gaussian(sides, kernel.periodicity / (2 * math.pi))
            return 1.0, min((sharpness**2 + sharpness / 3) * unit, 4.0)
        case "ConstantKernel" if kernel.constant_value >= 0:
            return kernel.constant_value, 0.0
        case "Sum":
            (one, first), (other, second) = _parts(kernel, sides)
            return one + other, first + second
        case "Product":  # frequencies add, so the sum is at most twice the larger
            constant = "ConstantKernel" in map(scikit_kind, (kernel.k1, kernel.k2))
            (one, first), (other, second) = _parts(kernel, sides if constant else 2 * sides)
            return one * other, other * first + one * second
    raise ValueError(f"{_SUPPORTED}; got {getattr(kernel, 'name', None) or repr(kernel)}")


def _parts(kernel: Any, sides: Array) -> list[tuple[float, float]]:
    return [_squared_error(part, sides) for part in (kernel.k1, kernel.k2)]


def _gaussian(sides: Array, scale: Any) -> float:
    """E (sum_j (w_j h_j)^2 / 8)^2 for standard normal frequencies w, with h in scales."""
    scales = np.abs(np.ravel(scale))
    if len(scales) not in (1, len(sides)):
        raise ValueError(f"the kernel has {len(scales)} scales, and the box {len(sides)} sides")
    squares = np.clip(sides / scales, 1e-60, 1e30) ** 2
    return float(squares.sum() ** 2 + 2 * squares @ squares) / 64


def _matern(order: float, gaussian: float) -> float:
    """An upper sum for E min(gaussian / V^2, 4), where V is Gamma with mean 1 and that shape."""
    if order == math.inf:
        return min(gaussian, 4.0)
    levels = np.geomspace(min(gaussian, 1) / 64, 4.0, _LEVELS)
    beyond = gammainc(order, order * np.sqrt(gaussian / levels[:-1]))
    return float(levels[0] + np.diff(levels) @ beyond)
