"""Lower precision inside a user's function is allowed for or refused, and doubles lose nothing."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.gaussian_process.kernels import RBF, PairwiseKernel
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

import rfdual
from rfdual import Activation, Pool, Profile, as_kernel, named_kernel, pointwise_complexity

WAVES = np.random.default_rng(0).normal(size=(5, 300))


def gaussian(X, Y):
    return np.exp(-cdist(X, Y, "sqeuclidean") / 0.98)


def bfloat16(values):
    mantissas, exponents = np.frexp(values)
    return np.ldexp(np.round(256 * mantissas) / 256, exponents)


def through(dtype):
    if dtype is bfloat16:
        return bfloat16
    return lambda values: np.asarray(values).astype(dtype).astype(float)


def features(cut, X):
    return cut(np.cos(X @ WAVES[: X.shape[1]]))


# Each takes the rounding, and is the exact kernel if that does nothing.
KERNELS = {
    "output": lambda cut, X, Y: cut(gaussian(X, Y)),
    "scaled": lambda cut, X, Y: 1.7 * cut(gaussian(X, Y)),
    "shifted": lambda cut, X, Y: cut(gaussian(X, Y)) + 0.3,
    "plus doubles": lambda cut, X, Y: 0.01 * cut(gaussian(X, Y)) + gaussian(X / 3, Y / 3),
    "times doubles": lambda cut, X, Y: cut(gaussian(X, Y)) * (1 + X @ Y.T),
    "inputs": lambda cut, X, Y: gaussian(cut(X), cut(Y)),
    "scaled inputs": lambda cut, X, Y: gaussian(cut(1.1 * X - 1), cut(1.1 * Y - 1)),
    "distances": lambda cut, X, Y: np.exp(-cut(cdist(X, Y))),
    "long scale": lambda cut, X, Y: 1.7 * cut(gaussian(X / 10, Y / 10)),
    "short scale": lambda cut, X, Y: 1.7 * cut(gaussian(30 * X, 30 * Y)),
    "features": lambda cut, X, Y: features(cut, X) @ features(cut, Y).T / 300,
}


def rounded(name, dtype):
    return lambda X, Y: KERNELS[name](through(dtype), X, Y)


def design(seed):
    rng = np.random.default_rng(seed)
    dim, size = rng.choice([1, 1, 2, 5]), rng.choice([2, 8, 30])
    return rng.uniform(0, 3, (size, dim)), rng.uniform(0, 3, (3, dim))


def overlap(one, other):
    return np.all((one[0] <= other[1]) & (other[0] <= one[1]))


@pytest.mark.parametrize("dtype", [np.float32, np.float16, bfloat16])
@pytest.mark.parametrize("name", KERNELS)
def test_the_error_covers_lower_precision_or_is_asked_for(name, dtype):
    kernel, exact = rounded(name, dtype), rounded(name, float)
    for seed in range(12):
        points, queries = design(seed)
        try:
            error = as_kernel(kernel, points.shape[1]).rounding_error(points, queries)
        except ValueError as refusal:
            assert dtype != np.float32 and "kernel_error" in str(refusal)
            continue
        rows = np.vstack([points, queries])
        roots = np.sqrt(np.diag(exact(rows, rows)))
        assert np.all(abs(kernel(rows, rows) - exact(rows, rows)) <= error * np.outer(roots, roots))


@pytest.mark.parametrize("name", ["output", "inputs"])
def test_brackets_hold_the_value_of_the_exact_kernel(name):
    for seed in range(900, 920):
        points, queries = design(seed)
        found = pointwise_complexity(rounded(name, np.float32), points, queries)
        assert overlap(found, pointwise_complexity(RBF(0.7), points, queries))


def test_single_precision_is_seen_over_a_pool_on_a_grid_and_inside_scikit_learn():
    def one_value(x, y, gamma):
        return 1.7 * float(np.float32(np.exp(-((x - y) ** 2).sum() / 18)))

    points, pool = np.arange(6.0)[:, None], Pool(np.arange(6.0, 9.0)[:, None])
    for call in rfdual.l2_complexity, rfdual.uniform_complexity:
        found = call(2 * PairwiseKernel(metric=one_value), points, over=pool)
        exact = call(3.4 * RBF(3.0), points, over=pool)
        assert found.lower <= exact.lower <= exact.upper <= found.upper


def lookup(table):
    return lambda X, Y: table[np.ix_(X[:, 0].astype(int), Y[:, 0].astype(int))]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, float])
def test_a_precomputed_matrix_has_the_error_of_its_entries(dtype):
    grid = np.linspace(0, 3, 1000)[:, None]
    kernel = as_kernel(lookup(through(dtype)(gaussian(grid, grid))), 1)
    assert kernel.rounding_error(np.arange(1000.0)[:, None]) == 17 * np.finfo(dtype).eps


def test_half_precision_works_with_a_stated_error():
    kernel, points, queries = rounded("scaled", np.float16), [[0.1], [1.2], [2.3]], [[0.7]]
    with pytest.raises(ValueError, match="pass kernel_error"):
        pointwise_complexity(kernel, points, queries)
    found = pointwise_complexity(kernel, points, queries, kernel_error=1e-3)
    assert overlap(found, pointwise_complexity(1.7 * RBF(0.7), points, queries)) and found[0] > 0


HONEST = {name: rounded(name, float) for name in KERNELS} | {
    "brownian": lambda X, Y: np.minimum(X[:, None], Y).prod(axis=2),
    "triangle": lambda X, Y: np.maximum(1 - abs(X[:, None] - Y), 0).prod(axis=2),
    "laplace": lambda X, Y: np.exp(-cdist(X, Y)),
    "polynomial": lambda X, Y: (1 + X @ Y.T) ** 3,
    "cells": lambda X, Y: 1.0 * (np.floor(X[:, None]) == np.floor(Y)).all(axis=2),
    "nugget": lambda X, Y: gaussian(X, Y) + 0.1 * (cdist(X, Y) == 0),
    "network": lambda X, Y: named_kernel("ntk", depth=2)(X, Y),
    "rbf_kernel": rbf_kernel,
    "laplacian_kernel": laplacian_kernel,
}


@pytest.mark.parametrize("name", HONEST)
def test_doubles_keep_the_error_of_doubles(name):
    for seed in range(4):
        for given in through(float), through(np.float32), lambda rows: np.ceil(2 * rows):
            points, queries = map(given, design(seed))
            assert as_kernel(HONEST[name], points.shape[1]).rounding_error(points, queries) < 1e-11


def test_an_offset_costs_doubles_nothing_and_single_precision_everything():
    points = 1e6 + design(0)[0]
    assert as_kernel(gaussian, points.shape[1]).rounding_error(points) < 1e-13
    with pytest.raises(ValueError, match="kernel_error"):
        as_kernel(rounded("inputs", np.float32), points.shape[1]).rounding_error(points)


@pytest.mark.parametrize("kind", [Profile, Activation])
@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize("dim", [3, 1000])
@pytest.mark.parametrize(
    "function",
    [
        lambda cut, t: 1.7 * cut(np.exp(t)) + 0.3,
        lambda cut, t: np.exp(cut(t)),
        lambda cut, t: 1e-3 * cut(np.exp(t)) + np.exp(t / 2),
    ],
)
def test_a_function_of_the_cosine_is_refused_or_its_error_covers_it(kind, dtype, dim, function):
    exact = as_kernel(kind("exact", lambda t: function(through(float), t)), dim)
    try:
        kernel = as_kernel(kind("rounded", lambda t: function(through(dtype), t)), dim)
    except ValueError as refusal:
        assert "in double precision" in str(refusal)
        return
    cosines = np.linspace(-1, 1, 1001)
    assert abs(kernel.profile(cosines) - exact.profile(cosines)).max() <= kernel.error + exact.error
