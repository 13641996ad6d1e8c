"""One set of identities, for every kind of kernel on the sphere."""

import math
import pickle
from functools import cache

import mpmath as mp
import numpy as np
import pytest
from complexity_oracles import exact_pointwise, uniform_points
from precise_activations import PRECISE
from precise_kernels import cosine, network, on_sphere
from scipy.linalg import eigh
from sklearn.gaussian_process.kernels import RationalQuadratic

from rfdual.complexity.sphere.population import population_complexity
from rfdual.complexity.worst_case import pointwise_complexity, uniform_complexity
from rfdual.expansions.harmonics import legendre_series
from rfdual.kernels.families import named_kernel
from rfdual.kernels.profiles import Eigenvalues, Profile
from rfdual.sphere.activations import scaled_activation
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import Spectrum


def ntk_by_arccos(t):
    arc = np.pi - np.arccos(t)
    return (2 * t * arc + np.sqrt(1 - t * t)) / (2 * np.pi)


def askey(t):
    return np.maximum(1 - np.arccos(t) / 2, 0) ** 2


def smooth_neuron(name, weight_norm, bias, count=160):
    """E σ(w v·x + b) σ(w v·y + b) on the circle, by the trapezoidal rule."""

    @cache
    def weights():
        angles = [2 * mp.pi * j / count for j in range(count)]
        values = [PRECISE[name](weight_norm * mp.cos(a) + bias) for a in angles]
        cosines = [mp.cos(a) for a in angles]
        means = [
            mp.fsum(v * cosines[k * j % count] for j, v in enumerate(values)) / count
            for k in range(count // 2)
        ]
        return [(2 if k else 1) * mean**2 for k, mean in enumerate(means)]

    def profile(s):
        total, (before, current) = 0, (s, mp.mpf(1))
        for weight in weights():
            total, before, current = total + weight * current, current, 2 * s * current - before
        return total

    return profile


def named(family, dim, **parameters):
    kernel = named_kernel(family, **parameters)
    return kernel, dim, on_sphere(kernel)


# The source, the dimension, and the kernel as a function of the cosine in mpmath.
CASES = {
    "ntk": named("ntk", 3),
    "nngp": named("nngp", 2),
    "deep ntk": named("ntk", 3, depth=3),
    "deep nngp": named("nngp", 2, depth=2),
    "laplace": named("laplace", 2, scale=2.0),
    "matern": named("matern", 3, nu=2.5, scale=0.7),
    "gaussian": named("gaussian", 3),
    "arccos": (Profile("arccos", ntk_by_arccos), 3, lambda s: network("ntk", 1, s)),
    "askey": (
        Profile("askey", askey, (math.cos(2),)),
        2,
        lambda s: max(1 - mp.acos(s) / 2, 0) ** 2,
    ),
    "exp": (Profile("exp", np.exp), 3, mp.exp),
    "scikit-learn": (3 * RationalQuadratic(alpha=2.0), 3, lambda s: 3 / (1.5 - s / 2) ** 2),
    "eigenvalues": (
        Eigenvalues("list", [0.5, 0, 0.25, 0.125, 0.25]),
        3,
        lambda s: 0.5 + mp.fdot([1.25, 0.875, 2.25], [mp.legendre(k, s) for k in (2, 3, 4)]),
    ),
    "long relu": (scaled_activation("relu", 3.0), 3, lambda s: 1.5 * network("nngp", 1, s)),
    "long tanh": (scaled_activation("tanh", 3.0), 2, smooth_neuron("tanh", 3, 0)),
    "biased gelu": (scaled_activation("gelu", 4.0, -0.5), 2, smooth_neuron("gelu", 4, -0.5)),
    "biased step": (
        scaled_activation("step", 2.0, -1.0),
        2,
        lambda s: max(2 * mp.pi / 3 - mp.acos(s), 0) / (2 * mp.pi),
    ),
}
every_kernel = pytest.mark.parametrize("case", CASES)


@cache
def kernel_of(case):
    """The kernel, after a trip through the stored arrays and through a pickle."""
    source, dim, _ = CASES[case]
    spectrum = Spectrum.from_arrays(source, Spectrum(source, dim).to_arrays())
    return pickle.loads(pickle.dumps(SphereKernel(spectrum)))


def exact_of(case):
    return lambda x, y: CASES[case][2](cosine(x, y))


@every_kernel
def test_values_are_within_the_stated_error(case):
    kernel, dim = kernel_of(case), CASES[case][1]
    x = uniform_points(1, dim)
    near = x + np.geomspace(1e-15, 1, 12)[:, None] * uniform_points(12, dim, seed=1)
    near /= np.linalg.norm(near, axis=1, keepdims=True)
    rows = np.vstack([x, near, -near])
    with mp.workdps(90):
        exact = np.array([float(exact_of(case)(x[0], y)) for y in rows])
    assert np.abs(kernel(x, rows)[0] - exact).max() <= kernel.error
    rough = {"arccos": 1e-7, "askey": 1e-6, "biased step": 1e-3}
    assert kernel.error < rough.get(case, 1e-12) * kernel.spectrum.trace


@every_kernel
def test_the_series_the_trace_and_positivity(case):
    kernel, (_, dim, profile) = kernel_of(case), CASES[case]
    spectrum, s = kernel.spectrum, np.linspace(-0.95, 0.95, 9)
    degree = spectrum.degree_for(0.0, 1024)
    masses, rest = spectrum.masses(degree), spectrum.mass_beyond(degree)
    with mp.workdps(90):
        exact = np.array([float(profile(mp.mpf(t))) for t in [*s, 1.0]])
    assert spectrum.trace == pytest.approx(exact[-1], rel=1e-12)
    assert masses.sum() + rest == pytest.approx(exact[-1], rel=1e-12)
    # Away from ±1 the neglected terms oscillate, so they sum to far less than their mass.
    series = legendre_series(masses, dim, s)
    assert np.abs(series - exact[:-1]).max() <= rest / 20 + (1e-13 if spectrum.exact else 1e-9)
    assert spectrum.eigenvalues(degree)[4:].max() <= spectrum.largest_beyond(3)
    assert np.linalg.eigvalsh(kernel(uniform_points(60, dim)))[0] > -60 * kernel.error
    differences = (kernel.profile(s + 1e-6) - kernel.profile(s - 1e-6)) / 2e-6
    assert kernel.slope(s) == pytest.approx(differences, abs=1e-2 if "step" in case else 1e-6)


@every_kernel
@pytest.mark.parametrize("eps", [0.0, 0.03])
def test_brackets_hold_the_values_in_high_precision(case, eps):
    kernel, dim = kernel_of(case), CASES[case][1]
    points = uniform_points(7, dim)
    found = uniform_complexity(kernel, points, eps)
    queries = np.vstack([found.worst_point, uniform_points(2, dim, seed=1)])
    exact = exact_pointwise(exact_of(case), points, queries, eps)
    lower, upper = pointwise_complexity(kernel, points, queries, eps)
    assert (lower <= exact).all() and (exact <= upper).all()
    share = 0.95 if case == "biased step" else 0.99  # its values are right to only 3 digits
    assert share * exact.max() <= found.attained <= exact[0] <= found.bracket.upper
    assert found.floor < exact[0] and found.bracket.upper < 1.6 * exact[0]
    assert exact[0] <= population_complexity(kernel.spectrum, found.l2.upper).upper


@every_kernel
def test_the_l2_bracket_holds_the_top_eigenvalue_on_a_quadrature_grid(case):
    kernel, dim = kernel_of(case), CASES[case][1]
    angles = 2 * np.pi * np.arange(500 if dim == 2 else 32) / (500 if dim == 2 else 32)
    grid, weights = np.column_stack([np.cos(angles), np.sin(angles)]), np.ones(len(angles))
    if dim == 3:
        heights, shares = np.polynomial.legendre.leggauss(16)
        rings = [np.c_[math.sqrt(1 - z * z) * grid, np.full(len(grid), z)] for z in heights]
        grid, weights = np.vstack(rings), np.repeat(shares, len(angles))
    points, roots = uniform_points(7, dim), np.sqrt(weights / weights.sum())
    cross = kernel(points, grid)
    posterior = kernel(grid) - cross.T @ np.linalg.solve(kernel(points), cross)
    top = eigh(roots * posterior * roots[:, None], subset_by_index=[len(grid) - 1] * 2)[0][0]
    bracket = uniform_complexity(kernel, points).l2
    quadrature = 3e-3 if case in ("ntk", "deep ntk", "arccos") else 3e-4  # cusps converge slowly
    assert bracket.lower * (1 - quadrature) <= math.sqrt(top) <= bracket.upper * (1 + quadrature)
    assert bracket.relative_width < 5e-3
