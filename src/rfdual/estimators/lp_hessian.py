"""A cheap Cholesky factor of the dual Hessian of the l_p fit, good enough to precondition."""

import numpy as np
from scipy.linalg import blas, lapack

from rfdual.norms import Array

_SINGLE_PRECISION_ABOVE = 1e-6  # multiplier / trace of the Hessian


class Preconditioner:
    """Solves with ``multiplier I + A diag(curvature) A'``, as of the last ``factorise``."""

    def __init__(self, A: Array) -> None:
        self._double, self._single = A, A.astype(np.float32)
        self._column_squares = np.einsum("ij,ij->j", A, A)

    def factorise(self, curvature: Array, multiplier: float) -> None:
        shares = curvature * self._column_squares
        # For p near 1 most columns have no curvature to speak of.
        kept = shares >= min(1e-2 * multiplier, 1e-3 * shares.mean())
        rough = multiplier > _SINGLE_PRECISION_ABOVE * shares.sum()
        columns = (self._single if rough else self._double).T[kept]
        columns *= np.sqrt(curvature[kept])[:, None].astype(columns.dtype)
        syrk, potrf = (blas.ssyrk, lapack.spotrf) if rough else (blas.dsyrk, lapack.dpotrf)
        hessian = syrk(1.0, columns.T)
        diagonal = hessian.diagonal() + multiplier + np.finfo(hessian.dtype).tiny
        for jitter in np.geomspace(np.finfo(hessian.dtype).eps, 1, 9):
            np.fill_diagonal(hessian, diagonal * (1 + jitter))
            self._factor, failed = potrf(hessian, clean=False)
            if not failed:
                break

    def solve(self, vector: Array) -> Array:
        trsv = blas.get_blas_funcs("trsv", (self._factor,))
        size = np.abs(vector).max() or 1.0  # keeps single precision from underflowing
        half = trsv(self._factor, (vector / size).astype(self._factor.dtype), trans=1)
        return size * trsv(self._factor, half).astype(float)
