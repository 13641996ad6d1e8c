"""The kernel of a power of ReLU at points of any length."""

import numpy as np
from numpy.typing import ArrayLike

from rfdual.kernels.rows import as_rows, directions
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel


class HomogeneousKernel:
    """‖x‖^α ‖y‖^α times the kernel of max(0, t)^α between the directions; 0 at the origin."""

    def __init__(self, on_sphere: SphereKernel, power: int) -> None:
        self.on_sphere, self.power, self.name = on_sphere, power, on_sphere.name

    def __repr__(self) -> str:
        return f"HomogeneousKernel({self.on_sphere!r}, {self.power})"

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """The (n, m) matrix k(X[i], Y[j]); without Y, the Gram matrix."""
        (left, left_lengths), (right, right_lengths) = map(directions, as_rows(X, Y))
        matrix = self.on_sphere(left, None if Y is None else right)
        matrix *= self._factors(left_lengths)[:, None]
        matrix *= self._factors(right_lengths)
        return matrix

    def diag(self, X: ArrayLike) -> Array:
        """k(x, x) for each row, shape (n,)."""
        units, lengths = directions(as_rows(X)[0])
        return self.on_sphere.diag(units) * self._factors(lengths) ** 2

    def relative_error(self, dim: int) -> float:
        """A bound on the error of one value, relative to √(k(x, x) k(y, y))."""
        lengths = (self.power + 1) * (dim + 4) * float(np.finfo(float).eps)
        return 3 * self.on_sphere.error / self.on_sphere.spectrum.trace + lengths

    def _factors(self, lengths: Array) -> Array:
        return np.where(lengths == 0, 0.0, lengths**self.power)
