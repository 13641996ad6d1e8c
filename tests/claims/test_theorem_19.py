import math

import numpy as np
import pytest
from claim_kit import assert_sound, checks_of, quick_results
from scipy.linalg import hadamard

from rfdual.claims.theorem_19.against_ridge import ridge_path
from rfdual.claims.theorem_19.atom_fits import _observe, counterexamples, fit_atoms
from rfdual.claims.theorem_19.learning_curves import fit_curves, singular_target
from rfdual.claims.theorem_19.samples import sample_data
from rfdual.estimators.lp_ball import solve_lp_ball
from rfdual.estimators.random_features import RandomFeatureRegressor
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum


def turned(results):
    return {c.name: c.status for c in checks_of("theorem_19", results) if c.status != c.expected}


def test_the_claim_holds_once_corrected():
    assert_sound("theorem_19", "holds_corrected")


@pytest.mark.parametrize("regime", ["noisy", "noiseless", "width"])
@pytest.mark.parametrize("tilt", [-1 / 6, 1 / 6])
def test_a_wrong_rate_shows(regime, tilt):
    results = quick_results("theorem_19")
    hard = results["hard"]
    hard.loc[hard["regime"] == regime, "error"] *= hard["size"] ** tilt
    assert turned(results) == {"rates": "violated"}


def test_too_few_draws_leave_the_rates_undecided():
    results = quick_results("theorem_19")
    results["hard"] = results["hard"].query("repetition < 6")
    assert turned(results) == {"rates": "undecided"}


def test_a_bound_above_the_error_of_zero_establishes_nothing():
    results = quick_results("theorem_19")
    results["bounded"] = results["bounded"].query("size <= 1000")
    assert turned(results)["explicit_bound"] == "undecided"


@pytest.mark.parametrize("p", [1.2, 2])
@pytest.mark.parametrize(("n", "m"), [(60, 40), (30, 6)])
def test_counts_give_the_fit_of_the_full_problem(n, m, p):
    rng, walsh = np.random.default_rng(0), hadamard(8)
    inputs, atoms, noise = rng.integers(8, size=n), rng.integers(8, size=m), 5 * rng.normal(size=n)
    target = np.eye(8)[0]
    A, y = walsh[np.ix_(inputs, atoms)] / m, walsh[inputs] @ target + noise
    full = solve_lp_ball(A, y, p, (2 * m) ** (1 / p), tol=1e-12)
    counts = np.bincount(inputs, minlength=8)
    unit_noise = np.bincount(inputs, noise, 8) / np.sqrt(n * np.maximum(counts, 1))
    observed = _observe({"inputs_8": [counts / n], "noise_8": [unit_noise]}, 0, target, 1.0)
    learnt, _ = fit_atoms(*observed, np.bincount(atoms, minlength=8) / m, p)
    assert learnt == pytest.approx(np.bincount(atoms, full.coef, 8) / m, abs=1e-3)


def test_the_counterexamples_in_closed_form():
    M, log = 1e4, math.log(1e4)
    rows = counterexamples(decades=4).query("size == 1e4").set_index("scarce")
    confidence = 2 * (M + 2) * math.log(2)
    bounds = {"features": (16 + M) * log**3, "samples": (2 * M + 8) * log**3}
    for scarce, bound in bounds.items():
        assert rows["printed_constant"][scarce] == pytest.approx(M**2 / 4 / (bound + confidence))


def test_the_ridge_path_ends_in_the_interpolant_and_in_a_strong_ridge():
    rng = np.random.default_rng(0)
    A, y = rng.normal(size=(5, 9)), rng.normal(size=5)
    path = ridge_path(A, y[None])[0]
    strong = np.linalg.solve(A.T @ A + np.linalg.norm(A, 2) ** 2 * np.eye(9), A.T @ y)
    assert path[0] == pytest.approx(np.linalg.lstsq(A, y)[0]) and path[-1] == pytest.approx(strong)


def test_exact_errors_match_the_regressor_on_a_test_sample():
    rng, spectrum = np.random.default_rng(0), Spectrum("relu", 5)
    data = sample_data(rng=rng, dim=5, n=60, m=30, repetitions=1)
    grid = {"p": 1.2, "sizes": [60], "widths": [30], "noises": [0.1], "delta": 0.05}
    row = fit_curves(
        activation=spectrum.activation, spectrum=spectrum.to_arrays(), sample=data, **grid
    ).iloc[0]
    target, X, test = (
        singular_target(spectrum, 1.2),
        data["points"][0],
        sample_sphere(10**5, 5, rng),
    )
    assert target.rkhs_norm == math.inf
    model = RandomFeatureRegressor(p=1.2, radius=2 ** (1 / 1.2), weights=data["weights"][0])
    model.fit(X, target(X) + 0.1 * data["noise"][0])
    sampled = np.mean((model.predict(test) - target(test)) ** 2)
    assert row["error"] == pytest.approx(sampled, rel=0.03)
