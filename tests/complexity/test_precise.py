import mpmath as mp
import numpy as np
import pytest
from complexity_oracles import exact_pointwise
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.gaussian_process.kernels import RBF, Matern

from rfdual import Box, Pool, as_kernel, pointwise_complexity, uniform_complexity
from rfdual.complexity.pointwise import precise
from rfdual.complexity.pointwise.posterior import Posterior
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


@pytest.mark.parametrize("nu", ORDERS)
def test_the_balls_hold_the_kernels_values(nu):
    rng, scales = np.random.default_rng(0), (0.3, 1.7)
    rows = 1000 + rng.random((2, 2))
    columns = rows[0] + np.append(0, np.geomspace(1e-12, 200, 20))[:, None] * rng.random((21, 2))
    kernel, balls = as_kernel(3 * Matern(scales, nu=nu) + 1, 2), np.frompyfunc(arb, 1, 1)
    with ctx.workprec(200):
        values = kernel.precise_values(balls(rows), balls(columns))
    with mp.workdps(90), ctx.workprec(400):
        for (i, j), value in np.ndenumerate(values):
            exact = exact_matern(nu, scales, 3)(rows[i], columns[j]) + 1
            assert value.overlaps(arb(str(exact))) and value.rad() < 1e-50


def test_300_points_of_a_gaussian_kernel_close():
    rng = np.random.default_rng(0)
    points, queries = rng.random((300, 2)), rng.random((3, 2))
    lower, upper = pointwise_complexity(RBF(0.3), points, queries)
    assert lower[0] == pytest.approx(2.11217e-10, rel=1e-5, abs=0)
    assert np.all(upper < (1 + 1e-6) * lower)


@pytest.mark.parametrize("bits", [53, 70, 80, 140])
def test_too_few_bits_give_a_wide_bracket_and_never_a_false_one(bits, monkeypatch):
    monkeypatch.setattr(precise, "MAX_POINTS", {bits: 100})
    points, queries = np.split(np.random.default_rng(1).random((14, 1)), [10])
    expected = exact_pointwise(exact_matern(np.inf, [1.0]), points, queries)
    lower, upper = precise.PreciseSolver(named_kernel("gaussian"), points).bounds(queries)
    assert np.all((lower <= expected) & (expected <= upper))
    assert (lower > 0.999 * upper).all() == (bits == 140)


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


def test_a_result_says_when_high_precision_was_skipped_for_size(monkeypatch):
    monkeypatch.setattr(precise, "_QUERY_WORK", 0)
    points, queries = np.linspace(0, 1, 10)[:, None], np.linspace(0.03, 0.08, 65)[:, None]
    few, many = (pointwise_complexity(RBF(), points, queries[:size]) for size in (64, 65))
    assert not few.notes and np.array_equal(few.lower, many.lower[:64]) and not many.lower[64]
    assert "first 64 queries" in many.notes[0] and "take too long" in many.notes[0]
    monkeypatch.setattr(precise, "MAX_POINTS", {64: 10})
    assert "not enough at 64 bits" in pointwise_complexity(RBF(), points, queries[:1]).notes[0]
    monkeypatch.setattr(precise, "MAX_POINTS", {256: 9})
    for found in (
        pointwise_complexity(RBF(), points, queries),
        uniform_complexity(RBF(), points, over=Pool(queries)),
        uniform_complexity(RBF(), points, over=Box(0, 1)),
    ):
        assert "too long with 10 points" in found.notes[0]


def test_a_dense_gaussian_box_has_a_positive_lower_bound(monkeypatch):
    monkeypatch.setattr("rfdual.complexity.box.evaluation_budget", lambda n: 4000)
    points = np.random.default_rng(0).random((40, 2))
    found = uniform_complexity(RBF(2.0), points, over=Box(0, [1, 1]))
    assert Posterior(as_kernel(RBF(2.0), 2), points).unresolved
    exact = exact_pointwise(exact_matern(np.inf, [2.0, 2.0]), points, [found.worst_point])
    assert 0.999 * exact <= found.lower <= exact <= found.upper


@pytest.mark.parametrize(("nu", "scale", "gap"), [(2.5, 2.0, 1e-7), (np.inf, 0.25, 1e-4)])
def test_a_box_closes_where_doubles_cannot_resolve_the_points(nu, scale, gap):
    points = np.append(np.random.default_rng(0).random(12), [0, 1, 0.5, 0.5 + gap])[:, None]
    found = uniform_complexity(named_kernel("matern", nu=nu, scale=scale), points, over=Box(0, 1))
    grid = np.vstack([found.worst_point, np.linspace(0.004, 0.996, 60)[:, None]])
    exact = exact_pointwise(exact_matern(nu, [scale]), points, grid)
    assert found.bracket.lower <= exact[0] and exact.max() <= found.bracket.upper
    assert found.bracket.upper < 1.02 * found.bracket.lower and not found.notes
    assert Posterior(as_kernel(Matern(scale, nu=nu), 1), points).unresolved
