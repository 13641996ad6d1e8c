import math

import numpy as np
import pytest
from claim_kit import assert_corruption_shows, assert_sound, checks_of, quick_results

from rfdual.estimators.random_features import RandomFeatureRegressor
from rfdual.experiments.learning_curves import fit_curves, singular_target
from rfdual.experiments.regression_data import sample_data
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
@pytest.mark.parametrize("tilt", [-0.5, 0.5])
def test_a_wrong_rate_shows(regime, tilt):
    results = quick_results("theorem_19")
    hard = results["hard"]
    hard.loc[hard["regime"] == regime, "error"] *= hard["size"] ** tilt
    checks = checks_of("theorem_19", results)
    assert [c.name for c in checks if c.status != "holds"] == [f"rate_{regime}"]
    assert verdict(checks) == "fails"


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
