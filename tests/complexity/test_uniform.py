import json
import math
import tracemalloc
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
from complexity_oracles import (
    awkward_designs,
    exact_erf,
    exact_pointwise,
    exact_relu,
    sphere_kernel,
    uniform_points,
)
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from sklearn.gaussian_process.kernels import Matern

from rfdual.complexity.pointwise.posterior import Posterior
from rfdual.complexity.sphere import at_points
from rfdual.complexity.sphere.antipodes import _dependent
from rfdual.complexity.sphere.at_points import unresolved_floor
from rfdual.complexity.sphere.quartic import _least_on_sphere, quartic_upper
from rfdual.complexity.worst_case import pointwise_complexity, uniform_complexity
from rfdual.kernels.profiles import Eigenvalues
from rfdual.limits import bracket_bytes
from rfdual.sphere.activations import Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum

DATA = Path(__file__).parents[1] / "data"
DESIGNS = awkward_designs(uniform_points(14, 3))


@pytest.mark.parametrize("case", json.loads((DATA / "designs.json").read_text()))
def test_the_reference_designs(case):
    points = np.loadtxt(DATA / case["points"], delimiter=",", skiprows=1)
    found = uniform_complexity(sphere_kernel("relu", points.shape[1]), points, case["eps"])
    assert found.floor == pytest.approx(case["floor"], rel=1e-8)
    assert case["l2"] in found.l2 and found.l2.relative_width <= 1e-3
    assert found.bracket.lower >= 0.999 * case["uniform_attained"]
    assert case["uniform_attained"] <= found.bracket.upper <= 1.01 * case["uniform_upper"]


@pytest.mark.parametrize(("dim", "n"), [(3, 50), (3, 300), (10, 150), (20, 600), (100, 200)])
def test_relu_brackets_are_narrow(dim, n):
    bracket = uniform_complexity(sphere_kernel("relu", dim), uniform_points(n, dim)).bracket
    assert bracket.upper <= 1.5 * bracket.lower


@pytest.mark.parametrize("eps", [0.0, 0.01])
@pytest.mark.parametrize("activation", ["step", "relu", "relu3", "softplus"])
def test_on_a_circle_the_search_finds_what_a_fine_grid_does(activation, eps):
    kernel, points = sphere_kernel(activation, 2), uniform_points(7, 2)
    angles = np.linspace(0, 2 * np.pi, 20_000)
    grid = pointwise_complexity(kernel, points, np.c_[np.cos(angles), np.sin(angles)], eps)
    found = uniform_complexity(kernel, points, eps)
    assert found.attained == pytest.approx(grid.lower.max(), rel=1e-4)
    assert grid.lower.max() <= found.bracket.upper


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize(("activation", "exact"), [("relu", exact_relu), ("erf", exact_erf)])
def test_the_witness_of_a_singular_design_holds_in_high_precision(activation, exact, design):
    found = uniform_complexity(sphere_kernel(activation, 3), DESIGNS[design])
    queries = np.vstack([found.worst_point, uniform_points(10, 3, seed=1)])
    values = exact_pointwise(exact, DESIGNS[design], queries)
    assert 0.99 * values[0] <= found.attained <= values[0]
    assert found.floor < found.bracket.lower and values.max() <= found.bracket.upper


@pytest.mark.parametrize("eps", [0.0, 1e-14])
@pytest.mark.parametrize("activation", ["relu", "gelu"])
def test_a_tight_cluster(activation, eps):
    points = np.eye(4)[0] + 1e-5 * uniform_points(40, 4)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    kernel = sphere_kernel(activation, 4)
    bracket, one = (uniform_complexity(kernel, x, eps).bracket for x in (points, points[:1]))
    assert 0 < bracket.lower <= bracket.upper <= one.upper * (1 + 1e-3)


def test_a_tiny_eps_gives_nearly_the_upper_end_of_zero():
    kernel, points = sphere_kernel("relu", 3), DESIGNS["antipodes"]
    tiny, zero = (uniform_complexity(kernel, points, eps).bracket for eps in (1e-300, 0.0))
    assert (tiny.lower, tiny.upper) == pytest.approx((zero.lower, zero.upper), rel=1e-3)


def test_duplicates_change_nothing_without_misfit():
    plain, repeated = (
        uniform_complexity(sphere_kernel("relu", 3), DESIGNS[name]).bracket
        for name in ("plain", "duplicates")
    )
    assert (repeated.lower, repeated.upper) == pytest.approx((plain.lower, plain.upper), rel=1e-3)


@pytest.mark.parametrize("design", ["near-duplicates", "antipodes"])
def test_the_bound_that_ignores_unresolved_observations(design):
    kernel, points, probes = sphere_kernel("relu", 3), DESIGNS[design], uniform_points(30, 3, 1)
    posterior = Posterior(kernel, points)
    largest = exact_pointwise(exact_relu, points, probes).max()
    assert posterior.unresolved in (2, 3)
    assert 0.2 * largest < unresolved_floor(posterior, probes) <= largest


def test_a_smooth_kernel_is_bracketed_far_below_rounding():
    found = uniform_complexity(sphere_kernel("sigmoid", 3), uniform_points(150, 3))
    assert found.floor < found.attained <= found.bracket.upper < min(1e-10, 3 * found.attained)


@pytest.mark.parametrize("eps", [0.0, 1e-4])
@pytest.mark.parametrize(("activation", "dim", "n"), [("relu", 12, 200), ("relu3", 5, 18)])
def test_the_quartic_upper_end_is_above_the_worst_point(activation, dim, n, eps):
    kernel, points = sphere_kernel(activation, dim), uniform_points(n, dim)
    attained = uniform_complexity(kernel, points, eps).attained
    assert attained <= quartic_upper(kernel, points, eps, 2.5 * attained) < 2 * attained


@given(st.integers(0, 999), st.integers(2, 4), st.sampled_from([0.0, 0.1, 1.0, 10.0]))
def test_the_quartic_bound_is_below_the_polynomial(seed, dim, scale):
    rng, x = np.random.default_rng(seed), uniform_points(4000, dim)
    linear, squares = scale * rng.normal(size=(40, dim)), rng.normal(size=(40, dim, dim))
    squares += squares.transpose(0, 2, 1)
    values = ((x @ linear.T + np.einsum("qi,nij,qj->qn", x, squares, x)) ** 2).sum(axis=1)
    bound = _least_on_sphere(linear, squares[:, *np.triu_indices(dim)])
    assert 0.3 * values.min() < bound <= values.min() * (1 + 1e-12)


def test_a_users_activation_agrees_with_the_built_in_one():
    own = SphereKernel(Spectrum(Activation("own", lambda t: np.maximum(t, 0), kinks=(0.0,)), 3))
    found, built_in = (
        uniform_complexity(kernel, DESIGNS["plain"]).bracket
        for kernel in (own, sphere_kernel("relu", 3))
    )
    assert (found.lower, found.upper) == pytest.approx((built_in.lower, built_in.upper), rel=2e-3)


def test_a_users_smooth_activation_beyond_its_reach_still_has_an_upper_end():
    own, points = SphereKernel(Spectrum(Activation("own", np.tanh), 2)), uniform_points(60, 2)
    found = uniform_complexity(own, points)
    assert math.isnan(found.floor)
    assert uniform_complexity(sphere_kernel("tanh", 2), points).bracket.lower in found.bracket


def test_seed_progress_and_memory():
    kernel, points, calls = sphere_kernel("relu", 5), uniform_points(200, 5), []
    tracemalloc.start()
    first = uniform_complexity(kernel, points, progress=lambda *call: calls.append(call))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < bracket_bytes(200, 5)
    assert calls == sorted(calls) and calls[-1] == ("worst point", 1.0)
    assert uniform_complexity(kernel, points).bracket == first.bracket
    assert uniform_complexity(kernel, points, seed=1).bracket.upper == first.bracket.upper


def test_one_point_and_a_huge_eps_leave_the_trivial_bound():
    kernel = sphere_kernel("relu", 3)
    for points, eps in ((uniform_points(1, 3), 0.0), (DESIGNS["plain"], 1e200)):
        bracket = uniform_complexity(kernel, points, eps).bracket
        assert (bracket.lower, bracket.upper) == pytest.approx([math.sqrt(1 / 6)] * 2, rel=1e-2)


def cap_with_equator(tilt):
    """Points of a cap, and four antipodal pairs on its rim; a tilt rounds them off their plane."""
    cap = np.abs(uniform_points(10, 3)) * [[1, -1, 1]]
    ring = np.array([[1, 0, 0], [0, 1, 0], [0.6, 0.8, 0], [-0.8, 0.6, 0]])
    turn = Rotation.from_rotvec([tilt, 2 * tilt, 0]).as_matrix()
    return np.vstack([cap @ turn, ring @ turn, -(ring @ turn)]), -turn[2:]


@pytest.mark.parametrize("tilt", [0.0, 0.3])
def test_antipodal_pairs_on_one_great_circle(tilt, monkeypatch):
    monkeypatch.setattr(at_points, "_MAX_PRECISE_WORK", 0)  # as for a large design
    points, pole = cap_with_equator(tilt)
    lower, upper = pointwise_complexity(sphere_kernel("relu", 3), points, pole)
    exact = exact_pointwise(exact_relu, points, pole)
    assert 0.999 * exact <= lower <= exact <= upper
    found = uniform_complexity(sphere_kernel("relu", 3), points)
    assert lower <= found.attained <= exact_pointwise(exact_relu, points, [found.worst_point])


def test_the_equator_of_a_half_sphere():
    cap = uniform_points(40, 3)
    cap[:, 2] = np.abs(cap[:, 2])
    rim, pole = cap_with_equator(0.0)
    ends = pointwise_complexity(sphere_kernel("relu", 3), np.vstack([cap, rim[10:]]), pole)
    assert np.ravel(ends) == pytest.approx([0.1142068] * 2, rel=1e-6)


@given(st.integers(0, 999), st.integers(1, 3), st.integers(2, 4))
def test_exact_dependence_agrees_with_the_rank_of_the_monomials(seed, degree, rank):
    rng = np.random.default_rng(seed)
    points = rng.integers(1, 9, (12, rank)) @ rng.integers(-4, 5, (rank, 5)) / 64.0
    monomials = np.array([reduce(np.kron, [x] * degree) for x in points])
    ranks = [0] + [np.linalg.matrix_rank(monomials[: j + 1]) for j in range(12)]
    assert _dependent(points, degree).tolist() == np.flatnonzero(np.diff(ranks) == 0).tolist()


def test_further_queries_change_no_end_and_skipped_precision_is_noted(monkeypatch):
    monkeypatch.setattr(at_points, "_MAX_PRECISE_WORK", 6e5)
    kernel, points, queries = (
        sphere_kernel("erf", 2),
        uniform_points(30, 2),
        uniform_points(300, 2, 1),
    )
    few, many = (pointwise_complexity(kernel, points, queries[:size]) for size in (3, 300))
    assert np.array(many)[:, :3] == pytest.approx(np.array(few), rel=1e-9, abs=0)
    assert not few.notes and "take too long" in many.notes[0]
    last = pointwise_complexity(kernel, points, queries[-3:])
    assert (many.lower[-3:] <= last.upper).all() and (last.lower <= many.upper[-3:]).all()
    assert many.upper.max() < 1e-3 * Posterior(kernel, points).bounds(queries, 0.0).upper.min()


def test_a_scikit_learn_kernel_on_unit_vectors_needs_no_domain():
    found = uniform_complexity(Matern(), DESIGNS["plain"])
    ends = pointwise_complexity(Matern(), DESIGNS["plain"], uniform_points(5000, 3, seed=1))
    assert 0.99 * found.attained < ends.lower.max() <= found.attained < found.bracket.upper


def test_a_kernel_of_finite_rank_is_settled_by_enough_points():
    found = uniform_complexity(Eigenvalues("quadratic", [1.0, 1.0, 1.0]), DESIGNS["plain"])
    assert found.floor == found.bracket.lower == 0 and found.bracket.upper < 1e-5
