"""The kernels that have a name."""

import math

import numpy as np
from numpy.typing import ArrayLike

from rfdual.kernels.base import NamedKernel
from rfdual.kernels.networks import NetworkKernel
from rfdual.kernels.parameters import FAMILIES, PARAMETERS
from rfdual.kernels.stationary import StationaryKernel


def named_kernel(
    family: str, *, depth: int = 1, scale: ArrayLike = 1.0, nu: float = 1.5
) -> NamedKernel:
    """A neural tangent, neural Gaussian-process, Laplace, Gaussian or Matérn kernel.

    Parameters
    ----------
    family : {"ntk", "nngp", "laplace", "gaussian", "matern"}
        ``ntk`` and ``nngp`` belong to an infinitely wide ReLU network without biases, and are
        scaled to k(x, x) = ‖x‖². The others agree with scikit-learn's ``Matern`` and ``RBF``.
    depth : int
        The number of hidden layers of ``ntk`` and ``nngp``, at most 1000.
    scale : float or (dim,) array
        The length scale of ``laplace``, ``gaussian`` and ``matern``, or one for each coordinate.
        ``Spectrum`` needs the same scale in all coordinates.
    nu : float
        The smoothness of ``matern``: from 0.1 to 100, or infinite.

    Returns
    -------
    NamedKernel
        Called as ``k(X, Y=None)`` on points anywhere. ``Spectrum(k, dim)`` gives its spectrum on
        the sphere, and a grid search can set its parameters, such as ``kernel__scale``.

    Examples
    --------
    >>> from rfdual import named_kernel
    >>> named_kernel("laplace", scale=2.0)([[0.0]], [[0.0], [2.0]]).round(4)
    array([[1.    , 0.3679]])
    >>> named_kernel("ntk", depth=3).name
    'ntk(depth=3)'
    """
    if not isinstance(family, str) or family not in FAMILIES:
        raise ValueError(f"unknown kernel {family!r}; the families are {', '.join(FAMILIES)}")
    given = {"depth": depth, "scale": scale, "nu": nu}
    parameters = {
        name: value
        for name, value in given.items()
        if name in FAMILIES[family] or not np.array_equal(value, PARAMETERS[name].default)
    }
    if "depth" in FAMILIES[family]:
        return NetworkKernel(family, 1).set_params(**parameters)
    order = 0.5 if family == "laplace" else math.inf
    return StationaryKernel(family, order, 1.0).set_params(**parameters)
