import mpmath as mp
import numpy as np
import pytest
from complexity_oracles import exact_pointwise
from sklearn.gaussian_process.kernels import (
    RBF,
    ExpSineSquared,
    Matern,
    RationalQuadratic,
    WhiteKernel,
)

from rfdual.complexity.at_queries import pointwise_complexity
from rfdual.complexity.pointwise.gram import entry_error
from rfdual.complexity.pointwise.greedy import greedy_points


def rational(r):
    return (1 + r**2 / 200_000) ** -100_000


def periodic(r):
    return mp.exp(-2 * mp.sin(mp.pi * r / 0.7) ** 2)


def matern(nu):
    def profile(r):
        order = mp.mpf(nu)
        z = mp.sqrt(2 * order) * r
        return 2 ** (1 - order) / mp.gamma(order) * z**order * mp.besselk(order, z)

    return profile


def of_distance(profile):
    return lambda x, y: profile(abs(mp.mpf(x[0]) - mp.mpf(y[0])))


@pytest.mark.parametrize(
    ("kernel", "profile", "start", "span"),
    [
        (RationalQuadratic(alpha=1e5), rational, 0, 3),
        (2 * RationalQuadratic(alpha=1e5) + 1, lambda r: 2 * rational(r) + 1, 0, 3),
        (RationalQuadratic(alpha=1e5) ** 30, lambda r: rational(r) ** 30, 0, 1),
        (RBF(128) ** 16384, lambda r: mp.exp(-(r**2) / 2), 0, 3),
        (RBF(0.3), lambda r: mp.exp(-((r / 0.3) ** 2) / 2), 2000, 1),
        (ExpSineSquared(periodicity=0.7), periodic, 0, 1000),
        (Matern(nu=1.3), matern(1.3), 0, 3),
        (Matern(nu=15.2), matern(15.2), 0, 3),
    ],
)
def test_the_default_error_covers_each_value(kernel, profile, start, span):
    rng = np.random.default_rng(0)
    points, queries = start + rng.uniform(0, 1, (3, 1)), start + rng.uniform(0, span, (20, 1))
    with mp.workdps(30):
        exact = [[float(of_distance(profile)(x, y)) for y in queries] for x in points]
    allowed = entry_error(kernel, points, queries=queries) * kernel.diag(points)[0]
    assert np.abs(kernel(points, queries) - exact).max() <= allowed < 1e-8


@pytest.mark.parametrize("seed", range(6))
def test_brackets_hold_for_a_nearly_gaussian_rational_quadratic(seed):
    points, query = np.split(np.random.default_rng(seed).uniform(0, 3, (8, 1)), [7])
    lower, upper = pointwise_complexity(RationalQuadratic(alpha=1e5), points, query)
    assert lower <= exact_pointwise(of_distance(rational), points, query) <= upper


@pytest.mark.parametrize("level", [0.1, 1e-10])
def test_white_noise_is_refused(level):
    kernel, points = RBF() + WhiteKernel(level), np.array([[0.0], [1.0]])
    with pytest.raises(ValueError, match=r"WhiteKernel.*eps"):
        pointwise_complexity(kernel, points, [[0.3]])
    with pytest.raises(ValueError, match=r"WhiteKernel.*eps"):
        greedy_points(kernel, points, 1)


@pytest.mark.parametrize("nu", [0.6, 1.0, 1.3, 4.2, 15.2])
def test_a_matern_diagonal_is_not_taken_for_noise(nu):
    lower, upper = pointwise_complexity(Matern(nu=nu), [[0.0], [1.0]], [[0.3]])
    assert lower == pytest.approx(upper)
