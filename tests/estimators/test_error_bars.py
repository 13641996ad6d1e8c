import json
import pickle
from pathlib import Path

import cvxpy as cp
import mpmath as mp
import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.gaussian_process.kernels import RBF, DotProduct, Matern, WhiteKernel

from rfdual import Spectrum, SphereKernel, pointwise_complexity, sample_sphere
from rfdual.estimators.bars.intervals import RefutedError, error_bars

pytestmark = pytest.mark.filterwarnings("error")

REFERENCE = json.loads((Path(__file__).parents[1] / "data/intervals.json").read_text())
MATERN = Matern(0.6, nu=1.5)
X, Y, QUERIES = (np.array(REFERENCE[key]) for key in ("X", "y", "queries"))
SIZES = {"rms": lambda errors: np.sqrt(np.mean(errors**2)), "max": lambda e: np.abs(e).max()}
KERNELS = {
    "scikit-learn": MATERN,
    "sphere": SphereKernel(Spectrum("relu", 3)),
    "callable": lambda A, B: np.exp(A @ B.T),
    "finite rank": DotProduct(1.0) ** 2,
}


def target(kernel, centres, rng, radius=1.0):
    weights = rng.normal(size=len(centres))
    weights *= radius / np.sqrt(weights @ kernel(centres, centres) @ weights)
    return lambda inputs: kernel(inputs, centres) @ weights


def norm_of(witness):
    gram = witness.kernel(witness.points, witness.points)
    return np.sqrt(witness.coefficients @ gram @ witness.coefficients)


def cone_program(kernel, points, labels, queries, eps, misfit):
    """A function's coordinates, its values at the queries, and the constraint on its misfit."""
    inputs = np.vstack([points, queries])
    eigenvalues, vectors = np.linalg.eigh(kernel(inputs, inputs))
    features = (vectors * np.sqrt(eigenvalues.clip(0)))[:, eigenvalues > 1e-13]
    f = cp.Variable(features.shape[1])
    errors = features[: len(points)] @ f - labels
    size = cp.norm(errors) / np.sqrt(len(points)) if misfit == "rms" else cp.norm(errors, "inf")
    return f, features[len(points) :] @ f, size <= eps


@pytest.mark.parametrize(("misfit", "key"), [("rms", "2"), ("max", "inf")])
def test_the_reference_ends_and_their_witnesses(misfit, key):
    bars = error_bars(MATERN, X, Y, QUERIES, 3.0, eps=0.06, misfit=misfit)
    expected = np.array(REFERENCE["ends_by_r"][key])
    np.testing.assert_allclose(np.column_stack([bars.lower, bars.upper]), expected, atol=1e-6)
    np.testing.assert_allclose(bars.estimate, expected.mean(axis=1), atol=1e-6)
    for index, end in [(i, end) for i in range(len(QUERIES)) for end in ("lower", "upper")]:
        witness = pickle.loads(pickle.dumps(bars.witness(index, end)))
        assert witness(QUERIES)[index] == pytest.approx(getattr(bars, end)[index], abs=1e-8)
        assert norm_of(witness) <= 3 + 1e-8 and SIZES[misfit](witness(X) - Y) <= 0.06 + 1e-8


@pytest.mark.parametrize("misfit", SIZES)
@pytest.mark.parametrize("name", KERNELS)
def test_ends_and_least_radius_match_cone_programs_with_repeated_points(name, misfit):
    kernel, rng = KERNELS[name], np.random.default_rng(0)
    points = sample_sphere(14, 3, rng)[[*range(14), 0, 0, 5]]
    queries = np.vstack([sample_sphere(2, 3, rng), points[:1]])
    labels = target(kernel, sample_sphere(5, 3, rng), rng)(points) + rng.uniform(-0.02, 0.02, 17)
    bars = error_bars(kernel, points, labels + 7, queries, 1.2, eps=0.02, misfit=misfit, offset=7)
    f, values, fits = cone_program(kernel, points, labels, queries, 0.02, misfit)
    for sign, ends in ((1, bars.upper - 7), (-1, bars.lower - 7)):
        for value, end in zip(values, ends, strict=True):
            best = cp.Problem(cp.Maximize(sign * value), [fits, cp.norm(f) <= 1.2]).solve(
                "CLARABEL"
            )
            assert -1e-7 <= sign * end - best <= 1e-5
    least = cp.Problem(cp.Minimize(cp.norm(f)), [fits]).solve("CLARABEL")
    assert bars.least_radius == pytest.approx(least, rel=1e-6)


@pytest.mark.parametrize("eps", [0.0, 0.03, 50.0])
def test_labels_of_zero_give_the_complexity(eps):
    bars = error_bars(MATERN, X, 0 * Y, QUERIES, 2.0, eps=2 * eps)
    np.testing.assert_allclose(bars.upper, 2 * pointwise_complexity(MATERN, X, QUERIES, eps).upper)
    np.testing.assert_allclose(bars.lower, -bars.upper)


@pytest.mark.parametrize("seed", range(12))
def test_ends_hold_the_extreme_function_of_a_singular_gram_matrix(seed):
    """In 150 digits: a target of norm 1 that hides from the points as well as any can."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(0, 1, 12)
    points[1], points[3] = points[0] + 10.0 ** -rng.integers(4, 12), points[2]
    query, scale, eps = rng.uniform(-1, 2), rng.choice([0.5, 3.0]), [0, 1e-9, 1e-4][seed % 3]
    with mp.workdps(150):
        nodes = [mp.mpf(x) for x in (*points, query)]
        gram = mp.matrix([[mp.exp(-(((a - b) / scale) ** 2) / 2) for a in nodes] for b in nodes])
        ridge = mp.mpf(eps) ** 2 + mp.mpf(10) ** -100
        hidden = mp.matrix([*-mp.lu_solve(gram[:12, :12] + ridge * mp.eye(12), gram[:12, 12]), 1])
        weights = hidden / mp.sqrt((hidden.T * gram * hidden)[0])
        weights[seed % 12] += 1
        values = np.array(list(gram * weights), dtype=float)
        values /= float(mp.sqrt((weights.T * gram * weights)[0]))
    labels = values[:12] - eps * np.sign(np.array(list(hidden), dtype=float)[:12])
    labels[3] = labels[2]
    for misfit in SIZES:
        arguments = RBF(scale), points[:, None], labels, [[query]], 1.0
        bars = error_bars(*arguments, eps=eps, misfit=misfit)
        assert bars.lower[0] <= values[12] <= bars.upper[0] < bars.lower[0] + 1.9


def test_ties_on_a_symmetric_grid_do_not_stall_the_path():
    grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, 7)] * 2), axis=-1).reshape(-1, 2)
    labels, queries = np.ones(49), np.array([[0.0, 0.0], [1 / 6, 1 / 6], [1.5, 0.0]])
    bars = error_bars(RBF(), grid, labels, queries, 3.0, eps=0.1, misfit="max")
    for index in range(3):
        witness = bars.witness(index)
        assert witness(queries)[index] == pytest.approx(bars.upper[index], abs=2e-5)
        assert np.abs(witness(grid) - 1).max() <= 0.1 + 2e-5 and norm_of(witness) <= 3 + 1e-3


@pytest.mark.parametrize("seed", range(8))
def test_a_bound_at_every_point_is_never_wider_than_one_in_mean_square(seed):
    rng, kernel = np.random.default_rng(seed), RBF()  # so smooth that rounding upsets the path
    points, queries = rng.uniform(size=(80, 2)), rng.uniform(size=(6, 2))
    truth = target(kernel, rng.uniform(size=(5, 2)), rng)
    labels = truth(points) + rng.uniform(-1e-6, 1e-6, 80)
    each, mean = (
        error_bars(kernel, points, labels, queries, 100, eps=1e-6, misfit=misfit)
        for misfit in ("max", "rms")
    )
    assert (each.lower <= truth(queries)).all() and (truth(queries) <= each.upper).all()
    assert (each.upper - each.lower <= 1.01 * (mean.upper - mean.lower)).all()


@pytest.mark.parametrize("errors", [{"eps": 0.06}, {"eps": 0.06, "misfit": "max"}, {"noise": 0.02}])
def test_a_refusal_gives_the_least_radius_that_passes(errors):
    with pytest.raises(RefutedError, match=r"refute the radius 0\.3") as refusal:
        error_bars(MATERN, X, Y, QUERIES, 0.3, **errors)
    least = pickle.loads(pickle.dumps(refusal.value)).least_radius
    printed = float(str(refusal.value).split("allow is ")[1].split(",")[0])
    assert least <= printed <= 1.0002 * least
    for radius in (least, printed):
        bars = error_bars(MATERN, X, Y, QUERIES, radius, **errors)
        assert (bars.lower <= bars.upper).all()
    with pytest.raises(RefutedError):
        error_bars(MATERN, X, Y, QUERIES, 0.999 * least, **errors)
    with pytest.raises(RefutedError, match="no radius fits"):
        error_bars(MATERN, X[[0, 0]], [0.0, 1.0], QUERIES, 1e6, **errors)


def linear_form(points, queries, radius, **errors):
    """The weights and half widths of Gaussian intervals, read off their answers alone."""
    unit_labels = 1e-3 * np.eye(len(points))
    answers = [error_bars(MATERN, points, y, queries, radius, **errors) for y in unit_labels]
    widths = np.array([bars.upper - bars.lower for bars in answers]) / 2
    np.testing.assert_allclose(widths, widths[[0] * len(points)], rtol=1e-9)
    return 1e3 * np.array([bars.estimate for bars in answers]).T, widths[0], answers[0]


@pytest.mark.parametrize(("noise", "level"), [(0.02, 0.95), (0.5, 0.95), (0.1, 0.7)])
def test_gaussian_coverage_on_the_worst_target_is_the_level(noise, level):
    points, queries = X[[*range(12), 0, 0]], np.vstack([QUERIES[:3], X[:1]])
    weights, half_widths, bars = linear_form(points, queries, 2.0, noise=noise, level=level)
    draws = noise * np.random.default_rng(0).normal(size=(100_000, len(points)))
    for index, (c, half_width) in enumerate(zip(weights, half_widths, strict=True)):
        centres, hidden = np.vstack([points, queries[index]]), np.append(-c, 1)
        values = MATERN(centres) @ hidden
        values *= 2 / np.sqrt(hidden @ values)
        np.testing.assert_allclose(bars.witness(index)(centres), values, atol=1e-5)
        covered = np.abs((values[:-1] + draws) @ c - values[-1]) <= half_width
        assert covered.mean() == pytest.approx(level, abs=4 * np.sqrt(level * (1 - level) / 1e5))


@pytest.mark.parametrize("noise", [1e-3, 0.05, 1.0])
def test_gaussian_widths_are_near_the_least_possible(noise):
    """No test tells f from -f with errors of 5% if |f(X)| < 1.645 noise: see the methods page."""
    queries = np.random.default_rng(0).uniform(-0.2, 1.2, (200, 2))
    eps = norm.ppf(0.95) * noise / (3 * np.sqrt(len(X)))
    needed = 3 * pointwise_complexity(MATERN, X, queries, eps).lower
    for simultaneous, delta in ((False, 0.05), (True, 0.05 / 200)):
        bars = error_bars(MATERN, X, 0 * Y, queries, 3.0, noise=noise, simultaneous=simultaneous)
        ratios = bars.upper / needed
        assert ratios.min() >= 1 - 1e-9 and ratios.max() <= norm.isf(delta / 2) / norm.ppf(0.95)
    band = error_bars(MATERN, X, 0 * Y, queries, 3.0, noise=noise, simultaneous="everywhere")
    assert (band.upper / needed).max() <= 4


def test_simultaneous_intervals_hold_at_once_where_single_ones_do_not():
    rng = np.random.default_rng(1)
    points = np.repeat(rng.uniform(0, 6, (12, 2)), 2, axis=0)
    queries = np.vstack([points[::2], rng.uniform(0, 6, (30, 2))])
    draws, coverage = 0.05 * rng.normal(size=(20_000, 24)), {}
    for kind in (False, True, "everywhere"):
        weights, half_widths, bars = linear_form(points, queries, 2, noise=0.05, simultaneous=kind)
        errors = ((f(points) + draws) @ weights.T - f(queries) for f in map(bars.witness, (0, 20)))
        coverage[kind] = min((np.abs(e) <= half_widths).all(axis=1).mean() for e in errors)
    assert coverage[False] < 0.7 and 0.95 <= coverage[True] <= coverage["everywhere"]


def test_true_assumptions_are_seldom_refuted_and_too_little_noise_is():
    rng = np.random.default_rng(2)
    values = target(MATERN, X[:6], rng)(X)
    for labels in values + 0.1 * rng.normal(size=(40, len(X))):
        assert error_bars(MATERN, X, labels, QUERIES[:1], 1.0, noise=0.1).least_radius <= 1
        with pytest.raises(RefutedError):
            error_bars(MATERN, X, labels, QUERIES[:1], 1.0, noise=0.025)


def test_an_overstated_noise_level_does_not_hide_a_radius_that_is_too_small():
    rng = np.random.default_rng(0)
    points = rng.uniform(size=(200, 2))
    labels = target(MATERN, points[:6], rng, radius=4.0)(points)
    noise = 1.2 * np.sqrt(np.mean(labels**2))  # the zero function passes the test on all labels
    with pytest.raises(RefutedError):
        error_bars(MATERN, points, labels, QUERIES, 0.1, noise=noise)
    assert 0.1 < error_bars(MATERN, points, labels, QUERIES, 4, noise=noise).least_radius < 4


def test_all_tests_together_keep_the_rate_of_false_refusals(monkeypatch):
    """At a rate that 400 draws can measure, and where a refusal is likeliest: a tiny ball."""
    monkeypatch.setattr("rfdual.estimators.bars.gaussian.FALSE_REFUSAL", 0.2)
    rng = np.random.default_rng(0)
    points, refused = rng.uniform(size=(40, 2))[[*range(40), 0, 0, 1]], 0
    for labels in rng.normal(size=(400, 43)):
        try:
            error_bars(MATERN, points, labels, QUERIES[:1], 1e-6, noise=1)
        except RefutedError:
            refused += 1
    assert 0.1 < refused / 400 <= 0.2


@pytest.mark.parametrize("unit", [1e-30, 1e30])
@pytest.mark.parametrize("errors", [{"eps": 0.06}, {"eps": 0.06, "misfit": "max"}, {"noise": 0.05}])
def test_ends_do_not_depend_on_the_unit_of_the_labels(errors, unit):
    scaled = {key: value if key == "misfit" else unit * value for key, value in errors.items()}
    bars = error_bars(MATERN, X, unit * Y, QUERIES, 3 * unit, **scaled)
    np.testing.assert_allclose(
        bars.upper / unit, error_bars(MATERN, X, Y, QUERIES, 3, **errors).upper
    )


@pytest.mark.parametrize("errors", [{"eps": 0.1}, {"eps": 0.1, "misfit": "max"}, {"noise": 0.1}])
def test_queries_that_the_points_say_nothing_about(errors):
    far = error_bars(RBF(), [[0.0]], [0.0], [[1e3]], 2.0, **errors)
    origin = error_bars(lambda A, B: A @ B.T, [[1.0]], [0.5], [[0.0]], 2.0, **errors)
    assert [*far.lower, *far.upper] == pytest.approx([-2, 2])
    assert [*origin.lower, *origin.upper] == pytest.approx([0, 0])


def test_a_column_of_labels_and_frames_in_another_order_change_nothing():
    points, queries = (pd.DataFrame(rows, columns=["a", "b"]) for rows in (X, QUERIES))
    bars = error_bars(MATERN, points, Y[:, None], queries[["b", "a"]], 3, eps=0.06)
    np.testing.assert_array_equal(bars.upper, error_bars(MATERN, X, Y, QUERIES, 3, eps=0.06).upper)


def test_a_note_says_when_the_scale_puts_the_queries_out_of_reach():
    assert not error_bars(MATERN, X, Y, QUERIES, 3, eps=0.06).notes
    (note,) = error_bars(MATERN, 1000 * X, Y, 1000 * QUERIES + 0.1, 30, eps=0.06).notes
    assert "no query is within reach" in note and "0.6" in note


@pytest.mark.parametrize("errors", [{"eps": 0.06}, {"eps": 0.06, "misfit": "max"}, {"noise": 0.03}])
def test_a_refusal_names_its_likelier_cause(errors):
    def refusal(points, labels, radius=3, kernel=MATERN):
        with pytest.raises(RefutedError) as caught:
            error_bars(kernel, points, labels, QUERIES, radius, **errors)
        return pickle.loads(pickle.dumps(caught.value))

    for rows in ([4], [2, 9]):
        filled = refusal(X, np.where(np.isin(range(len(Y)), rows), -99.99, Y))
        assert filled.cause == "label" and list(filled.indices) == rows
        assert str(filled).count("-99.99") == 1
    assert refusal(X[[*range(12), 3]], [*Y[:12], -99.99]).indices == (12,)
    assert refusal(1000 * X, Y + 5).cause == "short scale"
    assert refusal(X, Y + 50).cause == "offset"
    assert refusal(X, Y, kernel=RBF(30)).cause == "long scale"
    assert refusal(X, Y, radius=0.6).cause is None


def test_the_assumption_is_put_in_words():
    def words(**errors):
        return error_bars(MATERN, X, Y, QUERIES, 3, **errors).assumption

    assert "norm at most 3" in words(eps=0.06) and "0.06 in root mean square" in words(eps=0.06)
    assert "minus 0.5" in words(eps=0.06, offset=0.5)
    assert "every point" in words(eps=1, misfit="max")
    assert "90%, all 6 intervals" in words(noise=0.1, level=0.9, simultaneous=True)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"eps": None}, "either eps"),
        ({"noise": 0.1}, "either eps"),
        ({"eps": -1}, "eps must"),
        ({"misfit": "l1"}, "misfit must"),
        ({"eps": None, "noise": 0}, "noise must"),
        ({"eps": None, "noise": 1, "level": 95}, "level must"),
        ({"eps": None, "noise": 1, "misfit": "max"}, "cannot be combined with noise"),
        ({"eps": None, "noise": 1, "simultaneous": "no"}, "simultaneous must"),
        ({"radius": np.inf}, "radius must"),
        ({"eps": 0, "radius": 1e-99, "labels": 1e99 * Y}, "refute the radius"),
        ({"eps": 1e200}, "eps must"),
        ({"eps": 1e90, "radius": 1e-90}, "check the units"),
        ({"eps": None, "noise": np.full(len(Y), 0.1)}, "noise must be one number"),
        ({"labels": np.column_stack([Y, Y])}, r"labels must have shape .* got \(\d+, 2\)"),
        ({"labels": Y * np.nan}, "nan at index 0"),
        ({"labels": np.ma.masked_greater(Y, Y.mean())}, "masked"),
        ({"queries": X[:, :1]}, "2 columns"),
        ({"kernel": 3}, "unknown activation or kernel"),
        ({"kernel": MATERN + WhiteKernel()}, "WhiteKernel"),
        ({"kernel": lambda A, B: np.sin(A @ B.T)}, "positive semidefinite"),
        ({"points": np.zeros((10**5, 2)), "labels": np.zeros(10**5)}, "GB of memory"),
        (
            {"points": np.zeros((2001, 2)), "labels": np.zeros(2001), "misfit": "max"},
            "at most 2000",
        ),
    ],
)
def test_bad_input_is_named(changes, message):
    given = {
        "kernel": MATERN,
        "points": X,
        "labels": Y,
        "queries": QUERIES,
        "radius": 3,
        "eps": 0.1,
    }
    with pytest.raises(ValueError, match=message):
        error_bars(**given | changes)
