"""Noiseless estimation against the I-complexity: Proposition 3 and eq. 9."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from rfdual.claims.proposition_03.worst_targets import (
    linear_errors,
    orthonormal_values,
    worst_pair_gap,
)
from rfdual.complexity.at_queries import pointwise_complexity
from rfdual.complexity.pointwise.gram import entry_error
from rfdual.complexity.sphere.uniform import uniform_complexity
from rfdual.estimators.kernel_fit import KernelFit
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.activations import Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum


def probe_complexities(
    *,
    activation: Activation,
    sizes: list[int],
    probes: int,
    spectrum: Arrays,
    sample: Arrays,
    rng: np.random.Generator,
) -> Arrays:
    """For the first n points of each design: probes, the worst point first, and I over them."""
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    repetitions, _, dim = sample["points"].shape
    queries = np.empty((repetitions, len(sizes), probes, dim))
    ends = np.empty((repetitions, len(sizes), 3))
    for repetition, size in np.ndindex(repetitions, len(sizes)):
        points = sample["points"][repetition, : sizes[size]]
        whole = uniform_complexity(kernel, points, rng=rng)
        chosen = np.vstack([whole.worst_point, sample_sphere(probes - 1, dim, rng)])
        lower, upper = pointwise_complexity(kernel, points, chosen)
        queries[repetition, size] = chosen
        ends[repetition, size] = lower.max(), upper.max(), whole.bracket.upper
    return {"sizes": np.array(sizes), "queries": queries, "ends": ends}


def _predictor(fit: KernelFit, cross: Array) -> Callable[[Array], Array]:
    return lambda labels: cross @ fit.interpolant(labels)


def interpolation_errors(
    *,
    activation: Activation,
    spectrum: Arrays,
    sample: Arrays,
    complexity: Arrays,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """The minimum-norm interpolant's largest error on the probes, for two targets of norm 1.

    The targets come from a rounded Gram matrix, which leaves a squared error in doubt by ``slack``.
    """
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    rows = []
    for repetition, size in np.ndindex(complexity["ends"].shape[:2]):
        n, queries = complexity["sizes"][size], complexity["queries"][repetition, size]
        points = sample["points"][repetition, :n]
        predict = _predictor(KernelFit(kernel(points)), kernel(queries, points))
        seen, unseen = np.split(orthonormal_values(kernel, np.vstack([points, queries])), [n])
        errors = linear_errors(predict, seen, unseen)
        targets = {
            "worst_target": errors[np.linalg.norm(errors, axis=1).argmax()],
            "random_target": rng.normal(size=errors.shape[1]),
        }
        row = {"repetition": repetition, "n": n, "trivial": math.sqrt(kernel.spectrum.trace)}
        row["slack"] = (n + 1) * entry_error(kernel, points) * kernel.spectrum.trace
        for name, u in targets.items():
            row[name] = np.abs(predict(seen @ u) - unseen @ u).max() / np.linalg.norm(u)
        ends = complexity["ends"][repetition, size]
        rows.append(row | dict(zip(("lower", "upper", "sphere_upper"), ends, strict=True)))
    return pd.DataFrame(rows)


def inexact_fits(
    *,
    activation: Activation,
    n: int,
    penalties: list[float],
    spectrum: Arrays,
    sample: Arrays,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Eq. 9 at one random point x, at each misfit that ridge regression leaves on k(x, .).

    Penalties are relative to the trace.
    """
    kernel = SphereKernel(Spectrum.from_arrays(activation, spectrum))
    root, rows = math.sqrt(kernel.spectrum.trace), []
    for repetition, points in enumerate(sample["points"][:, :n]):
        query = sample_sphere(1, kernel.spectrum.dim, rng)
        gram, section = kernel(points), kernel(query, points)[0]
        fit, basis = KernelFit(gram), orthonormal_values(kernel, np.vstack([points, query]))
        for penalty in penalties:
            coefficients = fit.ridge(section / root, penalty * root**2)
            eps = math.sqrt(np.mean((gram @ coefficients - section / root) ** 2))
            lower, upper = pointwise_complexity(kernel, points, query, eps / 2)
            values = {
                "misfit": eps,
                "ridge": abs(section @ coefficients - root),
                "worst_pair": worst_pair_gap(basis[:-1], basis[-1], eps),
                "lower": 2 * lower[0],
                "upper": 2 * upper[0],
                "trivial": 2 * root,
            }
            relative = {name: value / root for name, value in values.items()}
            rows.append({"repetition": repetition, "penalty": penalty} | relative)
    return pd.DataFrame(rows)
