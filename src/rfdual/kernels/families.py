"""The kernels that have a name."""

import math
import numbers

import numpy as np
from numpy.typing import ArrayLike

from rfdual.kernels.networks import NetworkKernel
from rfdual.kernels.stationary import StationaryKernel

NamedKernel = NetworkKernel | StationaryKernel

FAMILIES: dict[str, tuple[str, ...]] = {
    "ntk": ("depth",),
    "nngp": ("depth",),
    "laplace": ("scale",),
    "gaussian": ("scale",),
    "matern": ("scale", "nu"),
}
"""Each family, and the parameters that it takes."""

MAX_DEPTH = 1000
LEAST_NU, MOST_NU = 0.1, 100.0
_DEFAULTS = {"depth": 1, "scale": 1.0, "nu": 1.5}


def named_kernel(
    family: str, *, depth: int = 1, scale: ArrayLike = 1.0, nu: float = 1.5
) -> NamedKernel:
    """A neural tangent, neural Gaussian-process, Laplace, Gaussian or Matérn kernel.

    Parameters
    ----------
    family : {"ntk", "nngp", "laplace", "gaussian", "matern"}
        The first two are those of a ReLU network without biases, scaled to k(x, x) = ‖x‖².
        The others are 1 at x = y, and agree with scikit-learn's ``Matern`` and ``RBF``.
    depth : int
        The number of hidden layers of ``ntk`` and ``nngp``, at most 1000.
    scale : float or (dim,) array
        The length scale of the other three. A spectrum needs a single one.
    nu : float
        The smoothness of ``matern``: from 0.1 to 100, or infinite.

    Returns
    -------
    callable
        ``k(X, Y=None)``, with ``diag(X)``, ``name`` and ``relative_error(dim)``. It takes
        points anywhere, and ``Spectrum(k, dim)`` gives its spectrum on the sphere.

    Examples
    --------
    >>> named_kernel("laplace", scale=2.0)([[0.0]], [[0.0], [2.0]]).round(4)
    array([[1.    , 0.3679]])
    >>> named_kernel("ntk", depth=3).name
    'ntk(depth=3)'
    """
    if not isinstance(family, str) or family not in FAMILIES:
        raise ValueError(f"unknown kernel {family!r}; the families are {', '.join(FAMILIES)}")
    for key, value in {"depth": depth, "scale": scale, "nu": nu}.items():
        if key not in FAMILIES[family] and not np.array_equal(value, _DEFAULTS[key]):
            raise ValueError(
                f"{key} does not apply to {family}, which takes {' and '.join(FAMILIES[family])}"
            )
    if "depth" in FAMILIES[family]:
        if isinstance(depth, bool) or depth not in range(1, MAX_DEPTH + 1):
            raise ValueError(f"depth must be a whole number from 1 to {MAX_DEPTH}, got {depth!r}")
        return NetworkKernel(family, int(depth))
    if not (isinstance(nu, numbers.Real) and (LEAST_NU <= float(nu) <= MOST_NU or nu == math.inf)):
        raise ValueError(f"nu must lie between {LEAST_NU} and {MOST_NU:g} or be inf, got {nu!r}")
    order = {"laplace": 0.5, "gaussian": math.inf}.get(family, float(nu))
    return StationaryKernel(family, order, _as_scale(scale))


def _as_scale(scale: ArrayLike) -> float | tuple[float, ...]:
    try:
        scales = np.atleast_1d(np.asarray(scale, dtype=float))
    except (TypeError, ValueError):
        scales = np.array([math.nan])
    if scales.ndim != 1 or not len(scales) or not ((scales > 1e-100) & (scales < 1e100)).all():
        raise ValueError(
            f"scale must be a positive number, or one for each coordinate, between 1e-100 and "
            f"1e100; got {scale!r}"
        )
    return float(scales[0]) if len(scales) == 1 else tuple(scales.tolist())
