"""Theorem 20 and Lemmas 33 and 34 on finite models without symmetry, where gamma matters."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtr

from rfdual.claims.theorem_20.experiments.designs import (
    barron_ball_error,
    best_design,
    hilbert_ball_error,
)
from rfdual.claims.theorem_20.experiments.spectral_floor import floor_at, spectral_floor
from rfdual.experiments.types import Arrays
from rfdual.finite.estimation import i_complexity
from rfdual.finite.mercer import kernel_eigenvalues, kernel_matrix, mercer_model
from rfdual.finite.model import FiniteModel
from rfdual.norms import Array
from rfdual.sphere.sampling import sample_sphere

_BIAS = 0.5  # so that most neurons are not zero at any given input
_SPIKE = 10.0


def sample_models(
    *, dim: int, inputs: int, atoms: int, repetitions: int, rng: np.random.Generator
) -> Arrays:
    """ReLU neurons with random weights rho and pi, each input scaled by a factor from 0.1 to 1."""
    amplitudes = np.geomspace(0.1, 1, inputs)[:, None]
    cosines = [
        sample_sphere(inputs, dim, rng) @ sample_sphere(atoms, dim, rng).T
        for _ in range(repetitions)
    ]
    return {
        "phi": amplitudes * np.maximum(np.array(cosines) + _BIAS, 0),
        "rho": rng.dirichlet(np.full(inputs, 2.0), repetitions),
        "pi": rng.dirichlet(np.full(atoms, 2.0), repetitions),
    }


def models_of(sample: Arrays) -> Iterator[tuple[int, FiniteModel]]:
    """Each repetition's model, with the observations weighted by rho."""
    for repetition, (phi, rho, pi) in enumerate(
        zip(sample["phi"], sample["rho"], sample["pi"], strict=True)
    ):
        yield repetition, FiniteModel(phi, rho, pi, rho)


def _design_rows(model: FiniteModel, sizes: list[int]) -> Iterator[dict[str, float]]:
    """The noiseless minimax uniform error of the best of all designs, beside the floor."""
    floors = {n: spectral_floor(model, n) for n in {*sizes, *(n - 1 for n in sizes)}}
    diagonal = np.diag(kernel_matrix(model))
    for n in sizes:
        best = i_complexity(model.observe(best_design(model, n)), 2, math.inf)
        yield {
            "n": n,
            "best_lower": best.lower,
            "best_upper": best.upper,
            "floor_lower": floors[n].lower,
            "floor_upper": floors[n].upper,
            "floor_early": floors[n - 1].lower,
            "floor_uniform": floor_at(model, n, np.full(len(diagonal), 1 / len(diagonal))),
            "trivial": math.sqrt(diagonal.max()),
        }


def design_errors(*, sizes: list[int], sample: Arrays) -> pd.DataFrame:
    """Part 1 on the ReLU models."""
    return pd.DataFrame(
        {"repetition": repetition} | row
        for repetition, model in models_of(sample)
        for row in _design_rows(model, sizes)
    )


def spiked_errors(*, inputs: int, sizes: list[int]) -> pd.DataFrame:
    """Part 1 on inputs with orthogonal features, n of which are far longer than the others."""
    rows: list[dict[str, float]] = []
    for n in sizes:
        lengths = np.append(np.ones(inputs - n), np.full(n, _SPIKE))
        rows += _design_rows(FiniteModel(math.sqrt(inputs) * np.diag(lengths)), [n])
    return pd.DataFrame(rows)


def two_point_risks(observed: Array, height: float, noise: float) -> Array:
    """The Bayes risk of the prior on +-t h at each design, which bounds the minimax risk below.

    ``observed`` is (designs, n): the values of an h in the ball, whose largest size is ``height``.
    Given the design, the two laws are Gaussians whose distance is known. The best t is taken.
    """
    scales = np.linspace(0.25, 1, 4)[:, None]
    risks = 2 * scales * height * ndtr(-scales * np.linalg.norm(observed, axis=1) / noise)
    return risks[risks.mean(axis=1).argmax()]


def noisy_errors(
    *, sizes: list[int], noises: list[float], draws: int, sample: Arrays, rng: np.random.Generator
) -> pd.DataFrame:
    """The I-complexity at noise / sqrt(n), and the two-point risk of the function that attains it.

    Noise levels are relative to the root of the trace.
    """
    rows = []
    for (repetition, model), n, noise in product(models_of(sample), sizes, noises):
        deviation = noise * math.sqrt(model.rho @ np.diag(kernel_matrix(model)))
        value = i_complexity(model, 2, math.inf, eps=deviation / math.sqrt(n))
        hardest = model.phi @ (model.pi * value.witness.coefficients)
        observed = rng.choice(hardest, (draws, n), p=model.rho)
        risks = two_point_risks(observed, np.abs(hardest).max(), deviation)
        row = {"repetition": repetition, "n": n, "noise": noise}
        row |= {"complexity_lower": value.lower, "complexity_upper": value.upper}
        rows.append(row | {"two_point": risks.mean(), "spread": risks.std(ddof=1)})
    return pd.DataFrame(rows)


def _eigenfunctions(model: FiniteModel, n: int) -> Array:
    return mercer_model(kernel_matrix(model), model.rho).phi.T[:n]


def basis_errors(*, sizes: list[int], sample: Arrays) -> pd.DataFrame:
    """How well n eigenfunctions approximate the Barron ball and the F_2 ball in L2(rho)."""
    rows = []
    for (repetition, model), n in product(models_of(sample), sizes):
        floor = spectral_floor(model.transpose(), n)
        hardest = FiniteModel(model.phi, model.rho, floor.witness)
        roots = np.sqrt(kernel_eigenvalues(model.transpose()).clip(min=0))
        row = {"repetition": repetition, "n": n, "root_nth": roots[n - 1], "root_next": roots[n]}
        row |= {"floor_lower": floor.lower, "floor_upper": floor.upper, "scale": roots[0]}
        row["barron"] = barron_ball_error(model, _eigenfunctions(hardest, n))
        row["hilbert"] = hilbert_ball_error(model, _eigenfunctions(model, n))
        rows.append(row)
    return pd.DataFrame(rows)
