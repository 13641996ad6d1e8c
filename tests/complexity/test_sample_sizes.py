import math

import numpy as np
import pytest
from complexity_oracles import sphere_kernel, uniform_points
from scipy.integrate import quad
from scipy.optimize import minimize_scalar

from rfdual import (
    Activation,
    Eigenvalues,
    Spectrum,
    l2_complexity,
    necessary_samples,
    population_complexity,
    sample_sphere,
    sufficient_samples,
    typical_samples,
    uniform_complexity,
)
from rfdual.complexity.sphere.effective_dimension import norm_weights
from rfdual.complexity.sphere.zonal_densities import zonal_coefficients
from rfdual.expansions.harmonics import legendre, multiplicities
from rfdual.sphere.activations import scaled_activation

# Computed apart, with Hölder's inequality alone and one ridge for both steps.
REFERENCE = [
    ("relu", 3, 0.0408, 1, 0.0, 9, 16.45, 919.6),
    ("relu", 10, 0.00224, 1, 0.0, 4.653e7, 2.045e8, 2.89e11),
    ("sigmoid", 10, 0.0101, 1, 0.0, 11, 10.96, 210.2),
    ("gelu", 1000, 0.000158, 1, 0.0, 462_000, 462_100, 1.826e7),
    ("gaussian", 10, 0.01, 1, 0.0, 4904, 6953, 545_500),
    ("ntk", 10, 0.3, 1, 0.0, 64, 466.3, 706_800),
    ("relu", 3, 0.0122, 1, 0.1, 2770, 4009, 8968),
    ("ntk", 10, 0.3, 1, 0.5, 479.6, 1761, 706_800),
    ("relu", 10, 0.00671, 1.2, 0.0, 61.11, None, 182_900),
    ("relu", 100, 0.00212, 1.5, 0.0, 86.77, None, 213_600),
    ("relu", 1000, 0.000671, 1.1, 0.0, 579.7, None, 3.816e10),
    ("relu", 1000, 0.000671, 1, 0.0, 4.856e41, 9.412e43, 3.524e50),
]


def variances(kernel, points, noise=0.0):
    """The squared worst error at 1000 random points."""
    sections = kernel(points, sample_sphere(1000, points.shape[1], 7))
    gram = kernel(points) + (noise**2 + 1e-12) * np.eye(len(points))
    return kernel.spectrum.trace - np.sum(sections * np.linalg.solve(gram, sections), axis=0)


@pytest.mark.parametrize("case", REFERENCE)
def test_the_counts_are_as_good_as_the_reference(case):
    name, dim, error, p, noise, necessary, typical, sufficient = case
    spectrum = Spectrum(name, dim)
    low = necessary_samples(spectrum, error, p=p, noise=noise)
    assert 0.998 <= low / necessary <= (1.002 if p == 1 else 1.2)
    assert low < sufficient_samples(spectrum, error, p=p, noise=noise) <= 1.005 * sufficient
    if typical:
        assert typical_samples(spectrum, error, noise=noise) == pytest.approx(typical, rel=1e-3)


@pytest.mark.parametrize(("dim", "noise"), [(3, 0.0), (10, 0.0), (3, 0.05), (10, 1.0)])
def test_the_sufficient_count_is_the_least_that_the_proof_allows(dim, noise):
    spectrum, error, delta = Spectrum("gelu", dim), 0.002, 0.01
    eigenvalues, counts = spectrum.eigenvalues(30), np.array(multiplicities(dim, 30), float)

    def proved(n):
        best = math.inf
        for ridge in np.geomspace(1e-12, 1e-3, 400):
            size = counts @ (eigenvalues / (eigenvalues + ridge))
            s = eigenvalues.max() / (eigenvalues.max() + ridge)
            t = np.roots([n / (2 * s * math.log(4 * size / s / delta)), -1 / 3, -size]).max()
            if t < 1:
                level, least = ridge * t / (1 - t), noise**2 / n / (1 - t)
                ridges = np.append(np.geomspace(1e-12, 1e-3, 400), max(least - level, 1e-12))
                sizes = (eigenvalues / (eigenvalues + ridges[:, None])) @ counts
                best = min(best, (sizes * np.maximum(level + ridges, least)).min())
        return math.sqrt(best)

    n = sufficient_samples(spectrum, error, delta, noise=noise)
    assert proved(1.005 * n) <= error < proved(0.95 * n)


@pytest.mark.parametrize("source", ["relu", "ntk", "laplace", scaled_activation("tanh", 2.0, 0.5)])
def test_the_necessary_number_is_where_the_listed_eigenvalues_leave_the_error(source):
    spectrum = Spectrum(source, 3)
    ranked = -np.sort(-np.repeat(spectrum.eigenvalues(60), 2 * np.arange(61) + 1))
    tails = spectrum.trace - np.cumsum(ranked)
    for n in (1, 7, 30):
        error = math.sqrt((tails[n - 1] + tails[n]) / 2)
        assert necessary_samples(spectrum, error) == n + 1 < sufficient_samples(spectrum, error)
        assert necessary_samples(spectrum, error / 9, p=2) == np.sum(ranked > (error / 9) ** 2)


@pytest.mark.parametrize(
    ("name", "dim", "error"), [("sigmoid", 10, 0.0101), ("relu", 3, 0.07), ("gaussian", 3, 0.3)]
)
def test_real_designs_lie_between_the_counts(name, dim, error):
    kernel = sphere_kernel(name, dim)
    spectrum = kernel.spectrum
    few = uniform_points(necessary_samples(spectrum, error) - 1, dim)
    many = uniform_points(sufficient_samples(spectrum, error), dim)
    assert uniform_complexity(kernel, few).attained > error
    assert population_complexity(spectrum, l2_complexity(kernel, many).upper).upper < error
    few = uniform_points(necessary_samples(spectrum, error / 2, p=2) - 1, dim)
    many = uniform_points(sufficient_samples(spectrum, error / 2, p=2), dim)
    assert l2_complexity(kernel, many).upper < error / 2 < l2_complexity(kernel, few).lower


@pytest.mark.parametrize(
    ("name", "dim", "error", "noise"),
    [("relu", 3, 0.06, 0.2), ("sigmoid", 10, 0.05, 0.3), ("gaussian", 2, 0.1, 0.5)],
)
def test_real_noisy_designs_lie_between_the_counts(name, dim, error, noise):
    kernel = sphere_kernel(name, dim)
    few = uniform_points(necessary_samples(kernel.spectrum, error, noise=noise) - 1, dim)
    many = uniform_points(sufficient_samples(kernel.spectrum, error, noise=noise), dim)
    assert 1.25 < variances(kernel, few, noise).mean() / error**2 < 1.5
    assert 0.2 < variances(kernel, many, noise).max() / error**2 < 1


@pytest.mark.parametrize(
    ("name", "dim", "error", "noise"),
    [("ntk", 10, 0.3, 0), ("relu", 30, 0.03, 0), ("gaussian", 10, 0.2, 0), ("relu", 3, 0.03, 0.1)],
)
def test_the_typical_count_gives_the_error_at_a_typical_point(name, dim, error, noise):
    kernel = sphere_kernel(name, dim)
    points = uniform_points(round(typical_samples(kernel.spectrum, error, noise=noise)), dim)
    assert variances(kernel, points, noise).mean() ** 0.5 == pytest.approx(error, rel=0.05)


def zonal_norm(function, dim, q):
    def integral(g):
        return quad(lambda a: g(math.cos(a)) * math.sin(a) ** (dim - 2), 0, math.pi, limit=200)[0]

    return (integral(lambda t: abs(function(t)) ** q) / integral(lambda t: 1)) ** (1 / q)


@pytest.mark.parametrize(("dim", "p"), [(2, 1.5), (3, 1.2), (40, 1.25)])
def test_the_densities_reach_the_norms_of_harmonics_and_the_weights_bound_them(dim, p):
    q = p / (p - 1)
    largest = np.abs(zonal_coefficients(dim, 8, p)).max(axis=0)
    for k in range(5):
        norm = zonal_norm(lambda t, k=k: legendre(dim, k, t)[k], dim, q)
        assert 0.98 * norm <= largest[k] <= (1 + 1e-7) * norm  # Hölder's inequality
        assert norm**2 <= (1 + 1e-7) * norm_weights(dim, 8, q)[k]


def test_the_counts_vanish_near_the_largest_norm_in_the_ball():
    spectrum = Spectrum(Eigenvalues("affine", [0.5, 0.05]), 10)

    def norm(angle):
        return zonal_norm(lambda t: (math.cos(angle) + math.sin(angle) * t) / 2**0.5, 10, 6)

    largest = -minimize_scalar(lambda angle: -norm(angle), bounds=(0, 1.5)).fun
    assert necessary_samples(spectrum, 1.001 * largest, p=1.2) == 0
    assert sufficient_samples(spectrum, 0.999 * largest, p=1.2) > 0
    assert necessary_samples(spectrum, 1) == sufficient_samples(spectrum, 1, noise=1) == 0


@pytest.mark.parametrize("seed", range(12))
def test_the_counts_are_ordered_and_grow_as_p_falls(seed):
    rng = np.random.default_rng(seed)
    spectrum = Spectrum(str(rng.choice(["relu", "tanh", "gaussian"])), int(2 * 500 ** rng.random()))
    share = 10 ** rng.uniform(-2, -0.3)
    error, enough = share * math.sqrt(spectrum.trace), 0
    for p in (2, 1.9, 1.3, 1.0001, 1):
        before, enough = enough, sufficient_samples(spectrum, error, p=p)
        assert necessary_samples(spectrum, error, p=p) <= enough >= 0.99 * before
        if p >= 1.3:
            ratio = share ** (-p / (p - 1))
            assert enough <= (8 * ratio + 2) * math.log(4 * (ratio + 1) / 0.05)


def test_a_function_that_is_integrated_in_doubles_gets_the_same_counts():
    exact, own = Spectrum("relu", 5), Spectrum(Activation("own", lambda t: t.clip(0), (0.0,)), 5)
    for options in ({}, {"p": 1.2}, {"noise": 0.1}):
        for count in (necessary_samples, sufficient_samples):
            expected = count(exact, 0.01, **options)
            assert count(own, 0.01, **options) == pytest.approx(expected, rel=0.01)


def test_far_degrees_are_counted_in_blocks():
    spectrum, ridge = Spectrum("relu", 2), 1e-16
    eigenvalues = spectrum.eigenvalues(10**6)
    size = 2 * np.sum(eigenvalues / (eigenvalues + ridge)) - 1
    assert size > 3000
    assert typical_samples(spectrum, (ridge * size) ** 0.5) == pytest.approx(size, rel=1e-3)


def test_past_the_reach_of_a_spectrum_the_numbers_stay_true():
    spectrum = Spectrum("laplace", 3)
    necessary = necessary_samples(spectrum, 1e-9)
    assert necessary > 1000 and spectrum.floor(necessary - 1) > 1e-9
    assert sufficient_samples(spectrum, 1e-9) == math.inf
    assert math.isnan(typical_samples(spectrum, 1e-9))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"spectrum": "relu"}, "Spectrum"),
        ({"error": 0}, "error"),
        ({"p": 2.5}, "p must"),
        ({"noise": math.nan}, "noise must"),
        ({"noise": 1, "p": 2}, "only for p = 1"),
    ],
)
def test_bad_input_is_refused(changes, message):
    for samples in (necessary_samples, sufficient_samples):
        with pytest.raises(ValueError, match=message):
            samples(**{"spectrum": Spectrum("relu", 3), "error": 0.1} | changes)
