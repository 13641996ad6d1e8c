"""The values of a dot-product kernel on the sphere, each with a bound on its error."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rfdual.kernels.angles import CLOSE, cusped_matrix, overwrite_cosines
from rfdual.kernels.rows import require_matrix_memory
from rfdual.norms import MACHINE_EPS, Array
from rfdual.sphere.forms import ArcCosine, Measured, Named, Series, Table, form_of
from rfdual.sphere.spectrum import Spectrum

_ArcCosine, _Series, _Table = ArcCosine, Series, Table  # as pickles of version 0.1.0 name them


def unit_rows(points: ArrayLike, dim: int, name: str = "points") -> Array:
    """``points`` as an (n, dim) array; rows that are not on the unit sphere are refused."""
    rows = np.asarray(points, dtype=float)
    if rows.ndim != 2 or rows.shape[1] != dim:
        raise ValueError(f"{name} must have shape (n, {dim}), got {rows.shape}")
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    off = np.flatnonzero(~(np.abs(norms - 1) <= 1e-5))
    if off.size:
        raise ValueError(
            f"{name} must lie on the unit sphere, but row {off[0]} has norm {norms[off[0]]:.6g}"
        )
    return rows


class SphereKernel:
    """The kernel of a spectrum, callable like scikit-learn's kernels on rows of unit norm.

    Parameters
    ----------
    spectrum : Spectrum

    Attributes
    ----------
    spectrum : Spectrum
    error : float
        A bound on the absolute error of one value, the rounding of its cosine included.

    Examples
    --------
    >>> SphereKernel(Spectrum("ntk", dim=2))(np.eye(2)).round(4)
    array([[1.    , 0.1592],
           [0.1592, 1.    ]])
    """

    def __init__(self, spectrum: Spectrum) -> None:
        if not isinstance(spectrum, Spectrum):
            raise ValueError(f"SphereKernel takes a Spectrum(source, dim), got {spectrum!r}")
        self.spectrum, self._form = spectrum, form_of(spectrum)
        self.error = self._form.error
        if not isinstance(self._form, Measured):
            steepest = float(self.slope(1.0 if self._cusped is None else CLOSE))
            self.error += (spectrum.dim / 2 + 2) * MACHINE_EPS * abs(steepest)

    def __repr__(self) -> str:
        return f"SphereKernel({self.spectrum!r})"

    @property
    def name(self) -> str:
        """The name of the activation or kernel."""
        return self.spectrum.name

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        """The (n, m) matrix k(X[i], Y[j]); without Y, the Gram matrix with an exact diagonal."""
        left = unit_rows(X, self.spectrum.dim, "X")
        right = left if Y is None else unit_rows(Y, self.spectrum.dim, "Y")
        require_matrix_memory(left, right, copies=1 if self._cusped is None else 2)
        matrix = self.between(left, right)
        if Y is None:
            np.fill_diagonal(matrix, self.spectrum.trace)
        return matrix

    def between(self, left: Array, right: Array) -> Array:
        """The matrix of values, for rows that are known to be unit vectors."""
        if self._cusped is None:
            return overwrite_cosines(left @ right.T, self._form.value)
        return cusped_matrix(left, right, self._cusped.value, self._cusped.of_angle)

    def diag(self, X: ArrayLike) -> Array:
        """k(x, x) for each row, shape (n,)."""
        return np.full(len(unit_rows(X, self.spectrum.dim, "X")), self.spectrum.trace)

    def profile(self, cosines: ArrayLike) -> Array:
        """The kernel at the cosines, which are clipped to [-1, 1]."""
        return overwrite_cosines(np.array(cosines, dtype=float, order="C"), self._form.value)

    def slope(self, cosines: ArrayLike) -> Array:
        """The derivative in the cosine. It guides searches, and ``error`` does not cover it."""
        return overwrite_cosines(np.array(cosines, dtype=float, order="C"), self._form.slope)

    @property
    def _cusped(self) -> ArcCosine | Named | None:
        """The form, if it can be steep at ±1 and so needs the angles of close pairs."""
        form = self._form
        if isinstance(form, Named) or (isinstance(form, ArcCosine) and form.power == 0):
            return form
        return None


def on_sphere(kernel: Any, dim: int) -> SphereKernel:
    """A ``SphereKernel`` from one, from a spectrum, or from anything that has a spectrum."""
    kernel = getattr(kernel, "on_sphere", kernel)  # the extension of a power of ReLU
    if isinstance(kernel, SphereKernel):
        return kernel
    return SphereKernel(kernel if isinstance(kernel, Spectrum) else Spectrum(kernel, dim))
