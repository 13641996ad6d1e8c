"""The terms of Theorem 19 in the noise and in m, and its lemmas, on orthonormal features.

The features, or atoms, are N Walsh functions, of values ±1, on N equally likely inputs. A function
is its vector of N coefficients, and a squared L2 error is a squared distance.
"""

import math
from itertools import product

import numpy as np
import pandas as pd
from scipy.linalg import hadamard

from rfdual.claims.theorem_19 import bounds
from rfdual.estimators.lp_ball import solve_lp_ball
from rfdual.norms import Array, conjugate, weighted_norms

_DRAWS_PER_BATCH = 1000


def _shares(rng: np.random.Generator, size: int, count: int, draws: int | None = None) -> Array:
    """The share of ``size`` draws that each of ``count`` equally likely outcomes gets."""
    return rng.multinomial(size, np.full(count, 1 / count), draws) / size


def observe(rng: np.random.Generator, n: int, atoms: int) -> tuple[Array, Array]:
    """The feature matrix and unit noise of n samples, with one weighted row per distinct input."""
    shares = _shares(rng, n, atoms)
    design = (np.sqrt(shares)[:, None] * hadamard(atoms))[shares > 0]
    return design, rng.standard_normal(len(design)) / math.sqrt(n)


def fit_atoms(design: Array, y: Array, shares: Array, p: float) -> tuple[Array, float]:
    """The coefficients and gap of eq. 30, when atom j makes up ``shares[j]`` of the features.

    The copies of an atom get equal coefficients, so they act as one feature of size share^(1/p').
    """
    sizes = shares ** (1 / conjugate(p))
    fit = solve_lp_ball(design * sizes, y, p, bounds.theorem_radius(p))
    return sizes * fit.coef, fit.gap


def noise_term(
    *, rng: np.random.Generator, regime: str, scale: int, exponents: list[float], repetitions: int
) -> pd.DataFrame:
    """Unit noise and m = inf. The target is one atom, which makes up half of the features."""
    atoms = 2 ** round(math.log2(scale))
    size = {"crowded": 4 * atoms, "critical": atoms**2}[regime]
    chances = np.append(0.5, np.full(atoms - 1, 0.5 / (atoms - 1)))
    rows = []
    for draw in range(repetitions):
        design, noise = observe(rng, size, atoms)
        inverse = design.T / np.sum(design**2, axis=1)  # the rows are orthogonal
        for p in exponents:
            target = np.eye(1, atoms)[0] * chances[0] ** (1 / conjugate(p))
            y = design @ target + noise
            learnt, gap = fit_atoms(design, y, chances, p)
            errors = [np.sum((f - target) ** 2) for f in (learnt, inverse @ y, 0)]
            rows.append((draw, size, p, *errors, gap))
    names = ["repetition", "size", "p", "error", "least_squares", "zero", "gap"]
    return pd.DataFrame(rows, columns=names)


def width_term(
    *, rng: np.random.Generator, size: int, exponents: list[float], repetitions: int
) -> pd.DataFrame:
    """m = ``size`` and n = inf. The atoms' chances fall geometrically, and the target uses all."""
    chances = 2 ** (-np.arange(256) / 4)
    chances /= chances.sum()
    rows = []
    for draw, shares in enumerate(rng.multinomial(size, chances, repetitions) / size):
        drawn = shares > 0
        for p in exponents:
            target = chances ** (1 / conjugate(p)) / len(chances) ** (1 / p)
            learnt, gap = fit_atoms(np.eye(drawn.sum()), target[drawn], shares[drawn], p)
            error = np.sum((learnt - target[drawn]) ** 2) + np.sum(target[~drawn] ** 2)
            rows.append((draw, p, error, target @ target, gap))
    return pd.DataFrame(rows, columns=["repetition", "p", "error", "zero", "gap"])


def fit_under_bound(
    *, rng: np.random.Generator, size: int, exponents: list[float], delta: float, repetitions: int
) -> pd.DataFrame:
    """One atom learnt from n = m = ``size`` draws with unit noise, beside the explicit bounds."""
    rows = []
    for draw, atoms, p in product(range(repetitions), (4, 64), exponents):
        shares, (design, noise) = _shares(rng, size, atoms), observe(rng, size, atoms)
        target = np.eye(atoms)[0] * atoms ** (-1 / conjugate(p))
        learnt, gap = fit_atoms(design, design @ target + noise, shares, p)
        approximant, _ = fit_atoms(design, design @ target, shares, p)
        errors = [np.sum(e**2) for e in (learnt - target, design @ (approximant - target), target)]
        bound = bounds.learning_bound(size, size, p, 1.0, delta)
        rows.append((draw, atoms, p, *errors, bound, bounds.training_bound(size, p, delta), gap))
    names = ["repetition", "atoms", "p", "error", "misfit", "zero", "bound", "misfit_bound", "gap"]
    return pd.DataFrame(rows, columns=names)


def counterexamples(*, decades: int) -> pd.DataFrame:
    """Two fits on events of probability above delta, and the constant that each bound needs.

    There are two inputs and two atoms, each M on one input and 0 on the other; p = 2, there is no
    noise, and the target is the first atom. All s = M features, or all s samples, miss it; the
    other size is s². ``printed`` has the printed confidence term for the size s only.
    """
    rows = []
    even, missing = np.full(2, 0.5), np.array([0.0, 1.0])
    target = np.array([math.sqrt(0.5), 0.0])
    for s in 10.0 ** np.arange(2, decades + 1, 2):
        log_odds = (s + 2) * math.log(2)
        for scarce, n, m, inputs, features in (
            ("features", s * s, s, even, missing),
            ("samples", s, s * s, missing, even),
        ):
            design = s * np.diag(np.sqrt(inputs))
            learnt, _ = fit_atoms(design, design @ target, features, 2.0)
            error = s * s * even @ (learnt - target) ** 2
            rest = s * s * (2 * math.log(n) ** 3 / n + math.log(m) ** 3 / m + log_odds / (s * s))
            printed, corrected = (rest + factor * log_odds / s for factor in (s, s * s))
            rows.append((scarce, s, error / printed, error / corrected))
    return pd.DataFrame(rows, columns=["scarce", "size", "printed_constant", "corrected_constant"])


def measure_suprema(
    *,
    rng: np.random.Generator,
    exponents: list[float],
    sizes: list[int],
    batches: int,
    delta: float,
) -> pd.DataFrame:
    """Lemmas 30 and 32: means and a quantile of sup (1/n) sum_i noise_i f(x_i), over their bounds.

    The supremum is a dual norm. Independent features make its mean largest; identical ones make
    it vary most.
    """
    rows = []
    for_signs, for_normals, for_features = rng.spawn(3)
    for n in sizes:
        for batch in range(batches):
            signs = for_signs.choice([-1.0, 1.0], (_DRAWS_PER_BATCH, n))
            normals = for_normals.standard_normal((_DRAWS_PER_BATCH, n))
            families = {
                "independent": for_features.choice([-1.0, 1.0], (n, 32)),
                "identical": np.ones((n, 1)),
            }
            for family, features in families.items():
                sums = np.stack([signs @ features, normals @ features]) / n
                for p in exponents:
                    suprema = bounds.theorem_radius(p) * weighted_norms(sums, conjugate(p))
                    means = suprema.mean(axis=1) / bounds.complexity_bound(n, p)
                    rank = math.ceil((1 - delta) * _DRAWS_PER_BATCH) - 1
                    quantile = np.sort(suprema[1])[rank] / bounds.correlation_bound(n, p, delta)
                    rows.append((batch, family, n, p, *means, quantile))
    names = ["repetition", "family", "n", "p", "rademacher", "gaussian", "quantile"]
    return pd.DataFrame(rows, columns=names)


def worst_generalisation(shares: Array) -> tuple[float, Array]:
    """The risk and, for each draw, the empirical risk of the model that generalises worst.

    At p = 2 and radius 1, a model's values at the N inputs have length at most 1. Against the
    target 0, the worst puts all of that on the input that was drawn least.
    """
    return 1 / shares.shape[1], shares.min(axis=1)


def generalisation_constants(
    *, rng: np.random.Generator, sizes: list[int], draws: int, delta: float
) -> pd.DataFrame:
    """Lemma 29: the constant K that a share 1 - delta of the samples need, for the squared loss."""
    rows = []
    for n, stream in zip(sizes, rng.spawn(len(sizes)), strict=True):
        for inputs in [2**power for power in range(1, n.bit_length() - 1)]:
            risk, empirical = worst_generalisation(_shares(stream, n, inputs, draws))
            needed = (risk - empirical) / bounds.excess_risk_bound(empirical, n, delta)
            rows.append((n, inputs, np.quantile(needed, 1 - delta, method="higher")))
    return pd.DataFrame(rows, columns=["n", "atoms", "constant"])
