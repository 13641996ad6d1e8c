import json
import math
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest

from rfdual.expansions.harmonics import legendre_series
from rfdual.sphere.activations import ACTIVATIONS, Activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum

PEER = json.loads((Path(__file__).parents[1] / "data/peer_activation_kernels.json").read_text())
ELU = Activation("elu", lambda t: np.where(t > 0, t, np.expm1(t)), (0.0,))


@pytest.mark.parametrize("power", range(4))
@pytest.mark.parametrize("dim", [2, 1000])
def test_power_kernels_match_the_peer(power, dim):
    kernel = SphereKernel(Spectrum(["step", "relu", "relu2", "relu3"][power], dim))
    gaussian = kernel.profile(PEER["t"]) * math.prod(range(dim, dim + 2 * power, 2))
    assert gaussian == pytest.approx(PEER["values"][f"relu^{power}"], rel=PEER["rtol"])


@pytest.mark.parametrize("name", ["erf", "gelu"])
def test_rescaled_kernels_approach_the_peers_gaussian_ones(name):
    errors = []
    for dim in (100, 1000):
        scaled = Activation("scaled", lambda t, dim=dim: ACTIVATIONS[name](math.sqrt(dim) * t))
        values = SphereKernel(Spectrum(scaled, dim)).profile(PEER["t"])
        errors.append(np.abs(values - PEER["values"][name]).max())
    assert errors[1] < min(errors[0] / 8, 1e-3)


@pytest.mark.parametrize("activation", [*ACTIVATIONS.values(), ELU], ids=lambda a: a.name)
def test_identities_of_every_kernel(activation):
    rng, spectrum = np.random.default_rng(0), Spectrum(activation, 6)
    kernel, points = SphereKernel(spectrum), sample_sphere(30, 6, rng)
    gram, s = kernel(points), np.linspace(-0.9, 0.9, 11)
    assert np.array_equal(gram, gram.T) and np.array_equal(np.diag(gram), kernel.diag(points))
    assert np.abs(kernel(points[:7], points) - gram[:7]).max() <= 2 * kernel.error
    assert np.linalg.eigvalsh(gram)[0] > 0
    assert kernel.profile(s) == pytest.approx(
        legendre_series(spectrum.masses(1000), 6, s), abs=1e-8
    )
    differences = (kernel.profile(s + 1e-5) - kernel.profile(s - 1e-5)) / 2e-5
    assert kernel.slope(s) == pytest.approx(differences, abs=1e-7)
    features = activation(points @ sample_sphere(50_000, 6, rng).T)
    assert np.abs(features @ features.T / 50_000 - gram).max() < 0.08 * spectrum.trace


@pytest.mark.parametrize(("name", "function"), [("arctan", mp.atan), ("sigmoid", mp.sigmoid)])
def test_the_stated_error_covers_an_integral_in_high_precision(name, function):
    kernel = SphereKernel(Spectrum(name, 2))
    with mp.workdps(30):
        for s in (-1.0, 0.3, 1 - 1e-9):
            nodes, angle = mp.linspace(0, 2 * mp.pi, 80, endpoint=False), mp.acos(s)
            exact = sum(function(mp.cos(v)) * function(mp.cos(v - angle)) for v in nodes) / 80
            assert abs(float(kernel.profile(s)) - exact) <= kernel.error < 1e-14


@pytest.mark.parametrize(("name", "dim"), [("step", 4), ("relu", 3), ("relu2", 100)])
def test_a_tabulated_kernel_stays_within_its_error(name, dim):
    own = SphereKernel(Spectrum(Activation("own", ACTIVATIONS[name].function, (0.0,)), dim))
    s = np.cos(np.linspace(0, np.pi, 5003))
    worst = np.abs(own.profile(s) - SphereKernel(Spectrum(name, dim)).profile(s)).max()
    assert own.error / 10 < worst <= own.error


def test_the_step_kernel_resolves_near_duplicates_and_antipodes():
    kernel, angle = SphereKernel(Spectrum("step", 2)), 1e-9
    x, y = np.array([[1.0, 0.0]]), np.array([[math.cos(angle), math.sin(angle)]])
    expected = np.array([math.pi, math.pi - angle, angle]) / (2 * math.pi)
    assert np.abs(kernel(x, np.vstack([x, y, -y])) - expected).max() <= kernel.error < 1e-14


@pytest.mark.parametrize(
    ("points", "message"),
    [([[1.0, 0.0]], "shape"), ([[1, 0, 0], [1, 1, 0]], "row 1"), ([[np.nan, 0, 0]], "row 0")],
)
def test_points_off_the_sphere_are_refused(points, message):
    with pytest.raises(ValueError, match=message):
        SphereKernel(Spectrum("relu", 3))(points)
