"""The rounding of a kernel that does not state it: from its parameters, and from its values.

docs/methods/complexity.md lists what each way can see.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rfdual.norms import Array

_CLOSED_FORMS = (0.5, 1.5, 2.5, math.inf)  # Matern orders that need no Bessel function
_BESSEL = 512  # with 8 per unit of the order: several times the largest error seen
_PROBES = 48
_UNSEEN = 8  # the largest error anywhere, in units of the largest jitter among the probes


def seen_error(values: Callable[[Array, Array], Array], points: Array) -> float:
    """An error, relative to sqrt(k(x, x) k(y, y)), that covers the jitter of a kernel's values.

    Over a few units in the last place a kernel is a straight line, so second differences there
    are rounding. Each probe is paired with itself too, where an arccosine loses the most.
    """
    probes = points[np.linspace(0, len(points) - 1, _PROBES).round().astype(int)]
    jumps = np.random.default_rng(0).integers(-8, 9, probes.shape)
    steps = np.where(probes == 0, 0.0, jumps * np.spacing(probes))
    with np.errstate(all="ignore"):  # a value that is not finite tells nothing here
        roots = np.sqrt(np.diag(values(probes, probes)))
        moved = np.array([values(probes + times * steps, probes) for times in (1, 2, 3)])
        jitter = np.abs(np.diff(moved, 2, axis=0)) / np.outer(roots, roots)
    return _UNSEEN * float(jitter.max(initial=0.0, where=np.isfinite(jitter)))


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
    if params.get("metric") == "rbf":  # squared distances come from inner products
        return lost + (dim + 2) * (1 + 8 * params["gamma"] * _reach(points, 1.0) ** 2)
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
