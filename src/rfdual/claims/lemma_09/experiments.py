"""Lemma 9: the norms of a function under many weight distributions, beside its Barron norm."""

import cvxpy as cp
import numpy as np
import pandas as pd

from rfdual.cone_solver import solve_cones
from rfdual.finite.function_norms import function_norm
from rfdual.finite.model import FiniteModel
from rfdual.norms import Array
from rfdual.sphere.sampling import sample_sphere
from rfdual.svd import thin_svd

_DIM = 4
_MIXES = (0.0, 0.25, 0.5, 0.75, 1.0)
_CONCENTRATIONS = (0.5, 50.0)  # of the Dirichlet laws: from lopsided to nearly uniform


def _features(family: str, inputs: int, atoms: int, rng: np.random.Generator) -> Array:
    if family == "gaussian":
        return rng.normal(size=(inputs, atoms))
    points, weights = sample_sphere(inputs, _DIM, rng), sample_sphere(atoms, _DIM, rng)
    return FiniteModel.from_activation(family, points, weights).phi


def _best_kernel(phi: Array, values: Array) -> Array:
    """The distribution whose RKHS gives ``values`` the least norm, by a semidefinite program.

    It shares nothing with the Barron norm's linear program.
    """
    left, singular, right = thin_svd(phi)
    rank = np.linalg.matrix_rank(phi)
    basis, target = right[:rank], (values @ left)[:rank] / singular[:rank]
    pi = cp.Variable(phi.shape[1], nonneg=True)
    gram = phi.shape[1] * basis @ cp.diag(pi) @ basis.T
    squared_norm = cp.matrix_frac(target / np.linalg.norm(target), gram)
    if not solve_cones(cp.Problem(cp.Minimize(squared_norm), [cp.sum(pi) == 1]), tolerance=1e-8):
        raise ValueError("the semidefinite program for the best distribution found no solution")
    found = np.maximum(np.asarray(pi.value), 0.0)
    return found / found.sum()


def norms_under_distributions(
    *,
    rng: np.random.Generator,
    family: str,
    inputs: int,
    atoms: int,
    exponents: list[float],
    distributions: int,
    repetitions: int,
) -> pd.DataFrame:
    """F_p norms of a random network, beside its Barron norm.

    ``path`` mixes the distribution of the least measure with the uniform one, ``random`` draws
    distributions, and ``optimised`` minimises the F_2 norm over all of them.
    """
    rows = []
    for_features, for_targets, for_distributions = rng.spawn(3)
    for repetition in range(repetitions):
        phi = _features(family, inputs, atoms, for_features)
        values = phi @ for_targets.normal(size=atoms)
        barron = function_norm(FiniteModel(phi), values, "barron")
        own = np.abs(barron.witness) / np.abs(barron.witness).sum()
        spreads = np.geomspace(*_CONCENTRATIONS, distributions)
        cases = [("path", mix, (1 - mix) * own + mix / atoms, exponents) for mix in _MIXES]
        drawn = [for_distributions.dirichlet([spread] * atoms) for spread in spreads]
        cases += [("random", np.nan, pi, exponents) for pi in drawn]
        cases += [("optimised", np.nan, _best_kernel(phi, values), [2.0])]
        for kind, mix, pi, powers in cases:
            for p in powers:
                norm = function_norm(FiniteModel(phi, pi=pi), values, p)
                rows.append(
                    {"repetition": repetition, "kind": kind, "mix": mix, "p": p}
                    | {"lower": norm.lower, "upper": norm.upper}
                    | {"barron_lower": barron.lower, "barron_upper": barron.upper}
                )
    return pd.DataFrame(rows)
