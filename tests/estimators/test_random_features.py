import cvxpy as cp
import numpy as np
import pytest
from sklearn.ensemble import RandomTreesEmbedding
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process.kernels import RBF
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, PolynomialFeatures
from sklearn.utils.estimator_checks import parametrize_with_checks

from rfdual.estimators.kernel_ball import KernelBallRegressor
from rfdual.estimators.random_features import RandomFeatureRegressor
from rfdual.norms import weighted_norm
from rfdual.sphere.activations import Activation
from rfdual.sphere.sampling import sample_sphere

RNG = np.random.default_rng(0)
X, WEIGHTS = sample_sphere(60, 4, RNG), sample_sphere(30, 4, RNG)
Y = X[:, 0] + 0.1 * RNG.normal(size=60)


@parametrize_with_checks([RandomFeatureRegressor()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("p", [1, 1.5, 2, 4, np.inf])
def test_solves_equation_30(p):
    model = RandomFeatureRegressor(p=p, radius=2, weights=WEIGHTS).fit(X, Y)
    c = cp.Variable(30)
    loss = cp.sum_squares(Y - np.maximum(X @ WEIGHTS.T, 0) @ c / 30)
    cp.Problem(cp.Minimize(loss), [cp.pnorm(c, p) <= 2 * 30 ** (1 / p)]).solve(cp.CLARABEL)
    assert np.sum((Y - model.predict(X)) ** 2) == pytest.approx(loss.value, rel=1e-6)
    assert weighted_norm(model.coef_, p) == pytest.approx(2)
    assert 0 <= model.duality_gap_ <= 1e-6


def test_grid_search_in_a_pipeline_rejects_a_radius_that_is_too_small():
    search = GridSearchCV(
        make_pipeline(Normalizer(), RandomFeatureRegressor(n_features=50, random_state=0)),
        {"randomfeatureregressor__radius": [0.1, 4], "randomfeatureregressor__p": [1.2, 2]},
        cv=3,
    ).fit(7 * X, Y)
    assert search.best_params_["randomfeatureregressor__radius"] == 4
    assert search.best_score_ > 0.8


@pytest.mark.parametrize("state", [int, np.random.default_rng, np.random.RandomState])
def test_the_seed_decides_the_weights(state):
    first, again, other = (
        RandomFeatureRegressor(radius=10, n_features=9, random_state=state(seed)).fit(X, Y).weights_
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert np.linalg.norm(first, axis=1) == pytest.approx(np.ones(9))


def test_own_activation_and_prediction_in_batches():
    model = RandomFeatureRegressor(
        Activation("sine", np.sin), radius=10, n_features=3000, random_state=0
    )
    queries = sample_sphere(2000, 4, np.random.default_rng(1))
    predicted = model.fit(X, Y).predict(queries)
    assert predicted == pytest.approx(np.sin(queries @ model.weights_.T) @ model.coef_ / 3000)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"p": 0}, "p must"),
        ({"p": "2"}, "p must"),
        ({"radius": -1}, "radius must"),
        ({"radius": np.nan}, "radius must"),
        ({"n_features": 0}, "n_features must"),
        ({"bias": -1}, "bias must"),
        ({"features": "cosine"}, "features must"),
        ({"features": "fourier", "scale": [1, 2]}, "scale must"),
        ({"features": "fourier", "bias": 1}, "cannot be combined with features"),
        ({"scale": 2}, "scale needs"),
        ({"n_features": 2.5}, "n_features must"),
        ({"activation": "rel"}, "unknown activation"),
        ({"activation": Activation("bad", lambda t: t * np.inf)}, "not finite"),
        ({"weights": np.ones((3, 5))}, "5 columns"),
        ({"weights": np.full((3, 4), np.nan)}, "weights contains NaN"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(ValueError, match=message):
        RandomFeatureRegressor(**parameters).fit(X, Y)


def test_fourier_features_approach_the_gaussian_kernel():
    scale = [0.5, 1, 2, 4]
    model = RandomFeatureRegressor(p=2, radius=1, n_features=20_000, random_state=0)
    model.set_params(features="fourier", scale=scale).fit(X, Y)
    limit = KernelBallRegressor(RBF(scale), radius=1).fit(X, Y)
    np.testing.assert_allclose(model.predict(WEIGHTS), limit.predict(WEIGHTS), atol=0.02)


def test_a_bias_moves_the_kinks_off_the_origin():
    line = np.linspace(-2, 2, 50)[:, None]
    bend = np.abs(line[:, 0] - 1)
    without, biased = (
        RandomFeatureRegressor(radius=10, bias=b, random_state=0).fit(line, bend) for b in (0, 2)
    )
    assert without.score(line, bend) < 0.8 and biased.score(line, bend) > 0.99


@pytest.mark.parametrize("p", [1, 1.5])
def test_the_defaults_fit_bends_anywhere_in_any_units(p):
    line = np.linspace(10, 14, 80)[:, None]
    bends = 5000 + 300 * np.abs(np.abs(line[:, 0] - 12) - 1)
    model = RandomFeatureRegressor(p=p, random_state=0).fit(line[::2], bends[::2])
    assert model.score(line[1::2], bends[1::2]) > 0.98


@pytest.mark.parametrize("given", [{"radius": 3}, {"fit_intercept": False}])
def test_the_papers_model_has_no_biases(given):
    model = RandomFeatureRegressor(weights=WEIGHTS, **given).fit(X, Y)
    assert model.predict(X) == pytest.approx(np.maximum(X @ WEIGHTS.T, 0) @ model.coef_ / 30)


def test_a_transformer_is_cloned_and_seeded():
    trees = RandomTreesEmbedding(5)  # whose output is sparse
    first, again = (RandomFeatureRegressor(features=trees, random_state=1).fit(X, Y) for _ in "12")
    assert np.array_equal(first.predict(X), again.predict(X)) and not hasattr(trees, "estimators_")
    square = RandomFeatureRegressor(radius=np.inf, features=PolynomialFeatures()).fit(
        X, X[:, 0] ** 2
    )
    assert square.predict(WEIGHTS) == pytest.approx(WEIGHTS[:, 0] ** 2)


@pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
def test_the_solvers_limits_can_be_set():
    X = np.random.default_rng(0).normal(size=(60, 3))
    model = RandomFeatureRegressor(p=1.1, radius=30, random_state=0, max_iter=1)
    with pytest.warns(ConvergenceWarning):
        assert model.fit(X, np.abs(X[:, 0])).duality_gap_ > 1e-8
    assert model.n_iter_ <= 3  # one factorisation for each of the solver's attempts
    assert model.set_params(tol=1e12).fit(X, np.abs(X[:, 0])).duality_gap_ > 1e-8  # and no warning


def test_the_defaults_see_a_column_in_small_units_beside_one_in_large_units():
    inputs = np.random.default_rng(9).normal(size=(200, 3))
    labels, inputs = np.abs(inputs[:, 0]), inputs * [1e-4, 1e4, 0] + 7
    model = RandomFeatureRegressor(random_state=0).fit(inputs[:100], labels[:100])
    assert model.score(inputs[100:], labels[100:]) > 0.95
