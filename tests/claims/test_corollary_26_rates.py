import math

import mpmath as mp
import numpy as np
import pytest
from precise_activations import PRECISE

from rfdual.claims.corollary_26.derivatives import MAX_ORDER, derivative_peak
from rfdual.claims.corollary_26.tail_law import greatest_product
from rfdual.complexity.explicit_bounds import covariance_level
from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.sphere.sample_sizes import necessary_samples, sufficient_samples
from rfdual.sphere.spectrum import Spectrum

SMOOTH = ["sigmoid", "softplus", "arctan", "gelu", "silu", "tanh"]


@pytest.mark.parametrize("name", SMOOTH)
def test_derivative_peaks_match_differences_in_high_precision(name):
    grid = [*np.linspace(0, 2.5, 101), 30.0]
    with mp.workdps(20):
        sizes = np.abs([list(mp.diffs(PRECISE[name], t, 6)) for t in grid]).max(axis=0)
    for order in range(1, 7):
        peak = derivative_peak(name, order)
        assert float(sizes[order]) <= peak.upper
        assert float(sizes[order]) == pytest.approx(peak.lower, rel=0.01)
    assert derivative_peak(name, MAX_ORDER).relative_width < 0.7


@pytest.mark.parametrize(("name", "dim"), [("gelu", 2), ("sigmoid", 3), ("arctan", 40)])
def test_the_greatest_product_matches_brute_force(name, dim):
    spectrum = Spectrum(name, dim)
    products = [m * spectrum.tail(m) for m in range(3000)]
    assert greatest_product(spectrum) == (np.argmax(products), pytest.approx(max(products)))


def test_the_peak_is_half_way_through_the_linear_level():
    at, peak = greatest_product(Spectrum("arctan", 200))
    assert (at, round(peak, 4)) == (100, 0.2476)


@pytest.mark.parametrize(("dim", "expected"), [(10, 4.7e7), (30, 1.1e19), (100, 2.3e43)])
def test_necessary_samples_for_relu(dim, expected):
    spectrum = Spectrum("relu", dim)
    error = 0.01 * math.sqrt(spectrum.trace)
    n = necessary_samples(spectrum, error)
    assert spectrum.floor(n - 1) > error >= spectrum.floor(n + n // 1000)
    assert n == pytest.approx(expected, rel=0.05)


def test_sufficient_samples_are_the_least_that_the_guarantee_allows():
    spectrum = Spectrum("gelu", 50)
    root = math.sqrt(spectrum.trace)
    n = sufficient_samples(spectrum, 0.1 * root, 0.01)
    at, before = (
        population_complexity(spectrum, math.sqrt(covariance_level(m, 0.01, root))).upper
        for m in (n, 0.99 * n)
    )
    assert at <= 0.1 * root < before
    assert necessary_samples(spectrum, root) == 0
    assert sufficient_samples(Spectrum("relu", 1000), 1e-4) == math.inf
    with pytest.raises(ValueError, match="error must"):
        necessary_samples(spectrum, 0.0)
