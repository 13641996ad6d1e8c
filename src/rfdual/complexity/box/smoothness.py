"""How far k(x, .) strays in the RKHS from its linear interpolant along a side of a cell.

The bound comes from a stationary kernel's frequencies, not from its values, whose differences
cancel on short sides; docs/methods/domains.md has the proof.
"""

import math
from typing import Any

import numpy as np
from scipy.special import ndtr, stdtr

from rfdual.kernels.scikit import scikit_kind
from rfdual.kernels.stationary import StationaryKernel
from rfdual.norms import Array

_SUPPORTED = (
    "a box needs a stationary kernel whose smoothness is known: the named kernels laplace, "
    "gaussian and matern, or scikit-learn's RBF, Matern, RationalQuadratic, ExpSineSquared (in "
    "one dimension) and ConstantKernel, with their sums and products. Any other kernel can be "
    "used on a pool of points"
)
_PHASES = 2048
_SAFETY = 1 + 1e-6  # covers the rounding of sums of positive terms, and of the tail probabilities


def interpolation_errors(kernel: Any, sides: Array) -> Array:
    """For each coordinate, a bound on that RKHS distance along a side of the given length."""
    return _SAFETY * np.sqrt(_squared_errors(kernel, sides)[1])


def _squared_errors(kernel: Any, sides: Array) -> tuple[float, Array]:
    """k(x, x), and the squares of the bounds."""
    if isinstance(kernel, StationaryKernel):
        return 1.0, _matern(kernel.nu, _in_scales(sides, kernel.scale))
    match scikit_kind(kernel):
        case "RBF" | "Matern":
            order = getattr(kernel, "nu", math.inf)
            return 1.0, _matern(order, _in_scales(sides, kernel.length_scale))
        case "RationalQuadratic":
            return 1.0, _smooth(3 + 3 / kernel.alpha, _in_scales(sides, kernel.length_scale))
        case "ExpSineSquared" if len(sides) == 1:
            sharpness = kernel.length_scale**-2.0
            phases = 2 * math.pi * _in_scales(sides, kernel.periodicity)
            return 1.0, _smooth(3 * sharpness**2 + sharpness, phases)
        case "ConstantKernel" if kernel.constant_value >= 0:
            return kernel.constant_value, np.zeros(len(sides))
        case "Sum":
            (one, first), (other, second) = _parts(kernel, sides)
            return one + other, first + second
        case "Product":  # frequencies add, so the sum is at most twice the larger
            constant = "ConstantKernel" in map(scikit_kind, (kernel.k1, kernel.k2))
            (one, first), (other, second) = _parts(kernel, sides if constant else 2 * sides)
            return one * other, other * first + one * second
    raise ValueError(f"{_SUPPORTED}; got {getattr(kernel, 'name', None) or repr(kernel)}")


def _parts(kernel: Any, sides: Array) -> list[tuple[float, Array]]:
    return [_squared_errors(part, sides) for part in (kernel.k1, kernel.k2)]


def _in_scales(sides: Array, scale: Any) -> Array:
    scales = np.abs(np.ravel(scale))
    if len(scales) not in (1, len(sides)):
        raise ValueError(f"the kernel has {len(scales)} scales, and the box {len(sides)} sides")
    return np.minimum(sides / scales, 1e30)


def _smooth(fourth_moment: float, sides: Array) -> Array:
    return np.minimum(fourth_moment * sides**4 / 64, 4.0)


def _matern(order: float, sides: Array) -> Array:
    """An upper sum for E min((w h)^4 / 64, 4), where the frequency w is Student's, 2 nu degrees."""
    sides = np.maximum(sides, 1e-60)[:, None]
    phases = np.geomspace(np.minimum(sides[:, 0], 1) / 16, 4.0, _PHASES, axis=1)
    frequencies, costs = phases[:, :-1] / sides, phases**4 / 64
    beyond = 2 * (ndtr(-frequencies) if order == math.inf else stdtr(2 * order, -frequencies))
    return costs[:, 0] + np.vecdot(np.diff(costs), beyond)
