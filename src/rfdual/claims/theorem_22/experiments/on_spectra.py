"""Lemmas 36 and 37, which need only a spectrum."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rfdual.complexity.sphere.series import if_in_reach
from rfdual.expansions.harmonics import legendre, multiplicity
from rfdual.experiments.fits.hard_targets import NoisyLevels
from rfdual.experiments.fits.sequence_model import ball_ridges
from rfdual.experiments.types import Arrays
from rfdual.norms import Array
from rfdual.sphere.spectrum import Spectrum

_NODES = 200


def neuron_approximation(*, kernel: Any, spectrum: Arrays) -> pd.DataFrame:
    """Lemma 37: the least squared L2 error on a neuron with a squared RKHS norm of at most m."""
    exact, rows = Spectrum.from_arrays(kernel, spectrum), []
    for m in (1, 3, 10, 30, 100, 300):
        tail, further = (if_in_reach(exact.tail, count, 0.0) for count in (m, 4 * m))
        if further > 0:
            levels = NoisyLevels.of(exact, exact.eigenvalue(m))
            ridge = ball_ridges(levels.eigenvalues, levels.masses / m)
            error = levels.masses @ (ridge / (levels.eigenvalues + ridge)) ** 2
            rows.append((m, error, tail, further / 4))
    return pd.DataFrame(rows, columns=["m", "error", "tail", "quarter_tail"])


def degree_against_rank(*, kernel: Any, spectrum: Arrays) -> pd.DataFrame:
    """The step in Lemma 37's proof: the mass beyond degree k, and the tail after its harmonics."""
    levels, degrees = Spectrum.from_arrays(kernel, spectrum), range(1, 7)
    return pd.DataFrame(
        {
            "degree": degrees,
            "beyond": [levels.mass_beyond(k) for k in degrees],
            "tail": [levels.tail(multiplicity(levels.dim + 1, k)) for k in degrees],
        }
    )


def sphere_quadrature(dim: int) -> tuple[Array, Array]:
    """Angles from a pole, and the roots of their weights under the uniform measure."""
    nodes, weights = np.polynomial.legendre.leggauss(_NODES)
    angles = np.concatenate([nodes + 1, nodes + 3]) * math.pi / 4  # the kink lies between halves
    weights = np.tile(weights, 2) * np.sin(angles) ** (dim - 2)
    return angles, np.sqrt(weights / weights.sum())


def relu_projections(*, dim: int, max_degree: int) -> pd.DataFrame:
    """Lemma 36 by least squares on a grid, beside the sums that the spectrum predicts.

    A neuron is zonal, so only the zonal harmonic of each degree takes part in its best fit.
    """
    angles, roots = sphere_quadrature(dim)
    neuron = roots * np.maximum(np.cos(angles), 0)
    basis = (legendre(dim, max_degree, np.cos(angles)) * roots).T
    basis /= np.linalg.norm(basis, axis=0)

    spectrum = Spectrum("relu", dim)
    eigenvalues = spectrum.eigenvalues(max_degree)
    counts = np.array([float(multiplicity(dim, k)) for k in range(max_degree + 1)])
    inverse = np.divide(1, eigenvalues, out=np.zeros_like(counts), where=eigenvalues > 0)
    rows = []
    for degree in range(1, max_degree + 1):
        row = {"degree": degree, "beyond": spectrum.mass_beyond(degree)}
        for first, suffix in ((0, ""), (1, "_printed")):
            used = slice(first, degree + 1)
            fit = np.linalg.lstsq(basis[:, used], neuron)[0]
            row["residual" + suffix] = np.sum((neuron - basis[:, used] @ fit) ** 2)
            row["norm" + suffix] = fit**2 @ inverse[used]
        row["count"] = counts[: degree + 1] @ (eigenvalues[: degree + 1] > 0)
        row["ranked_tail"] = spectrum.tail(round(row["count"]))
        rows.append(row | {"count_printed": counts[1 : degree + 1].sum()})
    return pd.DataFrame(rows)
