import math

import mpmath as mp
import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermevander
from precise_activations import PRECISE

from rfdual.claims.corollary_26.experiments.derivatives import MAX_ORDER, derivative_peak
from rfdual.claims.corollary_26.experiments.tail_law import greatest_product
from rfdual.claims.corollary_26.experiments.weight_norms import samples_needed
from rfdual.expansions.harmonics import multiplicity
from rfdual.sphere.activations import get_activation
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


@pytest.mark.parametrize("name", ["sigmoid", "softplus", "tanh"])
def test_the_count_for_long_weights_is_that_of_the_hermite_coefficients(name):
    """At d = 1000 the mass of degree k is off its Gaussian limit by about k²/d."""
    grid, degrees = np.linspace(-20, 20, 2001), range(61)
    weights, values = np.exp(-(grid**2) / 2), get_activation(name)(grid)
    basis = hermevander(grid, 60) / np.sqrt([float(math.factorial(k)) for k in degrees])
    shares = ((weights * values) @ basis) ** 2 / (weights @ values**2) / weights.sum()
    counts = np.array([float(multiplicity(1000, k)) for k in degrees])[shares > 1e-20]
    kept = 1 - np.array([1.3, 1 / 1.3]) * 0.01**2
    low, high = np.log10(np.interp(kept, np.cumsum(shares[shares > 1e-20]), np.cumsum(counts)))
    found = samples_needed(name=name, scaled=True, dims=[1000], accuracy=0.01, delta=0.05)
    assert low <= found["log10_necessary"].item() <= high
