import tracemalloc

import cvxpy as cp
import mpmath as mp
import numpy as np
import pytest
from complexity_oracles import exact_gaussian, exact_pointwise, sphere_kernel, uniform_points
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern

from rfdual import Box, Pool, l2_complexity, pointwise_complexity, uniform_complexity

POINTS, ROWS = uniform_points(6, 3), uniform_points(20, 3, seed=1)
POOL = Pool(ROWS, np.arange(1, 21) ** 2)


def semidefinite_l2(kernel, points, pool, eps):
    """The primal problem in explicit features; with two constraints its relaxation is exact."""
    joint = np.vstack([points, pool.points])
    eigenvalues, vectors = np.linalg.eigh(kernel(joint, joint))
    seen, unseen = np.split(vectors * np.sqrt(eigenvalues.clip(0)), [len(points)])
    outer = cp.Variable((len(joint), len(joint)), PSD=True)
    limits = [cp.trace(outer) <= 1, cp.trace(seen.T @ seen @ outer) / eps**2 <= len(points)]
    size = cp.trace(unseen.T * pool.weights @ unseen @ outer)
    return np.sqrt(cp.Problem(cp.Maximize(size), limits).solve(cp.CLARABEL))


@pytest.mark.parametrize("eps", [0.02, 0.2, 5.0])
@pytest.mark.parametrize("kernel", [Matern(0.7), sphere_kernel("relu", 3), DotProduct() ** 2])
def test_l2_is_the_value_of_the_semidefinite_program(kernel, eps):
    points = np.vstack([POINTS, POINTS[:2]])
    found = l2_complexity(kernel, points, eps, over=POOL)
    expected = semidefinite_l2(kernel, points, POOL, eps)
    assert found.lower - 1e-6 <= expected <= found.upper + 1e-6
    assert found.relative_width <= 2e-4


@pytest.mark.parametrize("eps", [0.1, 0.3, 0.5])
def test_l2_closes_where_two_unrelated_functions_are_mixed(eps):
    # The heavy row is observed and takes eps²; the other row takes the rest of the norm.
    found = l2_complexity(RBF(0.01), [[0.0]], eps, over=Pool([[0.0], [9.0]], [3, 1]))
    assert np.sqrt(0.75 * eps**2 + 0.25 * (1 - eps**2)) in found
    assert found.relative_width < 1e-4


@pytest.mark.parametrize("shrink", [1.0, 0.01, 1e-3, 1e-4])
def test_noiseless_brackets_hold_the_high_precision_values(shrink):
    points, pool = shrink * POINTS, Pool(shrink * ROWS[:10], POOL.weights[:10])
    with mp.workdps(60):
        gram, cross, prior = (
            mp.matrix([[exact_gaussian(x, y) for y in right] for x in left])
            for left, right in ((points, points), (points, pool.points), (pool.points,) * 2)
        )
        root = mp.diag([mp.sqrt(weight) for weight in pool.weights])
        left = prior - cross.T * gram**-1 * cross
        l2 = mp.sqrt(max(mp.eigsy(root * left * root, eigvals_only=True)))
        floor = mp.sqrt(sum(sorted(mp.eigsy(root * prior * root, eigvals_only=True))[:4]))
    found = uniform_complexity(RBF(), points, over=pool)
    assert l2 in found.l2
    assert exact_pointwise(exact_gaussian, points, pool.points).max() in found.bracket
    assert floor - 1e-6 <= found.floor <= floor
    assert found.bracket.relative_width < 0.01 and not found.notes
    if shrink == 1:
        assert max(found.l2.relative_width, found.bracket.relative_width) < 1e-9


@pytest.mark.parametrize("eps", [0.0, 0.05])
def test_the_worst_point_attains_the_lower_end_and_unweighted_rows_do_not_count(eps):
    lower = pointwise_complexity(Matern(), POINTS, ROWS, eps).lower
    second, first = np.argsort(lower)[-2:]
    found = uniform_complexity(Matern(), POINTS, eps, over=Pool(ROWS, np.arange(20) != first))
    assert np.array_equal(found.worst_point, ROWS[second])
    assert found.attained == found.bracket.lower == pytest.approx(lower[second])


def test_without_a_domain_a_scikit_learn_kernel_is_bounded_on_the_whole_sphere():
    whole = uniform_complexity(Matern(), POINTS)
    heights, turns = (np.arange(600) + 0.5) / 300 - 1, np.pi * (1 + 5**0.5) * np.arange(600)
    radii = np.sqrt(1 - heights**2)
    spiral = np.column_stack([radii * np.cos(turns), radii * np.sin(turns), heights])
    dense = uniform_complexity(Matern(), POINTS, over=Pool(spiral))
    assert 0.98 * whole.bracket.lower < dense.bracket.lower <= whole.bracket.upper
    assert dense.l2.upper == pytest.approx(whole.l2.upper, rel=2e-3)
    assert dense.floor == pytest.approx(whole.floor, rel=2e-3)


def test_weights_act_like_repeated_rows():
    weighted = uniform_complexity(Matern(), POINTS, 0.1, over=Pool(ROWS, 1 + np.arange(20) // 10))
    repeated = uniform_complexity(Matern(), POINTS, 0.1, over=Pool(np.vstack([ROWS, ROWS[10:]])))
    assert weighted.floor == pytest.approx(repeated.floor)
    assert weighted.l2.upper == pytest.approx(repeated.l2.upper, rel=2e-4)


def test_a_large_pool_is_streamed_and_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr("rfdual.complexity.pool.SMALL_POOL", 300)
    times, points = np.linspace(0, 1, 200_001)[:, None], np.arange(1, 101)[:, None] / 100
    kernel = lambda X, Y: np.minimum(X, Y.T)  # noqa: E731
    tracemalloc.start()
    found = uniform_complexity(kernel, points, over=Pool(times))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(times) * len(points) / 5
    assert 0.05 in found.bracket and found.bracket.relative_width < 1e-6  # a Brownian bridge
    assert found.l2 is None and 0.02 < found.floor < 0.05 and "300 evenly" in found.notes[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: uniform_complexity(Matern(), 2 * POINTS), r"unit sphere.*Pool.*Box"),
        (lambda: l2_complexity(np.minimum, POINTS), r"Supported.*Profile.*pool"),
        (lambda: uniform_complexity(Matern(), POINTS, over=ROWS), r"Pool\(points\).*ndarray"),
        (lambda: uniform_complexity(Matern(), POINTS[:, :2], over=POOL), "pool has 3"),
        (lambda: l2_complexity(Matern(), POINTS, over=Box(0, [1] * 3)), "not on a Box"),
        (lambda: l2_complexity(RBF(), POINTS, over=Pool(np.ones((10**5, 3)))), "GB.*10,000"),
        (lambda: l2_complexity(sphere_kernel("relu", 3), POINTS, over=Pool(2 * ROWS)), "sphere"),
        (lambda: Pool(ROWS, [1, 2]), "one per row"),
        (lambda: Pool(ROWS, -np.ones(20)), "at least 0"),
        (lambda: Pool(ROWS, np.zeros(20)), "not all 0"),
        (lambda: Pool([[np.nan]]), "NaN"),
    ],
)
def test_a_wrong_kernel_or_domain_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
