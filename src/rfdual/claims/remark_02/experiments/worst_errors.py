"""The worst root mean square error on a pool, by three computations that share no solution."""

import math

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from rfdual.complexity.domains import Pool
from rfdual.complexity.worst_case import l2_complexity
from rfdual.estimators.kernel_fit import KernelFit
from rfdual.experiments.rkhs_coordinates import (
    ball_model,
    interpolation_residuals,
    orthonormal_values,
)
from rfdual.experiments.types import Arrays
from rfdual.finite.estimation import i_complexity
from rfdual.finite.hilbert import top_singular_pair
from rfdual.finite.recheck import recheck
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sources import Source
from rfdual.sphere.spectrum import Spectrum

# log(penalty) is searched this far from log(n eps²). Going farther would gain less than 1e-6.
RIDGE_RANGE = 14.0


def errors_on_pools(
    *, kernel: Source, epsilons: list[float], spectrum: Arrays, sample: Arrays
) -> pd.DataFrame:
    """The I-complexity, the size of its witness, and the worst errors of ridge and of predicting 0.

    The kernel is scaled to trace 1.
    """
    k, train = SphereKernel(Spectrum.from_arrays(kernel, spectrum)), sample["train"]
    root, n, rows = math.sqrt(k.spectrum.trace), len(train), []
    for i, shift in enumerate(sample["shifts"]):
        pool = sample[f"pool_{i}"]
        gram = k(np.vstack([train, pool])) / root**2
        values = orthonormal_values(gram)
        model = ball_model(values, n)
        for eps in epsilons:
            bound = l2_complexity(k, train, eps * root, over=Pool(pool), tol=1e-5)
            witness = i_complexity(model, 2, 2, eps=eps).witness
            row = {
                "lower": bound.lower / root,
                "upper": bound.upper / root,
                "witness": recheck(model, witness, 2, 2, eps=eps),
                "worst_fit": _best_ridge(gram, values, n, eps),
                "trivial": _largest_rms(values[n:]),
            }
            rows.append({"shift": shift, "eps": eps} | row)
    return pd.DataFrame(rows)


def _largest_rms(errors: Array) -> float:
    """The largest root mean square of ``errors @ u`` over unit vectors u."""
    return top_singular_pair(errors)[0] / math.sqrt(len(errors))


def _best_ridge(gram: Array, values: Array, n: int, eps: float) -> float:
    """The bound of proofs.md on ridge's error over all targets and noise, at the best penalty."""
    if eps == 0:
        return _largest_rms(interpolation_residuals(gram, values, n))
    fit, (seen, unseen) = KernelFit(gram[:n, :n]), np.split(values, [n])

    def worst(ridge: float) -> float:
        weights = gram[n:, :n] @ np.column_stack([fit.ridge(y, ridge / n) for y in np.eye(n)])
        errors = np.hstack([weights @ seen - unseen, math.sqrt(ridge) * weights])
        return _largest_rms(errors) * math.sqrt(1 + n * eps**2 / ridge)

    ends = (-RIDGE_RANGE, RIDGE_RANGE)
    return float(minimize_scalar(lambda step: worst(n * eps**2 * math.exp(step)), bounds=ends).fun)
