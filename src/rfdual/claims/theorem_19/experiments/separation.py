"""The samples that each method needs, on features that take F_p far beyond the RKHS."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.linalg import cho_factor, cho_solve

from rfdual.estimators.conditional_gradient import fit_barron_ball
from rfdual.estimators.lp_ball import solve_lp_ball
from rfdual.norms import Array, conjugate
from rfdual.sphere.activations import get_activation

_TEST_POINTS = 1000
_PENALTIES = (1e-8, 1e-2)  # over the kernel's mean diagonal; without noise, more does not help
_BANDWIDTHS = (1.3, 1.5, 1.75, 2.0)  # deviations of a kernel's frequencies, around the best one
_FREQUENCY, _ENVELOPE = 2.0, 0.3


def ridge_weights(gram: Array, y: Array, penalties: tuple[float, ...] = _PENALTIES) -> Array:
    """Kernel ridge regression's weights on the samples, one row for each penalty."""
    unit = gram.diagonal().mean() * np.eye(len(y))
    return np.array([cho_solve(cho_factor(gram + size * unit), y) for size in penalties])


def least_error(predictions: Array, truth: Array) -> float:
    """The squared error divided by that of predicting 0; of several predictions, the least."""
    return float(np.min(np.sum((predictions - truth) ** 2, axis=-1)) / (truth @ truth))


@dataclass(frozen=True)
class Problem:
    """A draw of the features. Each stands for ``copies`` equal ones."""

    target: Callable[[Array], Array]
    features: Callable[[Array], Array]
    error: Callable[[Array], float]  # the least relative error among rows of coefficients
    copies: np.ndarray


def parities(rng: np.random.Generator, test: Array) -> Problem:
    """All products of three signs. They are orthonormal, so the error needs no test points."""
    first, second, third = np.array(list(combinations(range(test.shape[1]), 3))).T
    truth = 1.0 * (np.arange(len(first)) == rng.integers(len(first)))

    def features(x: Array) -> Array:
        signs = np.sign(x)
        return signs[:, first] * signs[:, second] * signs[:, third]

    error = partial(least_error, truth=truth)
    return Problem(lambda x: features(x) @ truth, features, error, np.ones(len(truth)))


def sparse_relu(rng: np.random.Generator, test: Array) -> Problem:
    """10 d (d - 1) random neurons, each with two weights of ±1."""
    pairs = combinations(np.eye(test.shape[1]), 2)
    weights = np.array([w for u, v in pairs for w in (u + v, u - v, v - u, -u - v)])
    copies = np.bincount(rng.integers(len(weights), size=5 * len(weights)), minlength=len(weights))

    def target(x: Array) -> Array:
        return np.abs(x[:, 0] + x[:, 1]) - np.abs(x[:, 0] - x[:, 1])

    def features(x: Array) -> Array:
        return np.maximum(x @ weights.T, 0)

    on_test = features(test).T
    return Problem(target, features, lambda c: least_error(c @ on_test, target(test)), copies)


def fourier(rng: np.random.Generator, test: Array) -> Problem:
    """Cosines of Gaussian frequencies. The target's frequencies lie near (2, ..., 2)."""
    dim = test.shape[1]
    weights = _FREQUENCY * rng.standard_normal((dim, 250 * 3**dim), np.float32)
    on_test = weights.T @ test.T.astype(np.float32)  # single precision is far faster
    np.cos(on_test, out=on_test)

    def target(x: Array) -> Array:
        return np.cos(_FREQUENCY * x.sum(axis=1)) * np.exp(-(_ENVELOPE**2) * (x * x).sum(1) / 2)

    def error(coefs: Array) -> float:
        return least_error(coefs.astype(np.float32) @ on_test, target(test))

    copies = np.ones(len(on_test))
    return Problem(target, lambda x: np.cos(x.astype(np.float32) @ weights), error, copies)


def even_gaussian(left: Array, right: Array, bandwidth: float) -> Array:
    """E cos(w·x) cos(w·x') for w ~ N(0, bandwidth² I). It is even, as the features are."""
    products = bandwidth**2 * left @ right.T
    squares = bandwidth**2 * np.add.outer((left**2).sum(axis=1), (right**2).sum(axis=1)) / 2
    return (np.exp(products - squares) + np.exp(-products - squares)) / 2


def fit(problem: Problem, method: str, p: float, x: Array, test: Array) -> tuple[float, float]:
    """A method's relative squared error after the inputs ``x``, and its duality gap if any."""
    y = problem.target(x)
    if method == "lp_fit":
        sizes = problem.copies ** (1 / conjugate(p))
        found = solve_lp_ball(problem.features(x) * sizes, y, p, math.inf)
        return problem.error(found.coef * sizes), found.gap
    if method == "ridge":
        design = problem.features(x)
        weighted = design * problem.copies
        return problem.error(ridge_weights(weighted @ design.T, y) @ weighted), 0.0
    if method == "kernel_ridge":
        fits = [
            ridge_weights(even_gaussian(x, x, b), y) @ even_gaussian(x, test, b)
            for b in _BANDWIDTHS
        ]
        return least_error(np.vstack(fits), problem.target(test)), 0.0
    # The network's radius is the sparse target's Barron norm: four neurons of length √2.
    relu, starts = get_activation("relu"), np.random.default_rng(len(x))
    net = fit_barron_ball(x, y, relu, 32**0.5, max_steps=100, tol=1e-2, n_starts=8, rng=starts)
    return least_error(relu(test @ net.weights.T) @ net.coefficients, problem.target(test)), 0.0


def samples_needed(
    *,
    rng: np.random.Generator,
    setting: str,
    dim: int,
    exponents: list[float],
    rivals: list[str],
    level: float,
    most: int,
    repetitions: int,
) -> pd.DataFrame:
    """For each draw, the n at which a method's relative squared error first falls to ``level``.

    n grows by factors of √2, and the last step is interpolated. All methods see the same data.
    """
    build = {"parities": parities, "sparse_relu": sparse_relu, "fourier": fourier}[setting]
    methods = [("lp_fit", p) for p in exponents]
    methods += [(name, 1.0 if name == "network" else 2.0) for name in rivals]
    sizes = np.round(most / 2 ** np.arange(0, math.log2(most / 3), 0.5))[::-1].astype(int)
    rows = []
    for repetition, stream in enumerate(rng.spawn(repetitions)):
        test, inputs = (stream.standard_normal((n, dim)) for n in (_TEST_POINTS, most))
        problem = build(stream, test)
        for method, p in methods:
            last_size, last_error, worst_gap = 0, 1.0, 0.0
            for n in sizes:
                error, gap = fit(problem, method, p, inputs[:n], test)
                worst_gap = max(worst_gap, gap)
                if error <= level:
                    break
                last_size, last_error = n, error
            samples = np.interp(level, [error, last_error], [n, last_size])
            rows.append((repetition, method, p, samples, error <= level, worst_gap))
    return pd.DataFrame(rows, columns=["repetition", "method", "p", "samples", "reached", "gap"])
