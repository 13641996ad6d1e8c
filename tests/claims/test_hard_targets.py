"""The hard targets, sequence model and search against direct computations."""

import math

import cvxpy as cp
import numpy as np
import pytest

from rfdual.claims.theorem_22.experiments.error_search import Errors, largest_errors, zonal_values
from rfdual.claims.theorem_22.experiments.on_sphere import sphere_errors
from rfdual.complexity.sphere.population import population_complexity
from rfdual.expansions.harmonics import multiplicity
from rfdual.experiments.designs.linear_risk import hard_target
from rfdual.experiments.fits.circle import circle_errors
from rfdual.experiments.fits.hard_targets import NoisyLevels, decay_exponent
from rfdual.experiments.fits.sequence_model import ball_error, ball_ridges
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum


@pytest.mark.parametrize(
    ("kernel", "dim", "beta"),
    [("relu", 2, 1.5), ("step", 5, 1 / 8), ("ntk", 3, 0.25), ("laplace", 3, 0.25)],
)
def test_the_decay_exponent_of_a_power_law(kernel, dim, beta):
    assert decay_exponent(Spectrum(kernel, dim)) == pytest.approx(beta, rel=0.01)


@pytest.mark.parametrize("kernel", ["sigmoid", "arctan", "gaussian"])
def test_a_smooth_kernel_has_no_decay_exponent(kernel):
    assert decay_exponent(Spectrum(kernel, 3)) == math.inf


def test_merged_levels_keep_the_degrees_of_freedom():
    spectrum, variance = Spectrum("relu", 3), 1e-9
    exact = np.sum(spectrum.masses(4000) / (spectrum.eigenvalues(4000) + variance))
    merged = NoisyLevels.of(spectrum, variance).degrees_of_freedom(variance)
    assert merged == pytest.approx(exact, rel=2e-3)


def test_the_ridge_of_the_ball_against_a_cone_program():
    rng = np.random.default_rng(0)
    eigenvalues, seen = np.arange(1.0, 21) ** -2, rng.normal(size=20)
    fit = cp.Variable(20)
    cp.Problem(cp.Minimize(cp.norm(fit - seen)), [cp.norm(fit / np.sqrt(eigenvalues)) <= 1]).solve()
    ours = seen * eigenvalues / (eigenvalues + ball_ridges(eigenvalues, seen**2))
    assert ours == pytest.approx(fit.value, abs=1e-4)


def test_the_model_against_one_coordinate_for_each_harmonic():
    spectrum, variance, rng = Spectrum("relu", 3), 1e-4, np.random.default_rng(0)
    degrees = [k for k in range(41) if spectrum.eigenvalues(40)[k] > 0]
    counts = np.array([multiplicity(3, k) for k in degrees])
    by_degree = spectrum.eigenvalues(40)[degrees]
    levels = NoisyLevels(by_degree, counts * by_degree, variance)
    eigenvalues = np.repeat(by_degree, counts)
    at_pole = np.concatenate([math.sqrt(count) * np.eye(count)[0] for count in counts])
    noise = math.sqrt(variance) * rng.normal(size=(600, len(eigenvalues)))
    starts, errors = np.cumsum([0, *counts[:-1]]), []
    for ridge in levels.ridges():
        truth = at_pole * eigenvalues / (eigenvalues + ridge)
        truth /= math.sqrt(truth**2 @ (1 / eigenvalues))
        seen = truth + noise
        missed = seen * eigenvalues / (eigenvalues + ball_ridges(eigenvalues, seen**2)) - truth
        by_level = np.sqrt(counts * np.add.reduceat(missed**2, starts, axis=1))
        errors.append([np.abs(missed @ at_pole).mean(), by_level.sum(axis=1).mean()])
    model = [ball_error(levels, rng) for _ in range(30)]
    ends = np.mean([(error.lower, error.upper) for error in model], axis=0)
    assert ends == pytest.approx(np.max(errors, axis=0), rel=0.1)


def test_the_model_brackets_the_error_of_real_samples_on_the_circle():
    spectrum, rng, n = Spectrum("relu", 2), np.random.default_rng(0), 10**10
    real = circle_errors(
        kernel="relu", noise=0.1, sizes=[n], draws=4, spectrum=spectrum.to_arrays(), rng=rng
    ).mean()
    model = ball_error(NoisyLevels.of(spectrum, 0.1**2 / n), rng)
    assert real["ball_peak"] == pytest.approx(model.lower, rel=0.1)
    assert real["ball_uniform"] < model.upper


def test_the_model_brackets_the_error_of_real_samples_in_ten_dimensions():
    spectrum, rng, n = Spectrum("gelu", 10), np.random.default_rng(0), 400
    sample = {"points": sample_sphere(3 * n, 10, rng).reshape(3, n, 10)}
    real = sphere_errors(
        kernel="gelu", noise=0.1, spectrum=spectrum.to_arrays(), sample=sample, rng=rng
    )
    assert real["ball_uniform"].mean() in ball_error(NoisyLevels.of(spectrum, 0.1**2 / n), rng)


@pytest.mark.parametrize("name", ["relu", "gelu"])
def test_each_target_is_the_tallest_of_its_l2_norm_and_the_last_is_the_kernel(name):
    spectrum = Spectrum(name, 10)
    levels = NoisyLevels.of(spectrum, 1e-6)
    for ridge in levels.ridges():
        peak = hard_target(SphereKernel(spectrum), np.ones(1), ridge).item()
        tallest = population_complexity(spectrum, np.linalg.norm(levels.target(ridge)))
        assert peak == pytest.approx(tallest.upper, rel=0.01)
    assert peak == pytest.approx(math.sqrt(spectrum.trace))


@pytest.mark.parametrize("name", ["relu", "gelu", "ntk"])
def test_the_search_against_a_fine_grid_on_the_circle(name):
    kernel, rng = SphereKernel(Spectrum(name, 2)), np.random.default_rng(0)
    points, pole = sample_sphere(9, 2, rng), sample_sphere(1, 2, rng)[0]
    profiles = np.cos(np.outer([1, 3], np.linspace(0, np.pi, 4097)))
    errors = Errors(kernel, points, rng.normal(size=(6, 9)), profiles, np.arange(6) % 2, pole)
    angles = np.linspace(0, 2 * np.pi, 20_000)
    grid = np.column_stack([np.cos(angles), np.sin(angles)])
    assert zonal_values(profiles[1], grid[:, 0]) == pytest.approx(np.cos(3 * angles), abs=1e-6)
    found = largest_errors(errors, np.vstack([points, sample_sphere(100, 2, rng)]))
    assert found == pytest.approx(np.abs(errors.on(grid)).max(axis=1), rel=3e-3)


def test_the_search_finds_the_peak_of_a_linear_error_in_high_dimension():
    kernel, rng = SphereKernel(Spectrum("relu", 200)), np.random.default_rng(0)
    point, profiles = sample_sphere(1, 200, rng), np.zeros((1, 3))
    pair = np.vstack([point, -point])  # the difference of their kernels is linear
    errors = Errors(
        kernel, pair, np.array([[1.0, -1.0]]), profiles, np.zeros(1, int), -point[0, ::-1]
    )
    found = largest_errors(errors, sample_sphere(100, 200, rng))
    assert found == pytest.approx(kernel.spectrum.trace, rel=0.01)
