import json
import math
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rfdual.expansions.harmonics import multiplicity
from rfdual.expansions.powers import log_tail_constant
from rfdual.sphere.activations import ACTIVATIONS, Activation
from rfdual.sphere.spectrum import OutOfReachError, Spectrum

REFERENCE = json.loads((Path(__file__).parents[1] / "data/spectra.json").read_text())
POWERS = ["step", "relu", "relu2", "relu3"]
LEAKY = Activation("leaky", lambda t: np.maximum(t, 0.1 * t), (0.0,))


def close(value, rel=1e-9):
    return pytest.approx(value, rel=rel, abs=0)


def taylor(name, n):
    """The n-th Taylor coefficient at 0, in closed form."""
    if name in ("gelu", "silu") and n > 0:
        root = mp.sqrt(2)
        gaussian = taylor("erf", n - 1) / root ** (n - 1) / 2 + (n == 1) / 2
        return gaussian if name == "gelu" else taylor("sigmoid", n - 1)
    if name == "softplus":
        return taylor("sigmoid", n - 1) / n if n else mp.log(2)
    if name == "sigmoid":
        return taylor("tanh", n) / 2 ** (n + 1) + (n == 0) / 2
    if n % 2 == 0:
        return mp.mpf(0)
    if name == "tanh":
        return 2 ** (n + 1) * (2 ** (n + 1) - 1) * mp.bernoulli(n + 1) / mp.factorial(n + 1)
    return (-1) ** (n // 2) * 2 / mp.sqrt(mp.pi) / n / mp.factorial(n // 2)  # erf


def smooth_coefficient(name, dim, k):
    """η_k from the Taylor series and the moments E[t^n P_k], which the library does not use."""
    half = mp.mpf(dim) / 2
    if name == "arctan":
        if k % 2 == 0:
            return mp.mpf(0)
        first = (-1) ** (k // 2) * mp.factorial(k - 1) / 2**k / mp.rf(half, k)
        return first * mp.hyp2f1(k / 2, (k + 1) / 2, k + half, -1)
    total, moment = mp.mpf(0), mp.factorial(k) / 2**k / mp.rf(half, k)
    for j in range(100 + k):
        n = k + 2 * j
        total += taylor(name, n) * moment
        moment *= mp.mpf((n + 1) * (n + 2)) / (4 * (j + 1) * (k + j + half))
    return total


def power_mass(power, dim, k):
    k = mp.mpf(k)
    eta = mp.gamma(dim / 2) * math.factorial(power) / 2 ** (power + 1)
    eta *= mp.rgamma((power - k) / 2 + 1) * mp.rgamma((power + k + dim) / 2)
    return multiplicity(dim, int(k)) * eta**2


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: row["activation"])
def test_reference_spectra(row):
    spectrum = Spectrum(row["activation"], row["dim"])
    assert spectrum.trace == close(row["trace"])
    assert list(spectrum.eigenvalues(8)) == close(row["eigenvalues"])
    assert {m: spectrum.tail(int(m)) for m in row["tails"]} == close(row["tails"])


@pytest.mark.parametrize("name", [name for name in ACTIVATIONS if name not in POWERS])
@pytest.mark.parametrize("dim", [2, 3, 37, 1000])
def test_smooth_levels_keep_their_digits_down_to_underflow(name, dim):
    spectrum = Spectrum(name, dim)
    last = int(np.flatnonzero(spectrum.masses(600) > 1e-300)[-1])
    amplitudes = spectrum.amplitudes(last)
    with mp.workdps(60):
        for k in (0, 1, 2, 3, 10, 11, last // 2, last):
            exact = smooth_coefficient(name, dim, k) * mp.sqrt(multiplicity(dim, k))
            assert amplitudes[k] == close(float(exact))


@pytest.mark.parametrize("power", range(4))
@pytest.mark.parametrize("dim", [2, 3, 1000])
def test_power_tails_are_the_trace_less_a_sum_in_high_precision(power, dim):
    spectrum, last = Spectrum(POWERS[power], dim), 4201 + power % 2  # beyond the table
    with mp.workdps(60):
        left = mp.fprod(mp.mpf(2 * j + 1) / (dim + 2 * j) for j in range(power)) / 2
        count = 0
        for k in [*range(power + 1), *range(power + 1, last + 1, 2)]:
            mass, size = power_mass(power, dim, k), multiplicity(dim, k)
            left, count = left - mass, count + size
            if k in (power + 1, power + 41, last):
                assert spectrum.masses(k)[k] == close(float(mass))
                assert spectrum.mass_beyond(k) == close(float(left))
                assert spectrum.tail(count) == close(float(left))
                inside = left + mass * (size // 2) / size
                assert spectrum.tail(count - size // 2) == close(float(inside))
                assert spectrum.eigenvalue(count) == close(float(mass / size))


@pytest.mark.parametrize("m", [2**64, 10**30 + 1, 10**250])
def test_the_step_on_the_circle_has_trigamma_tails(m):
    # The eigenvalues are 1/4, then 1/(πk)² twice for each odd k.
    k = 2 * ((m - 1) // 2) + 1
    with mp.workdps(40):
        exact = (mp.psi(1, mp.mpf(k) / 2) / 2 - ((m - 1) % 2) / mp.mpf(k) ** 2) / mp.pi**2
    assert Spectrum("step", 2).tail(m) == close(float(exact))


@pytest.mark.parametrize("power", range(4))
@pytest.mark.parametrize("dim", [2, 3, 10, 100])
def test_far_tails_reach_the_asymptotic_constant(power, dim):
    m, order = 10 ** (20 * (dim - 1)), 2 * power + 1
    half = mp.mpf(dim) / 2
    constant = 2 ** (dim - 2) * (mp.gamma(half) * math.factorial(power) / mp.pi) ** 2
    constant /= order * mp.factorial(dim - 2) * mp.factorial(dim - 1) ** (order / (dim - 1))
    assert Spectrum(POWERS[power], dim).tail(m) * 10.0 ** (20 * order) == close(float(constant))
    assert math.exp(log_tail_constant(power, dim)) == close(float(constant))


@given(st.sampled_from(list(ACTIVATIONS)), st.integers(2, 1000), st.integers(1, 10**6))
def test_ranks_agree_with_sorting_all_levels(name, dim, m):
    spectrum = Spectrum(name, dim)
    m = m % 60 + 1 if dim < 5 else m
    levels = sorted(enumerate(spectrum.eigenvalues(80)), key=lambda level: -level[1])
    left, head = m, 0.0
    for k, eigenvalue in levels:
        taken = min(left, multiplicity(dim, k))
        left, head = left - taken, head + taken * eigenvalue
        if not left:
            break
    assert spectrum.eigenvalue(m) == close(eigenvalue)
    assert head + spectrum.tail(m) == close(spectrum.trace)
    assert spectrum.tail(m - 1) == close(spectrum.tail(m) + eigenvalue)
    assert spectrum.floor(m) ** 2 == close(spectrum.tail(m))


@pytest.mark.parametrize("activation", ["relu", "relu3", "gelu", LEAKY])
def test_bounds_beyond_a_degree_hold_and_survive_a_file(activation, tmp_path):
    spectrum = Spectrum(activation, 5)
    np.savez(tmp_path / "spectrum.npz", **spectrum.to_arrays())
    copy = Spectrum.from_arrays(activation, np.load(tmp_path / "spectrum.npz"))
    eigenvalues = spectrum.eigenvalues(60)
    for k in range(12):
        assert eigenvalues[k + 1 :].max() <= copy.largest_beyond(k)
        assert copy.largest_beyond(k) == close(eigenvalues[k + 1 :].max(), 1e-6)
    assert (copy.trace, copy.tail(77)) == (spectrum.trace, spectrum.tail(77))
    degree = copy.degree_for(1e-8)
    assert copy.mass_beyond(degree) <= 1e-8 < copy.mass_beyond(degree - 1)


@pytest.mark.parametrize(("name", "dim"), [("step", 2), ("relu2", 3), ("silu", 10), ("relu", 1000)])
def test_quadrature_of_an_own_function_stays_within_its_noise(name, dim):
    exact = Spectrum(name, dim)
    own = Spectrum(Activation("own", ACTIVATIONS[name].function, ACTIVATIONS[name].kinks), dim)
    assert np.linalg.norm(own.amplitudes(1000) - exact.amplitudes(1000)) <= own.noise < 1e-13
    assert own.mass_beyond(30) >= exact.mass_beyond(30) * (1 - 1e-12)
    answered = 0
    for m in (int(2.5**j) for j in range(80)):
        try:
            assert own.tail(m) == close(exact.tail(m), 1e-6)
            assert own.eigenvalue(m) == close(exact.eigenvalue(m), 1e-6)
            answered += 1
        except OutOfReachError as error:
            assert "out of reach for 'own'" in str(error)
    assert answered >= 5


def test_leaky_relu_is_a_multiple_of_relu_above_degree_one():
    leaky, relu = Spectrum(LEAKY, 10), Spectrum("relu", 10)
    assert leaky.tail(10**12) == close(0.81 * relu.tail(10**12), 1e-6)
    for request in (lambda: leaky.tail(10**30), lambda: leaky.eigenvalues(5000)):
        with pytest.raises(OutOfReachError, match="up to degree 1024"):
            request()


def test_a_kink_off_centre_and_a_borrowed_name():
    # At d = 3 the cosine is uniform on [-1, 1].
    spectrum = Spectrum(Activation("relu", lambda t: np.sqrt(np.maximum(t - 0.3, 0)), (0.3,)), 3)
    assert spectrum.trace == close(0.7**2 / 4)
    assert spectrum.coefficients(0)[0] == close(0.7**1.5 / 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Spectrum(Activation("a", lambda t: np.abs(t - 0.1)), 10), "kinks"),
        (lambda: Spectrum(Activation("a", lambda t: np.where(t > 0, t, np.nan)), 10), "finite"),
        (lambda: Spectrum(Activation("a", np.zeros_like), 10), "norm 0"),
        (lambda: Spectrum(Activation("a", np.square), 10).tail(55), "out of reach"),
        (lambda: Spectrum("relu", 1), "dim"),
        (lambda: Spectrum("relu", 3).tail(-1), "m must"),
        (lambda: Spectrum("relu", 3).tail(math.inf), "m must"),
        (lambda: Spectrum("relu", 3).eigenvalue(0), "at least 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
