import math
import pickle

import mpmath as mp
import numpy as np
import pytest
from precise_kernels import cosine, matern, network
from sklearn.gaussian_process.kernels import RBF, Matern

from rfdual.kernels.families import named_kernel
from rfdual.kernels.profiles import Eigenvalues
from rfdual.sphere.convert import as_kernel

RNG = np.random.default_rng(0)
POINTS = RNG.normal(size=(6, 3))
NEIGHBOURS = POINTS[0] + np.geomspace(1e-15, 0.3, 8)[:, None] * RNG.normal(size=(8, 3))


@pytest.mark.parametrize("nu", [0.1, 0.5, 0.8, 1.0, 1.5, 2.0, 2.5, 7.3, 99.5, 99.9, math.inf])
def test_stationary_values_are_within_their_error_even_far_from_the_origin(nu):
    scales, rows = [0.5, 2.0, 3.0], np.vstack([POINTS, NEIGHBOURS]) + np.array([0, 0, 1e7])
    kernel = pickle.loads(pickle.dumps(named_kernel("matern", nu=nu, scale=scales)))
    with mp.workdps(30):
        for row, value in zip(rows, kernel(rows[:1], rows)[0], strict=True):
            steps = [(mp.mpf(a) - b) / s for a, b, s in zip(row, rows[0], scales, strict=True)]
            assert abs(value - matern(nu, mp.norm(steps))) <= kernel.relative_error(3) < 3e-13


@pytest.mark.parametrize("family", ["ntk", "nngp"])
@pytest.mark.parametrize("depth", [1, 2, 30])
def test_network_values_keep_their_digits_at_close_and_opposite_pairs(family, depth):
    kernel = named_kernel(family, depth=depth)
    rows = np.vstack([POINTS, 3 * NEIGHBOURS, -NEIGHBOURS])
    with mp.workdps(60):
        for row, value in zip(rows, kernel(rows[:1], rows)[0], strict=True):
            lengths = mp.norm(row.tolist()) * mp.norm(rows[0].tolist())
            exact = network(family, depth, cosine(row, rows[0]))
            assert abs(value / lengths - exact) <= kernel.relative_error(3) < 1e-12
    assert np.diag(kernel(rows)) == pytest.approx(kernel.diag(rows), rel=1e-14)
    assert not kernel(np.zeros((1, 3)), rows).any()


@pytest.mark.parametrize("theirs", [RBF(0.7), RBF([1, 2, 3]), Matern(2.0, nu=0.5), Matern(nu=3.2)])
def test_scikit_learn_has_the_same_conventions(theirs):
    assert as_kernel(theirs, 3)(POINTS, NEIGHBOURS[-2:]) == pytest.approx(
        theirs(POINTS, NEIGHBOURS[-2:]), abs=1e-12
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: named_kernel("rbf"), "ntk, nngp, laplace, gaussian, matern"),
        (lambda: named_kernel("laplace", nu=2.5), "nu does not apply to laplace"),
        (lambda: named_kernel("ntk", scale=[1, 2]), "scale does not apply"),
        (lambda: named_kernel("ntk", depth=0), "depth must"),
        (lambda: named_kernel("ntk", depth=1.5), "depth must"),
        (lambda: named_kernel("matern", nu=math.nan), "nu must"),
        (lambda: named_kernel("gaussian", scale=[1, -1]), "scale must"),
        (lambda: named_kernel("gaussian", scale=[1, 2])(POINTS), "2 scales"),
        (lambda: named_kernel("gaussian")(POINTS[0]), "shapes"),
        (lambda: named_kernel("gaussian")(np.zeros((10**6, 1))), "GB"),
        (lambda: named_kernel("ntk")(np.ones((10**6, 1))), "GB"),
        (lambda: Eigenvalues("mine", [1.0, 0.5, -1e-3]), "degree 2"),
        (lambda: Eigenvalues("mine", [0.0]), "all 0"),
        (lambda: Eigenvalues("mine", np.exp), "list of numbers"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
