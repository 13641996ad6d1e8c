"""The spectra of named kernels, profiles, lists of eigenvalues and scaled activations."""

import json
import math
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
from precise_activations import PRECISE
from precise_kernels import on_sphere
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern, WhiteKernel

from rfdual.complexity.sphere.population import population_complexity
from rfdual.expansions import network_masses
from rfdual.expansions.harmonics import multiplicity
from rfdual.kernels.families import named_kernel
from rfdual.kernels.profiles import Eigenvalues, Profile
from rfdual.sphere.activations import Activation, scaled_activation
from rfdual.sphere.spectrum import OutOfReachError, Spectrum

REFERENCE = json.loads((Path(__file__).parents[1] / "data/profile_spectra.json").read_text())


def close(value, rel=1e-10):
    return pytest.approx(value, rel=rel, abs=0)


def coefficient(function, dim, degree, step):
    """E[function(t) P_k(t)] in a high dimension, by the trapezoidal rule in the angle."""

    def integrand(angle):
        t = mp.cos(angle)
        before, current = t, mp.mpf(1)
        for k in range(degree):
            back = mp.mpf(k) / max(k + dim - 2, 1)
            before, current = current, (1 + back) * t * current - back * before
        return function(t) * current * mp.sin(angle) ** (dim - 2)

    angles = [mp.pi / 2 + j * mp.mpf(step) for j in range(-int(0.7 / step), int(0.7 / step))]
    return step * mp.fsum(map(integrand, angles)) / mp.beta(0.5, (dim - 1) / 2)


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: row["kernel"]["family"])
def test_reference_spectra(row):
    spectrum = Spectrum(named_kernel(**row["kernel"]), row["dim"])
    assert list(spectrum.eigenvalues(8)) == close(row["eigenvalues"])
    assert {m: spectrum.tail(int(m)) for m in row["tails"]} == close(row["tails"])


@pytest.mark.parametrize(
    ("kernel", "degree"),
    [
        (named_kernel("ntk", depth=6), 45),
        (named_kernel("laplace", scale=0.2), 30),
        (named_kernel("matern", nu=7.5), 12),
    ],
)
def test_high_degrees_in_dimension_1000(kernel, degree):
    with mp.workdps(70):
        exact = coefficient(on_sphere(kernel), 1000, degree, 0.008)
    assert Spectrum(kernel, 1000).eigenvalues(degree)[-1] == close(float(exact))


@pytest.mark.parametrize(("dim", "scale"), [(2, 0.002), (3, 30.0), (50, 0.01), (10_000, 0.05)])
def test_the_gaussian_has_bessel_eigenvalues(dim, scale):
    spectrum = Spectrum(named_kernel("gaussian", scale=scale), dim)
    z, half = mp.mpf(scale) ** -2, mp.mpf(dim) / 2
    for k in (0, 1, 40):
        bessel = mp.besseli(k + half - 1, z) * mp.exp(-z)
        exact = multiplicity(dim, k) * mp.gamma(half) * (2 / z) ** (half - 1) * bessel
        assert spectrum.masses(k)[k] == close(float(exact), 5e-11)
    assert spectrum.masses(40).sum() + spectrum.mass_beyond(40) == close(1.0, 5e-11)


@pytest.mark.parametrize("scale", [1e-3, 1.0, 1e4])
def test_laplace_on_the_ordinary_sphere_ends_like_its_cusp(scale):
    # The chord -r has the masses 4/((2k - 1)(2k + 3)), and so the tails 1/(2k + 1) + 1/(2k + 3).
    spectrum, k = Spectrum(named_kernel("laplace", scale=scale), 3), 4096
    tolerance = 1e-12 + (k * scale) ** -2
    assert spectrum.mass_beyond(k) * scale == close(1 / (2 * k + 1) + 1 / (2 * k + 3), tolerance)


@pytest.mark.parametrize("nu", [0.1, 1.0, 2.3, 100.0])
def test_any_matern_order_agrees_with_quadrature_of_its_values(nu):
    kernel = named_kernel("matern", nu=nu, scale=0.5)
    measured = Spectrum(Profile("own", kernel.profile), 4)
    assert Spectrum(kernel, 4).masses(30) == pytest.approx(measured.masses(30), abs=1e-11)


def test_a_deep_network_against_a_finer_rule(monkeypatch):
    kernel = named_kernel("ntk", depth=16)
    monkeypatch.setattr(network_masses, "_LAYER_WORK", 0)
    coarse = Spectrum(kernel, 2)
    monkeypatch.setattr(network_masses, "_LAYER_WORK", 16 * 200)
    assert Spectrum(kernel, 2).masses(coarse.reach) == close(coarse.masses(coarse.reach), 1e-14)


def test_past_the_reach_it_says_so():
    spectrum = Spectrum("laplace", 2)
    assert spectrum.tail(8000) > spectrum.mass_beyond(4096) > 0
    for request in (lambda: spectrum.tail(10**4), lambda: spectrum.eigenvalues(4097)):
        with pytest.raises(OutOfReachError, match="up to degree 4096"):
            request()


@pytest.mark.parametrize(("family", "dim"), [("gaussian", 3), ("ntk", 10), ("laplace", 1000)])
def test_a_profile_in_doubles_answers_within_its_tolerance_or_refuses(family, dim):
    exact, own = Spectrum(family, dim), Spectrum(Profile("own", named_kernel(family).profile), dim)
    degree = own.degree_for(0.0, 60)
    shortfall = exact.masses(degree) - own.masses(degree)
    assert shortfall.min() >= 0 and shortfall.max() < 1e-7
    assert own.mass_surely_beyond(3) <= exact.mass_beyond(3) <= own.mass_beyond(3)
    answered = 0
    for m in (int(2.5**j) for j in range(60)):
        try:
            assert exact.tail(m) * (1 - 2e-6) <= own.tail(m) <= exact.tail(m) * (1 + 1e-14)
            answered += 1
            assert own.eigenvalue(m) == close(exact.eigenvalue(m), 1e-6)
        except OutOfReachError:
            pass
    assert 5 <= answered < 60
    for eps in (0.1, 1e-4, 1e-9):
        one, other = population_complexity(exact, eps), population_complexity(own, eps)
        assert other.lower <= one.upper and one.lower <= other.upper


def test_a_function_as_an_activation_has_the_squared_eigenvalues_of_the_profile():
    profile, activation = (Spectrum(kind("exp", np.exp), 5) for kind in (Profile, Activation))
    assert activation.eigenvalues(4) == close(profile.eigenvalues(4) ** 2)


def test_scikit_learns_kernels_are_sources():
    assert Spectrum(Matern(0.5), 3).name == "matern(nu=1.5, scale=0.5)"
    quadratic = Spectrum(DotProduct(1.0) ** 2, 3)
    assert quadratic.eigenvalues(3) == pytest.approx([4 / 3, 2 / 3, 2 / 15, 0], abs=1e-13)


@pytest.mark.parametrize(("name", "degree"), [("tanh", 61), ("gelu", 40), ("arctan", 41)])
def test_long_weights_keep_their_digits_far_out(name, degree):
    spectrum = Spectrum(scaled_activation(name, math.sqrt(1000)), 1000)
    with mp.workdps(40):
        exact = coefficient(lambda t: PRECISE[name](math.sqrt(1000) * t), 1000, degree, 0.003)
    assert spectrum.coefficients(degree)[-1] == close(float(exact))
    assert spectrum.exact and 0 < spectrum.tail(10**300) < 1e-12


def test_the_weight_norm_of_a_power_is_a_factor():
    plain, scaled = Spectrum("relu2", 4), Spectrum(scaled_activation("relu2", 3.0), 4)
    for m in (1, 10**40):
        assert scaled.tail(m) == close(81 * plain.tail(m))
        assert scaled.eigenvalue(m) == close(81 * plain.eigenvalue(m))
    assert scaled.masses(5000)[-2] == close(81 * plain.masses(5000)[-2])


@pytest.mark.parametrize(
    ("source", "dim", "message"),
    [
        (Profile("p", np.tanh), 10, "not positive definite.*degree 3"),
        (
            Profile("p", lambda t: np.exp(-(np.arccos(t) ** 2))),
            3,
            "not positive definite.*degree 8",
        ),
        (Profile("p", lambda t: 2 * t * t - 1), 3, "degree 0"),  # but it is one on the circle
        (Profile("p", lambda t: t - 0.1 * t**40), 1000, "not positive definite"),
        (Profile("p", lambda t: np.exp(t.astype(np.float32))), 3, "in double precision"),
        (Profile("p", lambda t: np.arccos(1.5 * t)), 3, "not finite"),
        (Profile("p", math.exp), 3, "elementwise"),
        (Eigenvalues("e", np.ones(500)), 1000, "trace"),
        (named_kernel("gaussian", scale=[1, 2]), 2, "box or a pool"),
        (named_kernel("gaussian", scale=0.01), 1000, "larger scale"),
        (RBF() + WhiteKernel(), 3, "Supported are"),
        (np.exp, 3, "Profile"),
        ("rbf", 3, "gaussian"),
    ],
)
def test_what_has_no_spectrum_is_refused_with_the_reason(source, dim, message):
    with pytest.raises(ValueError, match=message):
        Spectrum(source, dim)
