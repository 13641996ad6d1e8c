import pickle
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process.kernels import Matern
from sklearn.kernel_ridge import KernelRidge
from sklearn.utils.estimator_checks import check_estimator

from rfdual import CalibratedRegressor, PoorFitWarning
from rfdual.estimators.calibrated.conformal import ConformalProcess, Rows
from rfdual.estimators.calibrated.tuning import tune_kernel

pytestmark = pytest.mark.filterwarnings("error")


def sample(n, seed=0, noise=0.2):
    rng = np.random.default_rng(seed)
    X = rng.uniform(0, 3, (n, 2))
    return X, np.sin(3 * X[:, 0]) + noise * rng.normal(size=n)


def coverage(intervals, labels):
    return np.mean((intervals.lower <= labels) & (labels <= intervals.upper))


def ends(model, queries, **options):
    intervals = model.predict_interval(queries, **options)
    return np.array([intervals.lower, intervals.upper])


X, Y = sample(120)
NEW, NEW_Y = sample(1000, seed=1)


@pytest.fixture(scope="module")
def model():
    return CalibratedRegressor().fit(X, Y)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks():
    results = check_estimator(CalibratedRegressor(n_components=40), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_the_ends_are_where_a_refitted_process_starts_to_reject_the_label(model):
    """Full conformal prediction by brute force, with scikit-learn's kernel."""
    tuned, count = model.tuned_, model.n_calibration_
    ridge = (tuned.noise / tuned.amplitude) ** 2
    tuning = model.X_fit_[count:]
    lengths = np.hypot(3 * tuning.std(axis=0), tuned.scales) / 10

    def kernel(points, others):
        first, second = ((rows - tuning.mean(axis=0)) / lengths for rows in (points, others))
        return Matern(tuned.scales)(points, others) + 1 + first @ second.T

    process = KernelRidge(alpha=ridge, kernel="precomputed").fit(kernel(X, X), Y - tuned.mean)
    expected = process.predict(kernel(NEW, X)) + tuned.mean
    np.testing.assert_allclose(model.predict(NEW), expected, atol=1e-7)
    np.testing.assert_allclose(model.predict_interval(NEW).estimate, expected, atol=1e-7)

    def accepted(query, label):
        points, labels = np.vstack([model.X_fit_, query]), np.append(model.y_fit_, label)
        inverse = np.linalg.inv(kernel(points, points) + ridge * np.eye(len(points)))
        scores = np.abs(inverse @ (labels - tuned.mean)) / np.sqrt(inverse.diagonal())
        return (1 + np.sum(scores[:count] >= scores[-1])) / (count + 1) > 0.1

    queries = np.vstack([NEW[:3], model.X_fit_[0], [9.0, -4.0]])
    for query, lower, upper in zip(queries, *ends(model, queries, level=0.9), strict=True):
        labels = lower - 1e-5, lower + 1e-5, upper - 1e-5, upper + 1e-5
        assert [accepted(query, label) for label in labels] == [False, True, True, False]


@pytest.mark.parametrize(("level", "covered"), [(0.95, 38), (0.9, 36), (0.81, 33)])
def test_of_all_choices_of_the_new_row_exactly_the_level_is_covered(level, covered):
    """The guarantee itself, under a wrong model and heavy tails: 40 exchangeable rows, 10 fixed."""
    rng = np.random.default_rng(0)
    rows = Rows(rng.normal(size=(50, 8)), rng.uniform(0.1, 2, 50))
    labels, hits = rng.standard_cauchy(50), 0
    for new in range(40):
        others = np.delete(np.arange(50), new)
        precision, moment = rows.take(others).information(labels[others])
        calibration = rows.take(others[:39]), labels[others[:39]]
        process = ConformalProcess(precision + np.eye(8), moment, *calibration)
        _, lower, upper, _ = process.intervals(rows.take([new]), level)
        hits += lower[0] <= labels[new] <= upper[0]
    assert hits == covered


@pytest.mark.parametrize("n_components", [20, 1000])
def test_calibration_rows_have_no_say_in_the_kernel_or_the_landmarks(n_components):
    first = CalibratedRegressor(n_components=n_components).fit(X, Y)
    calibrates = np.isin(Y, first.y_fit_[: first.n_calibration_])
    second = CalibratedRegressor(n_components=n_components)
    second.fit(X + calibrates[:, None], Y + 3 * calibrates)
    np.testing.assert_equal(asdict(second.tuned_), asdict(first.tuned_))
    same = np.array_equal(first._fit.landmarks, second._fit.landmarks)
    assert same == (n_components == 20)


def test_tuning_finds_the_noise_and_the_input_that_matters(model):
    tuned = tune_kernel(X * [1000, 1], 50 + 10 * Y)
    assert tuned.noise == pytest.approx(2, rel=0.25) and tuned.mean == pytest.approx(50, abs=3)
    assert 300 < tuned.scales[0] < 2000 and tuned.scales[1] > 10
    assert tuned.kernel([[0, 0]], [[tuned.scales[0], 0]]) == pytest.approx(Matern()([[0]], [[1]]))


def test_low_rank_keeps_the_level_and_the_report_agrees_with_new_rows():
    model = CalibratedRegressor(n_components=30).fit(*sample(600))
    intervals, report = model.predict_interval(NEW, level=0.8), model.held_out_report(level=0.8)
    assert coverage(intervals, NEW_Y) == pytest.approx(0.8, abs=0.06)
    assert report.coverage == pytest.approx(0.8, abs=0.03)
    assert report.median_width == pytest.approx(np.median(intervals.upper - intervals.lower), 0.1)
    assert report.rmse == pytest.approx(np.std(intervals.estimate - NEW_Y), rel=0.15)
    assert report.rmse < 0.3 and 0.6 < report.rmse_of_linear_fit < 0.8
    assert report.rmse_of_mean == pytest.approx(NEW_Y.std(), rel=0.1)


def test_the_report_holds_rows_out_and_shows_uneven_coverage():
    inputs, noise = sample(300, noise=0)[0], np.random.default_rng(3).normal(size=300)
    labels = 5 * inputs[:, 0] + inputs[:, 0] ** 2 * noise / 4
    low, _, high = (
        CalibratedRegressor().fit(inputs, labels).held_out_report(level=0.8).coverage_by_third
    )
    assert low > 0.95 and high < 0.65
    report = CalibratedRegressor().fit(X, sample(120, noise=0)[1]).held_out_report()
    assert 1e-6 < report.rmse < 0.05  # rows that were fitted would show no error


def test_units_constant_columns_and_copies_change_nothing(model):
    expected = ends(model, NEW)

    def other_units(inputs):
        return np.column_stack([inputs * [1e-9, 1e3] + [0, 1.7e9], np.full(len(inputs), 0.1)])

    other = CalibratedRegressor().fit(other_units(X), 1e-20 * (Y + 1000))
    np.testing.assert_allclose(1e20 * ends(other, other_units(NEW)) - 1000, expected, atol=1e-4)
    assert np.isinf(other.tuned_.scales[2])
    doubled = CalibratedRegressor().fit(np.vstack([X, X]), np.append(Y, Y))
    assert doubled.n_copies_ == 120
    np.testing.assert_allclose(ends(pickle.loads(pickle.dumps(doubled)), NEW), expected)


def test_a_row_that_recurs_in_the_population_is_covered():
    """Three rows in ten are one and the same, and far from what the others suggest."""
    (inputs, labels), (new, new_labels) = sample(120), sample(1000, seed=1)
    inputs[:36], labels[:36], new[:300], new_labels[:300] = 0.0, 2.5, -0.0, 2.5
    intervals = CalibratedRegressor().fit(inputs, labels).predict_interval(new)
    assert coverage(intervals, new_labels) > 0.9
    assert "the 85 rows left" in intervals.assumption


def test_repeated_measurements_are_kept_and_the_gaps_between_them_flagged():
    doses = np.repeat([0.0, 1, 2, 3, 10], 20)[:, None]
    counts = np.round(5 * np.sin(2 * doses[:, 0]) + np.random.default_rng(0).normal(size=100))
    model = CalibratedRegressor().fit(doses, counts)
    assert model.n_copies_ == 0
    assert model.predict_interval([[1.0], [6.5]]).extrapolated.tolist() == [False, True]


def test_far_queries_are_flagged_and_get_wide_finite_intervals():
    model = CalibratedRegressor(keep_fill_values=True).fit(X, Y)
    assert not model.predict_interval(NEW).extrapolated.any()
    far = model.predict_interval([[30, 1], [-1e308, 1e308], [1, 4]])
    assert far.extrapolated.all() and np.isfinite([far.lower, far.upper]).all()
    assert (far.upper - far.lower)[:2].min() > 2 * np.ptp(ends(model, X), axis=0).max()


@pytest.mark.parametrize("nu", [0.5, 2.5, np.inf])
def test_labels_without_noise(nu):
    intervals = CalibratedRegressor(nu=nu).fit(*sample(150, noise=0)).predict_interval(NEW)
    assert coverage(intervals, sample(1000, seed=1, noise=0)[1]) > 0.88
    assert np.median(intervals.upper - intervals.lower) < 0.2


def test_constant_labels_or_inputs():
    assert (ends(CalibratedRegressor().fit(X, np.full(120, 0.1)), NEW) == 0.1).all()
    intervals = CalibratedRegressor().fit(0 * X, Y).predict_interval(0 * NEW)
    assert coverage(intervals, NEW_Y) > 0.88


def test_few_rows_are_refused_with_the_level_that_they_support():
    assert np.isfinite(ends(CalibratedRegressor().fit(X[:24], Y[:24]), NEW)).all()
    model = CalibratedRegressor().fit(X[:23], Y[:23])
    with pytest.raises(ValueError, match=r"23 labelled rows.* needs 19 .* level of 0\.947"):
        model.predict_interval(NEW)
    assert np.isfinite(ends(model, NEW, level=0.947)).all()
    assert model.held_out_report(level=0.947).level == pytest.approx(14 / 15)


def test_a_stray_label_is_named():
    with pytest.warns(PoorFitWarning, match=r"-512 \(indices 3, 7\)"):
        CalibratedRegressor().fit(X[:30], np.where(np.isin(range(30), [3, 7]), -512, Y[:30]))


def test_bad_input_is_named(model):
    for options, inputs, message in (
        ({"nu": 2}, X, "nu must"),
        ({"n_components": 0}, X, "n_components must"),
        ({}, 1e200 * X, "inputs reach"),
        ({}, np.ma.masked_greater(X, 2), "masked"),
    ):
        with pytest.raises(ValueError, match=message):
            CalibratedRegressor(**options).fit(inputs, Y)
    with pytest.raises(ValueError, match="level must"):
        model.predict_interval(NEW, level=95)
    frame = pd.DataFrame(X[:30], columns=["a", "b"])
    with pytest.raises(ValueError, match="feature names"):
        CalibratedRegressor().fit(frame, Y[:30]).predict_interval(frame[["b", "a"]])


def test_held_out_rows_get_the_intervals_of_a_refit_without_them():
    rng = np.random.default_rng(0)
    rows, labels = Rows(rng.normal(size=(50, 8)), rng.uniform(0.1, 2, 50)), rng.normal(size=50)

    def process(kept):
        precision, moment = rows.take(kept).information(labels[kept])
        calibration = kept[kept < 40]
        return ConformalProcess(
            precision + np.eye(8), moment, rows.take(calibration), labels[calibration]
        )

    fold = np.array([3, 4, 20])
    refit = process(np.delete(np.arange(50), fold)).intervals(rows.take(fold), 0.8)[:3]
    np.testing.assert_allclose(process(np.arange(50)).held_out(fold, 0.8) + labels[fold], refit)
