"""scikit-learn's kernels in this package's terms, recognised without importing scikit-learn."""

import math
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from rfdual.kernels.families import NamedKernel, named_kernel
from rfdual.kernels.profiles import Profile
from rfdual.norms import Array

_MODULE = "sklearn.gaussian_process.kernels"
_PARTS = {"Sum": ("k1", "k2"), "Product": ("k1", "k2"), "Exponentiation": ("kernel",)}
_ISOTROPIC = (
    "RBF",
    "Matern",
    "RationalQuadratic",
    "ExpSineSquared",
    "DotProduct",
    "ConstantKernel",
)


def scikit_kind(kernel: Any) -> str | None:
    """The class name of one of scikit-learn's own kernels, and None for anything else."""
    return type(kernel).__name__ if type(kernel).__module__ == _MODULE else None


def as_named(kernel: Any) -> NamedKernel | None:
    """The named kernel that equals a bare ``RBF`` or ``Matern``, and None for anything else."""
    if scikit_kind(kernel) not in ("RBF", "Matern"):
        return None
    nu = getattr(kernel, "nu", math.inf)
    if math.isinf(nu):
        return named_kernel("gaussian", scale=kernel.length_scale)
    return named_kernel("matern", scale=kernel.length_scale, nu=nu)


def as_profile(kernel: Any) -> Profile | None:
    """A kernel that no rotation changes as a function of the cosine, and None for any other."""
    if not _is_isotropic(kernel):
        return None
    return Profile(repr(kernel), partial(_on_circle, deepcopy(kernel)))


def _is_isotropic(kernel: Any) -> bool:
    kind = scikit_kind(kernel)
    if kind in _PARTS:
        return all(_is_isotropic(getattr(kernel, part)) for part in _PARTS[kind])
    return kind in _ISOTROPIC and np.size(getattr(kernel, "length_scale", 1.0)) == 1


def _on_circle(kernel: Any, cosines: Array) -> Array:
    flat = cosines.ravel()
    points = np.column_stack([flat, np.sqrt((1 - flat) * (1 + flat))])
    return kernel(points, np.array([[1.0, 0.0]])).reshape(cosines.shape)
