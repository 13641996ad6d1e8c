import math

import numpy as np
import pytest
from complexity_oracles import sphere_kernel

from rfdual.claims.theorem_22.experiments.on_samples import spectral_level
from rfdual.complexity.sphere.population import population_complexity
from rfdual.expansions.harmonics import multiplicity
from rfdual.experiments.fits.bounds import (
    bound_exponent,
    covariance_level,
    sup_norm_bound,
    uniform_error_bound,
)


@pytest.mark.parametrize("l2_norm", [1e-3, 0.02, 1.0])
@pytest.mark.parametrize(("activation", "dim"), [("relu", 3), ("step", 10), ("gelu", 5)])
def test_the_best_split_is_that_of_brute_force(activation, dim, l2_norm):
    spectrum = sphere_kernel(activation, dim).spectrum
    least, m = math.inf, 1
    while math.sqrt(m) * l2_norm < least and m < 20_000:
        least, m = min(least, 2 * spectrum.floor(m) + math.sqrt(m) * l2_norm), m + 1
    assert sup_norm_bound(spectrum, 2.0, l2_norm) == pytest.approx(least)


def test_the_explicit_bound_by_its_formula():
    spectrum, n, trace = sphere_kernel("relu", 3).spectrum, 1500, 1 / 6
    squared = 2 * 0.1 * math.sqrt(trace / n) * (1 + math.sqrt(2 * math.log(20)))
    level = 10 * trace * math.log(20 * n) / n
    sums = [2 * spectrum.floor(m) + math.sqrt(m * (2 * squared + 4 * level)) for m in range(1, 30)]
    assert uniform_error_bound(spectrum, n, 0.1, 0.05) == pytest.approx(min(sums))


@pytest.mark.parametrize(("activation", "dim"), [("relu", 3), ("step", 10), ("sigmoid", 30)])
def test_the_pointwise_inequality_loses_at_most_a_factor_two(activation, dim):
    spectrum = sphere_kernel(activation, dim).spectrum
    for eps in np.logspace(-5, 0, 6) * math.sqrt(spectrum.trace):
        exact = population_complexity(spectrum, eps)
        assert exact.lower * (1 - 1e-8) <= sup_norm_bound(spectrum, 1.0, eps) <= 2 * exact.upper


@pytest.mark.parametrize("dim", [3, 10])
def test_far_beyond_any_sample_the_bound_has_the_rate_of_equation_35(dim):
    spectrum, beta = sphere_kernel("relu", dim).spectrum, 1.5 / (dim - 1)
    sizes = [int(multiplicity(dim + 1, degree) ** (4 * beta + 2)) for degree in (150, 400)]
    near, far = (uniform_error_bound(spectrum, n, 0.15, 0.05) for n in sizes)
    slope = math.log(far / near) / math.log(sizes[1] / sizes[0])
    assert slope == pytest.approx(-bound_exponent(beta), rel=0.03)


def test_random_points_meet_the_spectral_level_and_half_of_the_circle_does_not():
    spectrum, n, rng = sphere_kernel("relu", 2).spectrum, 400, np.random.default_rng(0)
    level, eigenvalues = spectral_level(spectrum, n, 0.05), spectrum.eigenvalues(60)
    assert level < covariance_level(n, 0.05, math.sqrt(spectrum.trace))

    def needed(angles):
        waves = np.sqrt(2 * eigenvalues[1:]) * np.exp(1j * np.outer(angles, np.arange(1, 61)))
        features = np.column_stack([np.full(n, eigenvalues[0] ** 0.5), waves.real, waves.imag])
        whole = np.diag([*eigenvalues, *eigenvalues[1:]])
        return np.linalg.eigvalsh(whole - 2 * features.T @ features / n)[-1]

    assert max(needed(angles) for angles in rng.uniform(0, 2 * np.pi, (20, n))) < level
    assert needed(rng.uniform(0, np.pi, n)) > 10 * level
