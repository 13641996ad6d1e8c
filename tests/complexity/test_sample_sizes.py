import math

import numpy as np
import pytest
from complexity_oracles import sphere_kernel, uniform_points

from rfdual import Spectrum, necessary_samples, sufficient_samples, uniform_complexity
from rfdual.sphere.activations import scaled_activation


@pytest.mark.parametrize("source", ["relu", "ntk", "laplace", scaled_activation("tanh", 2.0, 0.5)])
def test_the_necessary_number_is_where_the_listed_eigenvalues_leave_the_error(source):
    spectrum = Spectrum(source, 3)
    ranked = -np.sort(-np.repeat(spectrum.eigenvalues(60), 2 * np.arange(61) + 1))
    tails = spectrum.trace - np.cumsum(ranked)
    for n in (1, 7, 30):
        error = math.sqrt((tails[n - 1] + tails[n]) / 2)
        assert necessary_samples(spectrum, error) == n + 1 < sufficient_samples(spectrum, error)


def test_the_sufficient_number_of_random_points_reaches_the_error():
    kernel = sphere_kernel("sigmoid", 3)
    n = sufficient_samples(kernel.spectrum, 0.4)
    assert n < 1000
    assert uniform_complexity(kernel, uniform_points(n, 3), 1e-3).bracket.upper < 0.4


def test_past_the_reach_of_a_spectrum_both_numbers_stay_true():
    spectrum = Spectrum("laplace", 3)
    necessary = necessary_samples(spectrum, 1e-9)
    assert necessary > 1000 and spectrum.floor(necessary - 1) > 1e-9
    assert sufficient_samples(spectrum, 1e-9) == math.inf


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("relu", 0.1), "Spectrum"), ((Spectrum("relu", 3), 0), "error")],
)
def test_bad_input_is_refused(arguments, message):
    for samples in (necessary_samples, sufficient_samples):
        with pytest.raises(ValueError, match=message):
            samples(*arguments)
