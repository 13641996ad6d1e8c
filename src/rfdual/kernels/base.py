"""The one type that every kernel has below the public functions."""

from abc import ABC, abstractmethod
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfdual.expansions.harmonics import Levels, Method
from rfdual.kernels.closed_forms import Form, Named
from rfdual.kernels.parameters import FAMILIES, check_names, check_value
from rfdual.kernels.rows import as_points
from rfdual.norms import Array

Balls = NDArray[Any]
"""An array of ``flint.arb``: intervals, to be used inside ``threads.working_precision``."""


class Kernel(ABC):
    """A positive semidefinite function k(x, y) of two points, as ``as_kernel`` returns it.

    Call it as ``kernel(X, Y)`` for the matrix of values. Every kernel has a bound on its rounding
    error. Some also have a spectrum on the sphere, a smoothness bound or high-precision values.

    Attributes
    ----------
    sphere_only : bool
        Whether it takes unit vectors only.
    homogeneous : bool
        Whether k(a x, y) is a power of a times k(x, y), for a > 0.
    original : object or None
        Your function or scikit-learn kernel, if it was made from one.
    stated_error : float or None
        The ``kernel_error`` that you gave, if any.

    Examples
    --------
    >>> from rfdual import Kernel, as_kernel
    >>> kernel = as_kernel("relu", dim=2)
    >>> isinstance(kernel, Kernel), kernel.sphere_only, kernel.diag([[3.0, 4.0]])
    (True, False, array([6.25]))
    """

    sphere_only = False
    homogeneous = False
    original: Any = None
    stated_error: float | None = None

    @property
    def name(self) -> str:
        """The kernel with its parameters, for messages."""
        return repr(self)

    @abstractmethod
    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """A new (n, m) matrix of the k(X[i], Y[j]); without Y, the Gram matrix."""

    @abstractmethod
    def diag(self, X: ArrayLike) -> Array:
        """k(x, x) for each row, shape (n,)."""

    @abstractmethod
    def _default_error(self, points: Array, queries: Array) -> float:
        """``rounding_error`` where the user states none."""

    def rounding_error(self, points: Array, queries: Array | None = None) -> float:
        """A bound on the error of k(x, y) at these inputs, relative to √(k(x, x) k(y, y))."""
        if self.stated_error is not None:
            return self.stated_error
        return self._default_error(points, points if queries is None else queries)

    def with_error(self, kernel_error: float | None) -> Self:
        """A copy whose ``rounding_error`` is ``kernel_error``; for None, the kernel itself."""
        if kernel_error is None:
            return self
        if not 0 <= kernel_error < 1:
            raise ValueError(f"kernel_error must lie in [0, 1), got {kernel_error}")
        kernel = copy(self)
        vars(kernel)["stated_error"] = float(kernel_error)
        return kernel

    def inputs(self, values: ArrayLike, name: str, dim: int | None = None) -> Array:
        """Check that ``values`` are (n, dim) points that the kernel takes; errors say ``name``."""
        return as_points(values, name, dim)

    def check_diagonal(self, points: Array) -> None:  # noqa: B027
        """Raise ValueError if ``diag`` includes a noise term that the matrix of values lacks."""

    def spectrum_source(self) -> Any:
        """The function of x·y whose eigenvalues ``Spectrum`` computes; ValueError if none."""
        raise ValueError(
            f"{self.name} has no known spectrum on the sphere. Supported are: the name of a "
            "built-in activation or kernel, named_kernel(...), Profile(name, function) for a "
            "function of the cosine, Eigenvalues(name, values), Activation(name, function), and "
            "scikit-learn's kernels with one length scale and no WhiteKernel. With any other "
            "kernel, take the worst case over a pool of points"
        )

    def interpolation_variance(self, sides: Array) -> float:
        """A bound on the squared RKHS distance from k(x, ·) to its multilinear interpolant.

        The interpolant uses the corners of any box around x with the side lengths ``sides``. The
        bound grows with each side. A kernel of unknown smoothness raises ValueError.
        """
        raise ValueError(
            "a box needs a stationary kernel whose smoothness is known: the named kernels laplace, "
            "gaussian and matern, or scikit-learn's RBF, Matern, RationalQuadratic, ExpSineSquared "
            "(in one dimension) and ConstantKernel, with their sums and products. Any other kernel "
            f"can be used on a pool of points; got {self.name}"
        )

    @property
    def has_precise_values(self) -> bool:
        """Whether ``precise_values`` works. Such a kernel has the same k(x, x) everywhere."""
        return False

    def precise_values(self, left: Balls, right: Balls) -> Balls:
        """The (n, m) values between two sets of rows, all as arrays of ``flint.arb`` intervals."""
        raise NotImplementedError(f"{self.name} has no high-precision values")


class NamedKernel(Kernel):
    """A ``Kernel`` made by ``named_kernel``, whose parameters scikit-learn can read and set.

    Attributes
    ----------
    family : {"ntk", "nngp", "laplace", "gaussian", "matern"}
        The kind of kernel.
    depth : int
        The number of hidden layers, for ``ntk`` and ``nngp`` only.
    scale : float or tuple of float
        The length scale of the other three families, or one for each coordinate.
    nu : float
        Their smoothness: 1/2 for ``laplace``, and infinite for ``gaussian``.
    method : Method
        What is known about the spectrum before it is computed.
    name, sphere_only, homogeneous, original, stated_error, has_precise_values
        As for ``Kernel``.
    """

    family: str
    method = Method(named=True)

    @abstractmethod
    def relative_error(self, dim: int) -> float:
        """A bound on the error of one value, relative to √(k(x, x) k(y, y))."""

    @abstractmethod
    def of_angle(self, angles: Array) -> Array:
        """The kernel between unit vectors at these angles."""

    @abstractmethod
    def profile(self, cosines: Array) -> Array:
        """The kernel between unit vectors with these cosines."""

    @abstractmethod
    def _levels(self, dim: int) -> Levels: ...

    def _closed_form(self, dim: int, trace: float) -> Form:
        return Named(self.profile, self.of_angle, self.relative_error(dim))

    def _default_error(self, points: Array, queries: Array) -> float:
        return self.relative_error(points.shape[1])

    def spectrum_source(self) -> "NamedKernel":
        return copy(self)  # so that ``set_params`` changes no spectrum

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters of the kernel's family, by name."""
        return {name: getattr(self, name) for name in FAMILIES[self.family]}

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters in place, as a grid search does on its copy."""
        check_names(self.family, FAMILIES[self.family], parameters)
        vars(self).update({name: _stored(name, value) for name, value in parameters.items()})
        vars(self).pop("original", None)
        return self

    def __sklearn_clone__(self) -> Self:
        return copy(self)


def _stored(name: str, value: Any) -> Any:
    """A parameter, checked and in a form that can be hashed. ``scale`` may have several values."""
    several = name == "scale" and np.ndim(value) == 1 and len(value) > 0
    numbers = np.asarray(value).tolist() if several else [np.asarray(value).tolist()]
    for number in numbers:
        check_value(name, number)
    stored = tuple(map(int if name == "depth" else float, numbers))
    return stored if len(stored) > 1 else stored[0]


def require_finite(values: Array) -> None:
    if not np.isfinite(values).all():
        raise ValueError("the kernel returned NaN or an infinity")
