"""A cheap Cholesky factor of the dual Hessian of the l_p fit, good enough to precondition."""

import numpy as np
from scipy.linalg import get_blas_funcs, get_lapack_funcs

from rfdual.norms import Array

_LEAST_SINGLE_PIVOT = 1e-4  # squared, over its diagonal entry; below it, double precision
_BLOCK = 256  # columns at a time, so that A is never copied whole


class Preconditioner:
    """Solves with ``multiplier I + A diag(curvature) A'``, as of the last ``factorise``."""

    def __init__(self, A: Array) -> None:
        self._A = A
        self._column_squares = np.einsum("ij,ij->j", A, A)
        self._factor: np.ndarray = np.empty((len(A), len(A)), np.float32, order="F")

    def factorise(self, curvature: Array, multiplier: float) -> None:
        shares = curvature * self._column_squares
        # For p near 1 most columns have no curvature to speak of.
        kept = np.flatnonzero(shares >= 0.3 * min(multiplier, 0.1 * shares.mean()))
        if self._factor.dtype == np.float32:
            diagonal = self._assemble(curvature, kept) + multiplier
            np.fill_diagonal(self._factor, diagonal)
            potrf = get_lapack_funcs("potrf", (self._factor,))
            self._factor, failed = potrf(self._factor, lower=True, clean=False, overwrite_a=True)
            if not failed and np.all(self._factor.diagonal() ** 2 > _LEAST_SINGLE_PIVOT * diagonal):
                return
            self._factor = np.empty(self._factor.shape, order="F")

        diagonal = self._assemble(curvature, kept) + multiplier + np.finfo(float).tiny
        hessian, potrf = self._factor, get_lapack_funcs("potrf", (self._factor,))
        for jitter in np.geomspace(np.finfo(float).eps, 1, 9):
            np.fill_diagonal(hessian, diagonal * (1 + jitter))
            self._factor, failed = potrf(hessian, lower=True, clean=False)
            if not failed:
                break

    def _assemble(self, curvature: Array, kept: np.ndarray) -> Array:
        """Overwrite the factor with the kept columns' part of the Hessian; return its diagonal."""
        syrk = get_blas_funcs("syrk", (self._factor,))
        self._factor.fill(0)
        for start in range(0, len(kept), _BLOCK):
            block = kept[start : start + _BLOCK]
            columns = self._A.T[block].astype(self._factor.dtype, copy=False)
            columns *= np.sqrt(curvature[block], dtype=columns.dtype)[:, None]
            self._factor = syrk(1.0, columns.T, 1.0, self._factor, lower=True, overwrite_c=True)
        return self._factor.diagonal().astype(float)

    def solve(self, vector: Array) -> Array:
        trsv = get_blas_funcs("trsv", (self._factor,))
        size = np.abs(vector).max() or 1.0  # keeps single precision from underflowing
        half = trsv(self._factor, (vector / size).astype(self._factor.dtype), lower=True)
        return size * trsv(self._factor, half, lower=True, trans=1).astype(float)
