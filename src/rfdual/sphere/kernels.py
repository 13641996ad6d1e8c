"""The kernel of a spectrum, on the unit sphere or, for the powers of ReLU, anywhere."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rfdual.arrays import match_columns
from rfdual.kernels.angles import CLOSE, matrix_from_angles, overwrite_cosines
from rfdual.kernels.base import Balls, Kernel
from rfdual.kernels.closed_forms import ArcCosine
from rfdual.kernels.rows import as_points, as_rows, directions, require_matrix_memory
from rfdual.norms import MACHINE_EPS, Array
from rfdual.sphere.forms import Series, Table, series_or_table
from rfdual.sphere.spectrum import Spectrum
from rfdual.sphere.unit_vectors import unit_balls, unit_rows

_ArcCosine, _Series, _Table = ArcCosine, Series, Table  # as pickles of version 0.1.0 name them


class SphereKernel(Kernel):
    """The kernel of a spectrum, callable like scikit-learn's kernels on rows of unit norm.

    Parameters
    ----------
    spectrum : Spectrum
        The eigenvalues and the dimension.

    Attributes
    ----------
    spectrum : Spectrum
        As given.
    error : float
        A bound on the absolute error of one value, the rounding of its cosine included.

    Examples
    --------
    >>> import numpy as np
    >>> from rfdual import Spectrum, SphereKernel
    >>> SphereKernel(Spectrum("ntk", dim=2))(np.eye(2)).round(4)
    array([[1.    , 0.1592],
           [0.1592, 1.    ]])
    """

    sphere_only = True

    def __init__(self, spectrum: Spectrum) -> None:
        if not isinstance(spectrum, Spectrum):
            raise ValueError(f"SphereKernel takes a Spectrum(source, dim), got {spectrum!r}")
        closed_form = spectrum.source._closed_form(spectrum.dim, spectrum.trace)
        self.spectrum, self._form = spectrum, closed_form or series_or_table(spectrum)
        self.error = self._form.error
        if not self._form.covers_cosine:
            steepest = float(self.slope(CLOSE if self._form.has_cusp else 1.0))
            self.error += (spectrum.dim / 2 + 2) * MACHINE_EPS * abs(steepest)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.spectrum!r})"

    @property
    def name(self) -> str:
        return self.spectrum.name

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """The (n, m) matrix k(X[i], Y[j]); without Y, the Gram matrix with an exact diagonal."""
        left = unit_rows(X, self.spectrum.dim, "X")
        right = left if Y is None else unit_rows(match_columns(Y, X, "Y"), self.spectrum.dim, "Y")
        require_matrix_memory(left, right, copies=2 if self._form.has_cusp else 1)
        matrix = self.between(left, right)
        if Y is None:
            np.fill_diagonal(matrix, self.spectrum.trace)
        return matrix

    def between(self, left: Array, right: Array) -> Array:
        """The matrix of values, for rows that are known to be unit vectors."""
        if self._form.has_cusp:
            return matrix_from_angles(left, right, self._form.value, self._form.of_angle)
        return overwrite_cosines(left @ right.T, self._form.value)

    def diag(self, X: ArrayLike) -> Array:
        return np.full(len(unit_rows(X, self.spectrum.dim, "X")), self.spectrum.trace)

    def profile(self, cosines: ArrayLike) -> Array:
        """The kernel at the cosines, which are clipped to [-1, 1]."""
        return overwrite_cosines(np.array(cosines, dtype=float, order="C"), self._form.value)

    def slope(self, cosines: ArrayLike) -> Array:
        """The derivative of ``profile`` at the cosines. ``error`` does not bound its error."""
        return overwrite_cosines(np.array(cosines, dtype=float, order="C"), self._form.slope)

    def _default_error(self, points: Array, queries: Array) -> float:
        return self.error / self.spectrum.trace

    def inputs(self, values: ArrayLike, name: str, dim: int | None = None) -> Array:
        """Check that the rows have length 1 to within 1e-5, and rescale them to length 1."""
        points = unit_rows(as_points(values, name, self.spectrum.dim), self.spectrum.dim, name)
        lengths = np.linalg.norm(points, axis=1, keepdims=True)
        return np.where(np.abs(lengths - 1) <= 2 * MACHINE_EPS, points, points / lengths)

    def spectrum_source(self) -> Any:
        return self.spectrum.source

    @property
    def has_precise_values(self) -> bool:
        return getattr(self.spectrum.source, "has_precise_values", False)

    def precise_values(self, left: Balls, right: Balls) -> Balls:
        return self.spectrum_source().precise_values(unit_balls(left), unit_balls(right))


class HomogeneousKernel(SphereKernel):
    """The kernel of max(0, t)^α anywhere: ‖x‖^α ‖y‖^α times that of the directions."""

    sphere_only = False
    homogeneous = True

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        (left, left_lengths), (right, right_lengths) = map(directions, as_rows(X, Y))
        matrix = super().__call__(left, None if Y is None else right)
        matrix *= self._factors(left_lengths)[:, None]
        matrix *= self._factors(right_lengths)
        return matrix

    def diag(self, X: ArrayLike) -> Array:
        return self.spectrum.trace * self._factors(np.linalg.norm(as_rows(X)[0], axis=1)) ** 2

    def _factors(self, lengths: Array) -> Array:
        return np.where(lengths == 0, 0.0, lengths**self._power)

    @property
    def _power(self) -> int:
        return self.spectrum.method.power or 0

    def _default_error(self, points: Array, queries: Array) -> float:
        lengths = (self._power + 1) * (self.spectrum.dim + 4) * MACHINE_EPS
        return 3 * self.error / self.spectrum.trace + lengths

    def inputs(self, values: ArrayLike, name: str, dim: int | None = None) -> Array:
        return as_points(values, name, self.spectrum.dim)
