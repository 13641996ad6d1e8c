from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest
from complexity_oracles import exact_pointwise
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.gaussian_process.kernels import RBF, Matern

from rfdual import Box, pointwise_complexity, uniform_complexity
from rfdual.complexity.pointwise.double_double import UNIT, DoubleDouble
from rfdual.complexity.pointwise.posterior import Posterior
from rfdual.complexity.pointwise.refined import _correlation
from rfdual.kernels.families import named_kernel

ORDERS = [0.5, 1.5, 2.5, np.inf]


def exact_matern(nu, scales, amplitude=1):
    def kernel(x, y):
        r = mp.norm([(mp.mpf(a) - mp.mpf(b)) / s for a, b, s in zip(x, y, scales, strict=True)])
        if nu == np.inf:
            return amplitude * mp.exp(-r * r / 2)
        z = mp.sqrt(2 * nu) * r
        return amplitude * (1 + z * (nu > 1) + z * z / 3 * (nu > 2)) * mp.exp(-z)

    return kernel


def rational(value):
    return Fraction(float(value.high)) + Fraction(float(value.low))


@given(*[st.fractions(-1000, 1000, max_denominator=10**30)] * 2)
def test_sums_and_products_are_right_to_a_few_units(first, second):
    a, b = DoubleDouble.nearest(first), DoubleDouble.nearest(second)
    first, second = rational(a), rational(b)
    assert abs(rational(a + b) - first - second) <= 4 * UNIT * (abs(first) + abs(second))
    assert abs(rational(a * b) - first * second) <= 8 * UNIT * abs(first * second)


@pytest.mark.parametrize("nu", ORDERS)
def test_kernel_values_are_well_within_their_allowance(nu):
    rng, scales = np.random.default_rng(0), (0.3, 1.7)
    rows = 1000 + rng.random((3, 2))
    columns = rows[0] + np.append(0, np.geomspace(1e-12, 200, 60))[:, None] * rng.random((61, 2))
    values = _correlation(named_kernel("matern", nu=nu, scale=scales), rows, columns)
    with mp.workdps(50):
        for i, j in np.ndindex(3, 61):
            exact = exact_matern(nu, scales)(rows[i], columns[j])
            assert abs(mp.mpf(values.high[i, j]) + values.low[i, j] - exact) < 64 * UNIT


@settings(max_examples=20)
@given(st.integers(0, 9999), st.sampled_from(ORDERS[1:]), st.floats(-16, -6))
def test_near_duplicates_hold_the_high_precision_value(seed, nu, power):
    rng = np.random.default_rng(seed)
    scales, points, queries = rng.uniform(0.5, 2, 2), rng.random((6, 2)), rng.random((3, 2))
    points = np.vstack([points, points[:2] + 10**power * (1 + rng.random((2, 2)))])
    expected = exact_pointwise(exact_matern(nu, scales, 3), points, queries)
    lower, upper = pointwise_complexity(3 * Matern(scales, nu=nu), points, queries)
    assert np.all((lower <= expected) & (expected <= upper))
    if power > -10:
        assert np.all(lower >= 0.99 * upper)


def test_too_many_queries_are_told_that_the_extra_digits_were_skipped():
    points, queries = np.linspace(0, 1, 10)[:, None], np.linspace(0.03, 0.08, 65)[:, None]
    few, many = (pointwise_complexity(RBF(), points, queries[:size]) for size in (64, 65))
    assert not few.notes and few.upper.max() < 0.1 * many.upper.min()
    assert "32 digits" in many.notes[0]


@pytest.mark.parametrize(("nu", "scale", "gap"), [(2.5, 2.0, 1e-7), (np.inf, 0.25, 1e-4)])
def test_a_box_closes_where_doubles_cannot_resolve_the_points(nu, scale, gap):
    points = np.append(np.random.default_rng(0).random(12), [0, 1, 0.5, 0.5 + gap])[:, None]
    found = uniform_complexity(named_kernel("matern", nu=nu, scale=scale), points, over=Box(0, 1))
    grid = np.vstack([found.worst_point, np.linspace(0.004, 0.996, 60)[:, None]])
    exact = exact_pointwise(exact_matern(nu, [scale]), points, grid)
    assert found.bracket.lower <= exact[0] and exact.max() <= found.bracket.upper
    assert found.bracket.upper < 1.02 * found.bracket.lower and not found.notes
    assert Posterior(Matern(scale, nu=nu), points).unresolved
