"""How much the parameters of a scikit-learn kernel magnify rounding; see the methods page."""

import math
from typing import Any

import numpy as np

from rfdual.norms import Array

_CLOSED_FORMS = (0.5, 1.5, 2.5, math.inf)  # Matern orders that need no Bessel function
_BESSEL = 512  # with 8 per unit of the order: several times the largest error seen


def lost_roundings(kernel: Any, points: Array, queries: Array) -> float:
    """The roundings that a value of the kernel between points and queries loses."""
    dim = points.shape[1]
    params = kernel.get_params(deep=False) if hasattr(kernel, "get_params") else {}
    if "exponent" in params and "kernel" in params:
        base = lost_roundings(params["kernel"], points, queries)
        return max(abs(params["exponent"]), 1) * base + 1
    lost = 16.0 + dim
    if "k1" in params and "k2" in params:
        first, second = (lost_roundings(params[part], points, queries) for part in ("k1", "k2"))
        return first + second - lost + 1
    if "length_scale" not in params:
        return lost
    if "alpha" in params:  # the base 1 + r²/(2 alpha) is rounded, then raised to -alpha
        return lost + params["alpha"]
    reach = _reach(points, params["length_scale"])
    if "periodicity" in params:  # the phase is rounded before its sine is taken
        reach = max(reach, _reach(queries, params["length_scale"]))
        return lost + (16 + 2 * dim) * reach / params["periodicity"]
    if params.get("nu", math.inf) not in _CLOSED_FORMS:
        lost += _BESSEL + 8 * params["nu"]
    # Inputs are scaled, and so rounded, before they are subtracted. At a far query the slope is 0.
    return lost + reach


def _reach(inputs: Array, length_scale: Any) -> float:
    extent = np.maximum(inputs.max(axis=0), -inputs.min(axis=0))
    return float(np.linalg.norm(extent / np.ravel(length_scale)))
