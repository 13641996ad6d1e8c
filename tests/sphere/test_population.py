import math

import cvxpy as cp
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rfdual.complexity.sphere.population import population_complexity
from rfdual.sphere.activations import ACTIVATIONS, Activation
from rfdual.sphere.spectrum import Spectrum


@pytest.mark.parametrize(("name", "dim"), [("relu3", 3), ("gelu", 30), ("sigmoid", 2)])
@pytest.mark.parametrize("share", [0.3, 0.01])
def test_the_bracket_matches_a_direct_program(name, dim, share):
    spectrum = Spectrum(name, dim)
    root = math.sqrt(spectrum.trace)
    density = cp.Variable(201)
    small = cp.norm(cp.multiply(spectrum.coefficients(200) / root, density)) <= share
    peak = cp.Maximize(spectrum.amplitudes(200) / root @ density)
    value = root * cp.Problem(peak, [cp.norm(density) <= 1, small]).solve(solver=cp.CLARABEL)
    bracket = population_complexity(spectrum, share * root)
    assert (bracket.lower, bracket.upper) == pytest.approx((value, value), rel=1e-5)


@given(
    st.sampled_from(list(ACTIVATIONS)), st.integers(2, 1000), st.floats(-3, 0), st.integers(1, 99)
)
def test_the_bracket_is_narrow_concave_and_between_the_spectral_bounds(name, dim, exponent, m):
    spectrum = Spectrum(name, dim)
    eps = 10**exponent * math.sqrt(spectrum.trace)
    bracket, doubled = (population_complexity(spectrum, e) for e in (eps, 2 * eps))
    assert bracket.relative_width < 1e-7
    assert bracket.lower <= doubled.upper and doubled.lower <= 2 * bracket.upper
    assert bracket.lower <= spectrum.floor(m) + math.sqrt(m) * eps
    assert bracket.upper >= min(1, eps * math.sqrt(m / spectrum.trace)) * spectrum.floor(m)


def test_the_ends_of_the_range():
    spectrum = Spectrum("relu", 10)
    assert population_complexity(spectrum, 0).upper == 0
    assert math.sqrt(0.05) in population_complexity(spectrum, math.inf)
    tiny = population_complexity(spectrum, 1e-200)
    assert 0 < tiny.lower < tiny.upper < 1e-6
    for eps in (-1.0, math.nan):
        with pytest.raises(ValueError, match="eps"):
            population_complexity(spectrum, eps)


@pytest.mark.parametrize("name", ["step", "tanh"])
def test_an_own_activation_gets_a_bracket_that_holds_the_exact_value(name):
    own = Spectrum(Activation("own", ACTIVATIONS[name].function, ACTIVATIONS[name].kinks), 4)
    for eps in (0.1, 1e-5, 1e-12, 1e-20):
        exact, bracket = (population_complexity(s, eps) for s in (Spectrum(name, 4), own))
        assert bracket.lower <= exact.upper and exact.lower <= bracket.upper
