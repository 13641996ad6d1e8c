import warnings

import cvxpy as cp
import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.preprocessing import StandardScaler

from rfdual import KernelBallRegressor, RandomFeatureRegressor, TwoLayerRegressor
from rfdual.estimators.base import PoorFitWarning

RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 2))
Y = np.abs(X[:, 0]) + X[:, 1] + 0.3 * RNG.normal(size=40)
MODELS = {
    "kernel": KernelBallRegressor,
    "features": lambda **given: RandomFeatureRegressor(random_state=0, **given),
    "network": lambda **given: TwoLayerRegressor(random_state=0, **given),
}
each_model = pytest.mark.parametrize("build", MODELS.values(), ids=MODELS)


@each_model
def test_the_defaults_fit_diabetes_and_a_small_ball_warns(build):
    inputs, labels = load_diabetes(return_X_y=True, scaled=False)
    inputs = StandardScaler().fit_transform(inputs)
    with warnings.catch_warnings(action="error", category=PoorFitWarning):
        model = build().fit(inputs[:342], labels[:342])
        assert model.score(inputs[342:], labels[342:]) >= 0.45
        build(radius=model.radius_, fit_intercept=True).fit(inputs, labels)
    with pytest.warns(PoorFitWarning, match="worse than a constant"):
        assert build(radius=1).fit(inputs, labels).intercept_ == 0
    for shift in (0, 1e9):
        with pytest.warns(PoorFitWarning, match="hardly better than a constant"):
            build(radius=1, fit_intercept=True).fit(inputs, labels + shift)


@each_model
@pytest.mark.parametrize("rows", [2, 3, 4])
@pytest.mark.filterwarnings("ignore::rfdual.PoorFitWarning")
def test_very_few_rows(build, rows):
    assert build().fit(X[:rows], Y[:rows]).score(X[:rows], Y[:rows]) >= -1e-9
    with pytest.raises(ValueError, match="1 sample; give a radius"):
        build().fit(X[:1], Y[:1])


@each_model
def test_an_unknown_fit_intercept_is_refused(build):
    with pytest.raises(ValueError, match="fit_intercept must"):
        build(fit_intercept="no").fit(X, Y)


@each_model
def test_an_intercept_absorbs_a_shift(build):
    plain, shifted = (build(radius=3, fit_intercept=True).fit(X, Y + s) for s in (0, 1024))
    assert shifted.predict(X).mean() == pytest.approx(Y.mean() + 1024)
    np.testing.assert_allclose(shifted.predict(X) - 1024, plain.predict(X), atol=1e-3)


@pytest.mark.parametrize("name", ["kernel", "features"])
def test_the_intercept_is_fitted_with_the_ball_not_before_it(name):
    model = MODELS[name](radius=2.0, fit_intercept=True).fit(X, Y)
    if name == "kernel":
        matrix, p = np.linalg.cholesky(model.kernel_(X) + 1e-12 * np.eye(40)), 2
    else:
        matrix, p = np.maximum(X @ model.weights_.T, 0) / 200 ** (1 / 3), 1.5
    c, constant = cp.Variable(matrix.shape[1]), cp.Variable()
    loss = cp.sum_squares(matrix @ c + constant - Y)
    best = cp.Problem(cp.Minimize(loss), [cp.pnorm(c, p) <= 2]).solve("CLARABEL")
    assert np.sum((model.predict(X) - Y) ** 2) == pytest.approx(best, rel=1e-5)


@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("name", ["kernel", "features"])
def test_the_path_gives_the_errors_of_a_grid_search(name, fit_intercept):
    model = MODELS[name](radius="cv", fit_intercept=fit_intercept, cv=KFold(4))
    model.set_params(**({"bias": 0} if name == "features" else {})).fit(X, Y)
    best = model.cv_errors_.argmin()
    assert 0 < best < len(model.cv_radii_) - 1 and model.radius_ == model.cv_radii_[best]
    some = [0, best, best + 1]
    grid = {"radius": model.cv_radii_[some]}
    if name == "kernel":
        grid["kernel"] = [model.kernel_]
    with warnings.catch_warnings(action="ignore", category=PoorFitWarning):
        search = GridSearchCV(model, grid, cv=KFold(4), scoring="neg_mean_squared_error").fit(X, Y)
    np.testing.assert_allclose(-search.cv_results_["mean_test_score"], model.cv_errors_[some], 1e-4)


def test_cross_validation_warns_when_nothing_beats_the_mean():
    with pytest.warns(PoorFitWarning, match="no radius did better"):
        KernelBallRegressor("gaussian", fit_intercept=False).fit(100 * X, Y + 50)


def test_cross_validation_warns_when_the_fit_is_the_mean():
    with pytest.warns(PoorFitWarning, match=r"no radius did better.*scaled"):
        KernelBallRegressor("gaussian").fit(1e4 * X, Y)


@pytest.mark.parametrize("kernel", ["matern", "gaussian"])
def test_among_radii_that_tie_the_least_is_chosen(kernel):
    for seed in range(5):
        points = np.random.default_rng(seed).uniform(0, 3, (30, 2))
        model = KernelBallRegressor(kernel, radius="cv", fit_intercept=True)
        model.fit(points, np.sin(points[:, 0]) + points[:, 1])
        assert model.radius_ < 1.5 * model.norm_


def test_groups_need_a_list_of_splits():
    with pytest.raises(ValueError, match=r"needs groups.*list of splits"):
        KernelBallRegressor(radius="cv", cv=GroupKFold(4)).fit(X, Y)
    splits = GroupKFold(4).split(X, Y, np.arange(40) // 5)
    model = KernelBallRegressor(radius="cv", cv=splits).fit(X, Y)
    with pytest.raises(ValueError, match="cv gave no splits"):
        model.fit(X, Y)


@each_model
@pytest.mark.parametrize("inputs", [X, np.ones_like(X)], ids=["spread", "one point"])
@pytest.mark.filterwarnings("error")
def test_constant_labels_give_the_constant(build, inputs):
    model = build(radius="cv", fit_intercept=True).fit(inputs, np.full(40, 0.1))
    assert model.predict(X) == pytest.approx(np.full(40, 0.1))


@pytest.mark.parametrize("kind", [RandomFeatureRegressor, TwoLayerRegressor])
def test_no_random_state_means_numpys_global_one(kind):
    def weights(seed):
        np.random.seed(seed)  # noqa: NPY002
        return kind(radius=3).fit(X, Y).weights_

    assert np.array_equal(weights(1), weights(1)) and not np.array_equal(weights(1), weights(2))


@each_model
def test_a_fit_past_the_memory_limit_is_refused(build, monkeypatch):
    monkeypatch.setenv("RFDUAL_MEMORY_GB", "1e-6")
    with pytest.raises(ValueError, match="GB of memory"):
        build().fit(X, Y)
    monkeypatch.setenv("RFDUAL_MEMORY_GB", "32GB")
    with pytest.raises(ValueError, match="RFDUAL_MEMORY_GB must be a number"):
        build().fit(X, Y)
