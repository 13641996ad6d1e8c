import numpy as np
import pytest

from rfdual import CalibratedRegressor
from rfdual.estimators.calibrated.group_fit import GroupFit

pytestmark = pytest.mark.filterwarnings("error")


def covered(intervals, labels):
    return (intervals.lower <= labels) & (labels <= intervals.upper)


def subjects(rng, sizes, within=1.0):
    """Two traits and an effect for each subject, and a dose that varies by ``within``."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    X = rng.uniform(0, 1, (len(sizes), 3))[groups]
    X[:, 2] += within * rng.uniform(size=len(groups))
    effect = rng.normal(size=len(sizes))[groups]
    return X, X[:, 0] + 4 * X[:, 2] + effect + 0.1 * rng.normal(size=len(groups)), groups


def mean_coverage(within, give_groups):
    rng, shares = np.random.default_rng(0), []
    for _ in range(60):
        X, y, groups = subjects(rng, rng.integers(2, 6, 38), within)
        model = CalibratedRegressor().fit(X, y, groups if give_groups else None)
        new, labels, _ = subjects(rng, [1] * 200, within)
        shares.append(covered(model.predict_interval(new, level=0.8), labels).mean())
    return np.mean(shares)  # with a standard error of 0.012


def test_new_subjects_are_covered_only_if_their_groups_are_given():
    assert mean_coverage(1.0, give_groups=True) == pytest.approx(0.8, abs=0.03)
    assert mean_coverage(1.0, give_groups=False) < 0.75


def test_new_settings_are_covered_without_groups():
    assert mean_coverage(0.0, give_groups=False) == pytest.approx(0.8, abs=0.03)


def test_random_rows_are_covered_where_the_rare_inputs_are_the_noisy_ones():
    rng, shares = np.random.default_rng(0), []
    for _ in range(40):
        common = rng.uniform(size=1300) < 0.5
        X = np.where(common, rng.integers(0, 60, 1300) / 60, rng.uniform(size=1300))[:, None]
        y = np.where(common, 0.05, 1) * rng.normal(size=1300)
        intervals = CalibratedRegressor().fit(X[:300], y[:300]).predict_interval(X[300:], level=0.8)
        shares.append(covered(intervals, y[300:])[~common[300:]].mean())
    assert np.mean(shares) == pytest.approx(0.8, abs=0.03)  # 0.72 if all groups calibrate


@pytest.mark.parametrize("n_components", [15, 1000])
def test_of_all_choices_of_the_new_group_exactly_the_level_is_covered(n_components):
    """The guarantee itself, with unequal groups, a transform, and categories that occur once."""
    rng = np.random.default_rng(0)
    X, y, groups = subjects(rng, rng.integers(1, 5, 45))
    X[:, 1], y, hits = rng.integers(0, 30, 45)[groups], np.exp(y), 0
    for new in range(20):
        kept, row = groups != new, np.argmax(groups == new)
        numbers = groups[kept] - (groups[kept] > new)
        fit = GroupFit(
            X[kept], y[kept], numbers, 19, categories=(1,), nu=1.5, n_components=n_components
        )
        _, lower, upper, _ = fit.intervals(X[[row]], 0.8)
        hits += lower[0] <= y[row] <= upper[0]
    assert fit.tuned.transform and hits == 16


def test_replicates_are_held_out_together_and_a_further_one_gets_a_narrow_interval():
    X, y, _ = subjects(np.random.default_rng(1), [4] * 120, within=0)
    last = np.arange(len(y)) % 4 == 3
    model = CalibratedRegressor().fit(X[~last], y[~last])
    assert model.n_groups_ == 120 and model.tuned_.group_effect == pytest.approx(1, abs=0.3)
    report, further = model.held_out_report(), model.predict_interval(X[last])
    assert report.rows == 60 and report.rmse == pytest.approx(1, abs=0.25)
    assert covered(further, y[last]).mean() > 0.88 and (further.upper - further.lower).max() < 1
    np.testing.assert_array_equal(further.estimate, model.predict(X[last]))


def test_estimates_use_every_replicate():
    """The oracle is the exact process with an effect for each group."""
    rng = np.random.default_rng(2)
    X, y, groups = subjects(rng, rng.integers(1, 5, 40), within=0)
    model, new = CalibratedRegressor().fit(X, y), rng.uniform(size=(20, 3))
    tuned = model.tuned_
    noise = tuned.group_effect**2 * np.equal.outer(groups, groups) + tuned.noise**2 * np.eye(len(y))
    gram, cross = (tuned.kernel(Z, X) + 1 + tuned.trend(Z) @ tuned.trend(X).T for Z in (X, new))
    dual = np.linalg.solve(gram + noise / tuned.amplitude**2, tuned.centre(y))
    expected = tuned.estimate(cross @ dual, model._fit.residuals)
    np.testing.assert_allclose(model.predict(new), expected, atol=1e-6)


@pytest.mark.parametrize("settings", [4, 15])
def test_few_settings_serve_their_replicates_and_mark_other_queries(settings):
    X, y, _ = subjects(np.random.default_rng(0), [12] * settings, within=0)
    intervals = CalibratedRegressor().fit(X, y).predict_interval([X[0], X[0] + 1e-3])
    assert intervals.extrapolated.tolist() == [False, True]
    assert intervals.uncalibrated.tolist() == [False, True]
    assert "Too few rows resemble 1 of the queries" in intervals.assumption


def test_bad_or_too_few_groups_are_named():
    X, y, groups = subjects(np.random.default_rng(0), [5] * 12)
    with pytest.raises(ValueError, match=r"12 groups are too few .* 0\.875"):
        CalibratedRegressor().fit(X, y, [f"p{group}" for group in groups]).predict_interval(X)
    for bad, message in (
        (groups[1:], "one entry for each"),
        (groups % 2, "at least 3 groups"),
        ([None, *groups[1:]], "missing value at index 0"),
    ):
        with pytest.raises(ValueError, match=message):
            CalibratedRegressor().fit(X, y, bad)
