import cvxpy as cp
import numpy as np
import pytest
from sklearn.gaussian_process.kernels import RBF, Matern
from sklearn.kernel_ridge import KernelRidge

from rfdual.estimators.kernel_fit import KernelFit

RNG = np.random.default_rng(0)
POINTS, LABELS = RNG.normal(size=(25, 2)), RNG.normal(size=25)
GRAM = Matern(0.7)(POINTS)


@pytest.mark.parametrize("radius", [0.1, 2.0, 100.0])
@pytest.mark.parametrize("gram", [GRAM, POINTS @ POINTS.T, RBF(3.0)(POINTS[np.arange(25) % 20])])
def test_the_ball_fit_solves_the_convex_program(gram, radius):
    eigenvalues, vectors = np.linalg.eigh(gram)
    features, f = vectors * np.sqrt(eigenvalues.clip(0)), cp.Variable(25)
    best = cp.Problem(cp.Minimize(cp.norm(features @ f - LABELS)), [cp.norm(f) <= radius]).solve()
    c = KernelFit(gram).ball(LABELS, radius)
    assert np.linalg.norm(gram @ c - LABELS) == pytest.approx(best, abs=1e-5)
    assert c @ gram @ c <= radius**2 * (1 + 1e-6)


def test_ridge_is_scikit_learns():
    expected = KernelRidge(alpha=25 * 0.01, kernel="precomputed").fit(GRAM, LABELS).dual_coef_
    assert KernelFit(GRAM).ridge(LABELS, 0.01) == pytest.approx(expected)


def test_the_interpolant_and_an_idle_constraint():
    fit, expected = KernelFit(GRAM), np.linalg.solve(GRAM, LABELS)
    assert fit.interpolant(LABELS) == pytest.approx(expected)
    assert fit.ball(LABELS, np.inf) == pytest.approx(expected)
    assert fit.norm(expected) == pytest.approx(np.sqrt(expected @ LABELS))


def test_repeated_points_get_the_mean_label():
    gram = Matern()(POINTS[[0, 0, 1]])
    assert gram @ KernelFit(gram).interpolant([1, 3, 5]) == pytest.approx([2, 2, 5])


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_scaling(scale):
    expected = KernelFit(GRAM).ball(LABELS)
    assert KernelFit(scale**2 * GRAM).ball(scale * LABELS) * scale == pytest.approx(expected)


def test_zero_labels_and_a_zero_kernel():
    assert not KernelFit(GRAM).ball(0 * LABELS).any()
    assert not KernelFit(0 * GRAM).ball(LABELS).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KernelFit(GRAM[:3]), "square"),
        (lambda: KernelFit(np.nan * GRAM), "NaN"),
        (lambda: KernelFit(-GRAM), "positive semidefinite"),
        (lambda: KernelFit(GRAM).ball(LABELS, 0), "radius"),
        (lambda: KernelFit(GRAM).ridge(LABELS, -1), "penalty"),
        (lambda: KernelFit(GRAM).interpolant(LABELS[:3]), "one value per point"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
