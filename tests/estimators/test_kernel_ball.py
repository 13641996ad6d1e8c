import pickle

import numpy as np
import pytest
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.utils.estimator_checks import check_estimator

from rfdual.estimators.kernel_ball import KernelBallRegressor

X = np.random.default_rng(0).normal(size=(90, 4))
UNIT = X / np.linalg.norm(X, axis=1, keepdims=True)
Y = np.abs(UNIT[:, 0]) + UNIT[:, 1]


@pytest.mark.parametrize("params", [{}, {"radius": np.inf, "penalty": 1e-3}])
def test_scikit_learns_checks(params):
    results = check_estimator(KernelBallRegressor(**params), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_without_a_radius_it_is_kernel_ridge():
    ours = KernelBallRegressor(radius=np.inf, penalty=0.01).fit(X[:60], Y[:60])
    theirs = KernelRidge(alpha=0.6, kernel="rbf").fit(X[:60], Y[:60])
    assert ours.predict(X[60:]) == pytest.approx(theirs.predict(X[60:]))


def test_the_tighter_of_radius_and_penalty_decides():
    ball = KernelBallRegressor("relu").fit(UNIT, Y)
    assert ball.norm_ == pytest.approx(1) and ball.penalty_ > 0
    ridge = KernelBallRegressor("relu", np.inf, ball.penalty_).fit(UNIT, Y)
    assert pickle.loads(pickle.dumps(ridge)).predict(UNIT) == pytest.approx(ball.predict(UNIT))
    assert KernelBallRegressor("relu", 1.0, 2 * ball.penalty_).fit(UNIT, Y).norm_ < 0.9


def test_a_grid_search_over_a_pipeline():
    grid = {
        "kernelballregressor__radius": [0.1, 20],
        "kernelballregressor__kernel": ["relu", RBF()],
    }
    search = GridSearchCV(make_pipeline(Normalizer(), KernelBallRegressor()), grid, cv=3).fit(X, Y)
    assert search.best_params_["kernelballregressor__radius"] == 20 and search.best_score_ > 0.95


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"radius": 0}, "radius"),
        ({"penalty": -1}, "penalty"),
        ({"kernel": 3}, "kernel"),
        ({"kernel": "rleu"}, "rleu"),
        ({"kernel": "relu"}, "unit sphere"),
    ],
)
def test_bad_input_is_refused(params, message):
    with pytest.raises(ValueError, match=message):
        KernelBallRegressor(**params).fit(X, Y)


def test_a_white_noise_term_is_refused():
    with pytest.raises(ValueError, match="WhiteKernel"):
        KernelBallRegressor(RBF() + WhiteKernel(0.1)).fit([[0.0], [1.0]], [0.0, 1.0])
