import math
from itertools import count

import mpmath as mp
import numpy as np
import pytest
from claim_kit import assert_sound, quick_results
from scipy.special import zeta
from sklearn.kernel_ridge import KernelRidge

from rfdual.claims.corollary_24.checks import tabulate
from rfdual.claims.corollary_24.experiments.counts import affine_error, proved_counts
from rfdual.claims.corollary_24.experiments.networks import Target, tuned_kernel_errors
from rfdual.claims.corollary_24.experiments.power_law import (
    least_scaled_tail,
    proved_constant,
    tail_exponent,
)
from rfdual.complexity.sphere.zonal_densities import zonal_coefficients
from rfdual.expansions.powers import log_tail_constant, polynomial_tail_constant
from rfdual.experiments.points import circle_points
from rfdual.sphere.convert import as_kernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum

POWERS = ["step", "relu", "relu2", "relu3"]


def test_the_claim_holds():
    assert_sound("corollary_24", "holds")


def test_part_2_meets_both_branches_of_its_minimum():
    rows = quick_results("corollary_24")["noisy"]
    assert set(rows["noise"] > rows["trivial"]) == {False, True}


@pytest.mark.parametrize("power", range(4))
@pytest.mark.parametrize("dim", [2, 3, 7, 200])
def test_each_step_behind_the_proved_constant(power, dim):
    spectrum = Spectrum(POWERS[power], dim)
    scale = mp.mpf(2) ** (dim - 1) * mp.gamma(dim / 2) ** 2 / mp.factorial(dim - 2)
    scale *= (math.factorial(power) / math.pi) ** 2
    masses = spectrum.masses(400)
    for degree in range(power + 1, 400, 2):
        v = degree + dim / 2
        assert masses[degree] >= scale * (v - 1) * v ** (-2 * power - 3)
    assert masses[degree] <= 1.2 ** (2 * power + 3) * scale * v ** (-2 * power - 2)
    assert least_scaled_tail(spectrum, tail_exponent(power, dim)) >= proved_constant(power, dim)


def circle_ratio(power):
    """The limit of the minimax error over the floor, for equally spaced points; see proofs.md."""
    order, (nodes, weights) = 2 * power + 2, np.polynomial.legendre.leggauss(32)
    u = (nodes + 1) / 4
    even, odd = (zeta(order, v / 2) + zeta(order, 1 - v / 2) for v in (u, 1 - u))
    return math.sqrt(2 * (order - 1) * weights @ (even * odd / (even + odd))) / 2**order


def test_on_the_circle_the_error_has_its_closed_form():
    assert circle_ratio(0) == pytest.approx(math.pi / 2)  # that of Brownian motion
    last = quick_results("corollary_24")["circle"].iloc[-1]
    assert last["attained"] / last["floor"] == pytest.approx(circle_ratio(1), rel=0.05)


def test_on_the_circle_the_noisy_complexity_has_its_closed_form():
    last, order = quick_results("corollary_24")["circle_noisy"].iloc[-1], 4
    assert last["noise"] == pytest.approx(last["trivial"])
    square, scale = last["noise"] ** 2 / last["n"], 9 * math.exp(log_tail_constant(1, 2))
    exact = math.pi * square / (3 * math.sin(math.pi / order)) * (scale / square) ** (1 / order)
    assert last["population_lower"] ** 2 == pytest.approx(exact, rel=0.01)


def test_the_least_scaled_tail_matches_brute_force_and_can_undercut_the_limit():
    spectrum = Spectrum("relu3", 3)
    least = min(m**3.5 * spectrum.tail(m) for m in range(1, 3000))
    assert least_scaled_tail(spectrum, 3.5) == pytest.approx(least)
    assert least < 0.8 * math.exp(log_tail_constant(3, 3))


@pytest.mark.parametrize("power", range(4))
def test_the_polynomial_constant_is_below_the_limit_and_of_its_order(power):
    ratios = [
        math.exp(log_tail_constant(power, dim)) / polynomial_tail_constant(power, dim)
        for dim in (2, 3, 10, 1000, 10_000)
    ]
    assert ratios[0] == pytest.approx(1) and ratios == sorted(ratios)
    assert ratios[-1] == pytest.approx(ratios[-2], rel=0.03)


def limit_degree(accuracy):
    """As d grows, the degrees' shares of the trace tend to ReLU's squared Hermite coefficients."""
    left, share = 1 / 2 - 1 / math.pi, 1 / (2 * math.pi)
    for degree in count(2, 2):
        left -= share
        if left <= accuracy**2:
            return degree
        share *= (degree - 1) ** 2 / ((degree + 1) * (degree + 2))


@pytest.mark.parametrize("accuracy", [0.3, 0.1, 0.05])
def test_the_limit_degree_is_that_of_a_high_dimension(accuracy):
    spectrum = Spectrum("relu", 10_000)
    assert limit_degree(accuracy) == spectrum.degree_for(accuracy**2 * spectrum.trace)


def test_both_barron_counts_grow_with_the_limit_degree():
    counts = proved_counts(dims=[5000, 10_000], ps=[1.0], accuracy=0.03, delta=0.05)
    slopes = np.diff(np.log2(counts[["necessary", "sufficient"]]), axis=0)
    np.testing.assert_allclose(slopes, limit_degree(0.03), atol=0.5)


@pytest.mark.parametrize("dim", [3, 18, 19, 300])
def test_the_distance_from_affine_functions_bounds_that_of_real_members(dim):
    spectrum = Spectrum("relu", dim)
    exact = math.sqrt(spectrum.eigenvalues(2)[2] / spectrum.trace)
    assert exact <= affine_error(spectrum, 2) <= 1.03 * exact
    assert (affine_error(spectrum, 2) <= 0.03) == (dim >= 19)
    squares = zonal_coefficients(dim, 32, 1.2)[:, 2:] ** 2 @ spectrum.masses(32)[2:]
    farthest = math.sqrt(squares.max() / spectrum.trace)
    assert farthest <= affine_error(spectrum, 1.2) <= 3 * farthest
    assert affine_error(spectrum, 1) ** 2 == pytest.approx(spectrum.mass_beyond(1) / spectrum.trace)


def test_on_the_circle_the_target_is_a_network_of_barron_norm_below_1():
    """Solve for the coefficients of equally spaced neurons, by a Fourier transform."""
    target, grid = Target(Spectrum("relu", 2), 20, np.random.default_rng(0)), circle_points(4096)
    neuron, spike = np.fft.rfft(np.maximum(grid[:, 0], 0)), target.spike(grid)
    ratio = np.fft.rfft(spike) / np.where(np.abs(neuron) > 1e-9, neuron, np.inf)
    coefficients = np.fft.irfft(ratio)
    np.testing.assert_allclose(np.fft.irfft(ratio * neuron), spike, atol=1e-10)
    assert len(grid) * coefficients @ coefficients == pytest.approx(1, rel=1e-3)
    assert np.abs(coefficients).sum() < 1
    neurons = np.maximum(grid @ target.neurons.T, 0)
    np.testing.assert_allclose(target(grid), (neurons[:, 0] - neurons[:, 1]) / 4 + spike / 2)


@pytest.mark.parametrize(("dim", "rank"), [(3, 4), (3, 200), (10, 20), (30, 3200), (100, 3200)])
def test_the_spike_is_in_the_unit_ball_high_and_small_on_average(dim, rank):
    spectrum, rng = Spectrum("relu", dim), np.random.default_rng(0)
    target, kernel = Target(spectrum, rank, rng), as_kernel("relu", dim)
    points = np.vstack([target.pole, sample_sphere(500, dim, rng)])
    values = target.spike(points)
    assert values @ np.linalg.solve(kernel(points), values) <= 1  # the least norm of any such f
    assert values[0] == pytest.approx(target.height) and values[0] >= spectrum.floor(rank) - 1e-12
    mean_square = np.mean(target.spike(sample_sphere(100_000, dim, rng)) ** 2)
    assert mean_square <= spectrum.eigenvalue(rank + 1)


def test_the_kernel_rival_is_as_good_as_a_fine_search_of_the_targets_own_kernel():
    rng, kernel = np.random.default_rng(0), as_kernel("relu", 10)
    target = Target(Spectrum("relu", 10), 400, rng)
    points, test = sample_sphere(200, 10, rng), sample_sphere(300, 10, rng)
    tuned = tuned_kernel_errors(target, points, test, [50, 200])
    for n, error in zip([50, 200], tuned, strict=True):
        gram, cross, labels = kernel(points[:n]), kernel(test, points[:n]), target(points[:n])
        models = (KernelRidge(alpha, kernel="precomputed") for alpha in np.logspace(-8, 0, 17))
        fits = np.array([model.fit(gram, labels).predict(cross) for model in models])
        best = np.sqrt(np.mean((fits - target(test)) ** 2, axis=1)).min()
        assert error == pytest.approx(best, rel=0.05)


def test_the_two_norms_of_the_network_share_their_rows():
    rows = tabulate(quick_results("corollary_24")).query("experiment == 'networks'")
    means = rows.pivot(index=["dim", "n"], columns="quantity", values="mean")
    assert (means["l2_error"] < means["uniform_error"]).all()
    assert means["test_maximum"].iloc[-1] < means["uniform_error"].iloc[-1] / 3
