import math

import numpy as np
import pytest
from claim_kit import (
    assert_corruption_shows,
    assert_sound,
    checks_of,
    preset_settings,
    quick_results,
)

from rfdual.claims.theorem_19 import learning_curves, sign_features
from rfdual.claims.theorem_19.learning_curves import fit_curves, singular_target
from rfdual.claims.theorem_19.plan import jobs
from rfdual.claims.theorem_19.regression_data import sample_data
from rfdual.estimators.lp_ball import LpFit, solve_lp_ball
from rfdual.estimators.random_features import RandomFeatureRegressor
from rfdual.pipeline.evaluate import evaluate
from rfdual.protocol.check import verdict
from rfdual.sphere.sampling import sample_sphere
from rfdual.sphere.spectrum import Spectrum


def test_the_claim_holds():
    assert_sound("theorem_19", "holds")


@pytest.mark.parametrize(
    ("check", "group", "column", "factor"),
    [
        ("targets_in_ball", "targets", "density_norm", 1.001),
        ("targets_outside_rkhs", "targets", "growth", -1),
        ("fits_certified", "fits", "gap", 1e3),
        ("explicit_bound", "fits", "bound", 1e-6),
        ("lemma_31", "fits", "misfit_bound", 1e-8),
        ("basic_inequality", "fits", "misfit", 2),
        ("lemma_30", "lemmas", "rademacher", 1.1),
        ("lemma_30", "lemmas", "gaussian", 1.1),
        ("lemma_32", "lemmas", "quantile", 2),
    ],
)
def test_corruption_shows(check, group, column, factor):
    assert_corruption_shows("theorem_19", check, group, [column], factor)


@pytest.mark.parametrize("regime", ["noisy", "noiseless", "width"])
@pytest.mark.parametrize("tilt", [-1 / 3, 1 / 3])
def test_a_wrong_rate_shows(regime, tilt):
    results = quick_results("theorem_19")
    hard = results["hard"]
    hard.loc[hard["regime"] == regime, "error"] *= hard["size"] ** tilt
    checks = checks_of("theorem_19", results)
    assert [c.name for c in checks if c.status != "holds"] == [f"rate_{regime}"]
    assert verdict(checks) == "fails"


def test_an_estimator_that_returns_zero_fails(monkeypatch):
    results = quick_results("theorem_19")

    def zero(A, y, p, radius):
        return LpFit(np.zeros(A.shape[1]), float(y @ y) / 2, 0.0, True, 0)

    for module in (learning_curves, sign_features):
        monkeypatch.setattr(module, "solve_lp_ball", zero)
    groups = jobs(preset_settings("theorem_19", "quick"))
    results |= evaluate({group: groups[group] for group in ("fits", "hard")}, 0)
    checks = checks_of("theorem_19", results)
    status = {c.name: c.status for c in checks}
    assert {status[f"rate_{regime}"] for regime in ("noisy", "noiseless", "width")} == {"violated"}
    assert status["beats_zero"] == "undecided"
    assert verdict(checks) == "fails"


def test_too_few_draws_leave_the_rates_undecided():
    results = quick_results("theorem_19")
    results["hard"] = results["hard"].query("repetition < 8")
    checks = checks_of("theorem_19", results)
    assert [c.name for c in checks if c.status != "holds"] == ["rates_resolved"]
    assert verdict(checks) == "undecided"


@pytest.mark.parametrize(("m", "atoms"), [(40, 5), (100, 100), (70, 280)])
def test_merged_copies_give_the_error_of_the_full_problem(m, atoms):
    p, spikes = 1.5, min(atoms, 64)
    merged, _ = sign_features._learn_spikes(np.random.default_rng(0), m, atoms)(p)
    A = (np.arange(atoms)[:, None] == np.random.default_rng(0).integers(atoms, size=m)) / m
    y = (np.arange(atoms) < spikes) * (atoms / spikes) ** (1 / p) / atoms
    full = solve_lp_ball(A, y, p, (2 * m) ** (1 / p))
    assert merged == pytest.approx(2 * full.objective, rel=1e-6, abs=1e-14)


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
    for p, column in ((1.2, "error"), (2, "ridge_error")):
        model = RandomFeatureRegressor(p=p, radius=2 ** (1 / p), weights=data["weights"][0])
        model.fit(X, target(X) + 0.1 * data["noise"][0])
        sampled = np.mean((model.predict(test) - target(test)) ** 2)
        assert row[column] == pytest.approx(sampled, rel=0.03)
