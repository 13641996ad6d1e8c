import math

import numpy as np
import pytest
from scipy.integrate import quad

from rfdual.claims.theorem_19.zonal import PolynomialTarget, SingularTarget, cap_target
from rfdual.sphere.activations import Activation
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import OutOfReachError, Spectrum


def expect(function, dim):
    """E function(t) for a coordinate of a uniform point."""

    def integral(f):
        def integrand(angle):
            return float(f(math.cos(angle))) * math.sin(angle) ** (dim - 2)

        return quad(integrand, 0, math.pi, points=[math.pi / 2], epsabs=0, epsrel=1e-10)[0]

    return integral(function) / integral(lambda t: 1.0)


@pytest.mark.parametrize(
    ("name", "dim", "p"),
    [("relu", 2, 1.2), ("relu", 5, 1.5), ("step", 20, 1.2), ("gelu", 100, 1.5)],
)
def test_values_by_quadrature_agree_with_norms_by_series(name, dim, p):
    spectrum = Spectrum(name, dim)
    target = SingularTarget(spectrum, (dim - 1) / 4, p)
    assert expect(lambda t: target.profile(t) ** 2, dim) == pytest.approx(target.l2_norm**2, 1e-8)
    product = expect(lambda t: target.profile(t) * spectrum.activation(t), dim)
    assert target.neuron_products(np.eye(dim)[:1])[0] == pytest.approx(product, rel=1e-8, abs=0)
    assert target.truncation_error() < 1e-14


def test_a_singular_target_is_in_f_p_and_outside_the_rkhs():
    target = SingularTarget(Spectrum("relu", 9), 2.25, 1.2)
    assert expect(lambda t: target.density(t) ** 1.2, 9) == pytest.approx(1)
    assert expect(target.density, 9) == pytest.approx(target.mean)
    assert target.density_norm(1.2) == pytest.approx(1)
    assert target.density_norm(2) == target.density_norm(math.inf) == target.rkhs_norm == math.inf
    squares = target.partial_rkhs_norms(4000) ** 2
    assert squares[4000] / squares[2000] == pytest.approx(2 ** (4 * 2.25 - 9 + 1), rel=0.01)


@pytest.mark.parametrize("name", ["step", "relu", "relu2", "relu3", "sigmoid", "gelu", "erf"])
def test_a_finite_rkhs_norm_is_the_limit_of_the_partial_ones(name):
    target = SingularTarget(Spectrum(name, 20), 1.0, 2)
    assert target.rkhs_norm == pytest.approx(target.partial_rkhs_norms(100)[-1], rel=1e-10)
    assert target.rkhs_norm < target.density_norm(2)


def test_a_polynomial_target_is_the_average_of_its_neurons():
    rng, spectrum = np.random.default_rng(0), Spectrum("relu", 4)
    target = PolynomialTarget(spectrum, [0.5, -1.0, 2.0, 3.0])
    weights, points = sample_sphere(400_000, 4, rng), sample_sphere(5, 4, rng)
    average = spectrum.activation(points @ weights.T) @ target.density(weights[:, 0]) / len(weights)
    assert target(points) == pytest.approx(average, abs=0.01)
    assert target.density_norm(2) == pytest.approx(math.sqrt(14.25))
    assert target.rkhs_norm == pytest.approx(math.sqrt(5.25))  # ReLU has no degree 3
    assert target.density_norm(4) ** 4 == pytest.approx(expect(lambda t: target.density(t) ** 4, 4))
    assert target.density_norm(math.inf) == pytest.approx(0.5 - 2 + 6 + 12)


@pytest.mark.parametrize("singular", [False, True])
def test_the_exact_error_of_a_neuron_sum_matches_sampling(singular):
    rng, spectrum = np.random.default_rng(1), Spectrum("relu", 10)
    target = SingularTarget(spectrum, 2.5, 1.5) if singular else PolynomialTarget(spectrum, [1, 2])
    weights, points = sample_sphere(520, 10, rng), sample_sphere(20_000, 10, rng)
    fits = np.stack([target.density(weights[:, 0]) / 520, np.zeros(520)])
    squares = (fits @ spectrum.activation(weights @ points.T) - target(points)) ** 2
    exact = target.l2_error(weights, fits)
    assert np.all(abs(exact**2 - squares.mean(1)) < 5 * squares.std(1) / math.sqrt(20_000))
    assert target.l2_error(weights, fits[0]) == pytest.approx(exact[0])


@pytest.mark.parametrize(("dim", "degree"), [(3, 4), (5, 100), (30, 100)])
def test_a_cap_has_the_density_that_it_names(dim, degree):
    target = cap_target(Spectrum("relu", dim), degree)
    mean = expect(lambda t: (1 + t) ** degree, dim)
    assert target.density([0.9, 1.0]) == pytest.approx(np.array([1.9, 2.0]) ** degree / mean)
    moment = expect(lambda t: ((1 + t) ** degree / mean) ** 1.2, dim)
    assert target.density_norm(1.2) ** 1.2 == pytest.approx(moment, rel=1e-4)


def test_bad_input_is_named():
    spectrum = Spectrum("relu", 5)
    with pytest.raises(ValueError, match="p \\* order"):
        SingularTarget(spectrum, 1.5, 1.5)
    with pytest.raises(ValueError, match="at least 1"):
        SingularTarget(spectrum, 1.0, 0.5)
    with pytest.raises(ValueError, match="as many coefficients"):
        PolynomialTarget(spectrum, [1.0]).l2_error(np.eye(5), np.ones(4))
    with pytest.raises(OutOfReachError, match="partial_rkhs_norms"):
        _ = SingularTarget(Spectrum(Activation("own", np.sin), 5), 1.0).rkhs_norm
