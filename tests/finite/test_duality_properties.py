"""What must hold on every model, and on degenerate ones."""

import math

import numpy as np
import pytest
from finite_oracles import largest_at, random_model
from hypothesis import given
from hypothesis import strategies as st

from rfdual.finite.approximation import approximation_error
from rfdual.finite.estimation import i_complexity
from rfdual.finite.model import FiniteModel
from rfdual.finite.recheck import recheck

INF = math.inf
SIDES = [i_complexity, approximation_error]

sides = st.sampled_from(SIDES)
models = st.builds(random_model, st.integers(0, 10**6), st.integers(3, 4), st.integers(2, 5))
ps = st.sampled_from([1, 1.37, 1.5, 2, 4, INF])
spaces = ps | st.just("barron")
qs = st.sampled_from([1, 2, INF])
rs = st.sampled_from([1.2, 2, 3, INF])
epsilons = st.sampled_from([0, 0.01, 0.1, 0.5])
settings = st.tuples(spaces, qs, rs, epsilons)


def assert_same(first, second, factor=1.0):
    assert first.closed and second.closed
    assert max(factor * first.lower, second.lower) <= min(factor * first.upper, second.upper)


@given(models, spaces, qs | st.just(3.3), rs, epsilons)
def test_the_two_sides_agree_and_their_witnesses_hold(model, p, q, r, eps):
    found = [side(model, p, q, r, eps) for side in SIDES]
    assert_same(*found)
    for side in found:
        assert recheck(model, side.witness, p, q, r, eps) >= side.lower


@given(st.integers(0, 10**6), spaces, st.sampled_from([1, 1.5, 2, 4]), rs, epsilons)
def test_relaxations_stay_above_the_best_witness(seed, p, q, r, eps):
    model = random_model(seed, 10 if seed % 2 else 22, 14, 3)
    relaxed = approximation_error(model, p, q, r, eps, max_programs=0)
    assert relaxed.upper >= i_complexity(model, p, q, r, eps, max_programs=24).lower


@given(sides, models, settings)
def test_the_value_grows_with_eps_but_no_faster_than_it(side, model, setting):
    *exponents, eps = setting
    small, large = (side(model, *exponents, scale * (eps + 0.01)) for scale in (1, 2))
    assert small.lower <= large.upper and large.lower <= 2 * small.upper


@given(sides, models, ps, settings)
def test_the_ball_shrinks_as_p_grows(side, model, p, setting):
    other, *rest = setting
    wide, narrow = (other, p) if other == "barron" else sorted([other, p])
    assert side(model, narrow, *rest).lower <= side(model, wide, *rest).upper


@given(sides, models, settings, st.sampled_from([-3.0, 1e-150, 1e150]))
def test_scaling_the_features_and_eps_scales_the_value(side, model, setting, factor):
    *exponents, eps = setting
    scaled = FiniteModel(factor * model.phi, model.rho, model.pi, model.nu)
    assert_same(side(model, *setting), side(scaled, *exponents, abs(factor) * eps), abs(factor))


@given(sides, models, settings, st.integers(0, 100))
def test_the_order_of_atoms_and_inputs_does_not_matter(side, model, setting, seed):
    rows, columns = map(np.random.default_rng(seed).permutation, model.phi.shape)
    phi = model.phi[rows][:, columns]
    permuted = FiniteModel(phi, model.rho[rows], model.pi[columns], model.nu[rows])
    assert_same(side(model, *setting), side(permuted, *setting))


@given(sides, models, settings, st.floats(0.1, 0.9))
def test_splitting_an_atom_and_an_input_changes_nothing(side, model, setting, share):
    def split(weights):
        return np.r_[share * weights[0], (1 - share) * weights[0], weights[1:]]

    rows, columns = (np.r_[0, :size] for size in model.phi.shape)
    finer = FiniteModel(model.phi[rows][:, columns], *map(split, (model.rho, model.pi, model.nu)))
    assert_same(side(model, *setting), side(finer, *setting))


@pytest.mark.parametrize("side", SIDES)
class TestDegenerateModels:
    @pytest.mark.parametrize("p", [1.5, 2, "barron"])
    @pytest.mark.parametrize("q", [1, 2, INF])
    def test_nothing_is_left_to_estimate(self, side, p, q):
        for model in random_model(0, 6, 3, 3), FiniteModel(np.zeros((3, 2))):
            found = side(model, p, q)
            assert found.closed and found.lower == 0 and found.upper < 1e-11

    @pytest.mark.parametrize("p", [1.5, 2, "barron"])
    @pytest.mark.parametrize("q", [1, 2, INF])
    def test_a_huge_eps_is_as_good_as_observing_a_dead_input(self, side, p, q):
        phi = np.vstack([np.zeros(3), random_model(0, 3, 3).phi])
        blind, noisy = FiniteModel(phi, nu=[1, 0, 0, 0]), FiniteModel(phi)
        assert_same(side(blind, p, q), side(noisy, p, q, 2, 1e12))

    @pytest.mark.parametrize("eps", [1e-9, 1e-4, 0.3])
    def test_a_value_as_small_as_eps_keeps_its_digits(self, side, eps):
        found = side(random_model(0, 3, 6, 3), 1.5, INF, INF, eps)
        assert eps in found and found.relative_width < 1e-4

    def test_weight_zero_hides_an_atom_from_f_p_but_not_from_barron(self, side):
        model = FiniteModel([[0, 0], [1, 5]], pi=[1, 0], nu=[1, 0])
        assert 1 in side(model, 1, INF) and 5 in side(model, "barron", INF)

    def test_weight_zero_hides_an_input_from_l_q_but_not_from_the_uniform_norm(self, side):
        model = FiniteModel([[0], [1], [5]], rho=[0, 1, 0], nu=[1, 0, 0])
        assert 1 in side(model, 2, 50) and 5 in side(model, 2, INF)

    def test_exact_observations_count_however_light(self, side):
        phi = random_model(0, 4, 4).phi
        even, light = (FiniteModel(phi, nu=nu) for nu in ([0.5, 0.5, 0, 0], [1, 1e-40, 0, 0]))
        assert_same(side(even, 1.5, INF), side(light, 1.5, INF))


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("seed", range(3))
def test_rounding_along_an_idle_atom_is_not_taken_for_an_unseen_function(side, seed):
    # Step features of full row rank, every input observed, and a sixth atom that none excites.
    rows = ("0001000", "1110101", "1011100", "1101000", "0010100", "0001101")
    weights = random_model(seed, 6, 7)
    phi = np.array([[float(digit) for digit in row] for row in rows])
    model = FiniteModel(phi, weights.rho, weights.pi, weights.rho)
    exact = max(largest_at(model, index, 2, 2, 0.01) for index in range(6))
    found = side(model, 2, INF, 2, 0.01)
    assert found.closed and found.lower == pytest.approx(exact, rel=1e-5)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("q", "r"), [(4, 4), (1.5, 3), (3, INF)])
def test_a_norm_no_stronger_than_the_observed_one_is_at_most_eps(side, q, r):
    model = random_model(0, 20, 60)
    found = side(FiniteModel(model.phi, model.rho, model.pi, model.rho), 1.5, q, r, 1e-3)
    # So small an eps leaves room for the function that equals it at every input.
    assert found.closed and 1e-3 in found


def test_sign_patterns_give_way_to_a_bracket():
    within, past = (i_complexity(random_model(0, size + 1, 8, 1), 2, 1) for size in (16, 17))
    assert within.closed and within.method == "every sign pattern"
    assert not past.closed and 0 < past.lower < past.upper


def test_a_model_too_large_for_any_program_gets_a_bracket(monkeypatch):
    monkeypatch.setattr("cvxpy.Problem.solve", lambda *_, **__: pytest.fail("solved a program"))
    found = i_complexity(random_model(0, 960, 1000, 950), 1.5, INF)
    assert 0 < found.lower < found.upper < 3 * found.lower


def test_the_transposed_model_gives_the_error_of_random_features():
    model = random_model(0, 6, 7)
    features = np.sqrt(model.rho)[:, None] * model.phi
    chosen = np.linalg.qr(features[:, :3])[0]
    residuals = features - chosen @ chosen.T @ features
    transposed = model.transpose().observe([0, 1, 2])
    assert np.linalg.norm(residuals * np.sqrt(model.pi), 2) in approximation_error(transposed, 2, 2)
    assert np.linalg.norm(residuals, axis=0).max() in i_complexity(transposed, 2, INF)
