import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from rfdual.expansions.harmonics import legendre, legendre_series, multiplicity, multiplicity_ratios
from rfdual.sphere.activations import ACTIVATIONS, Activation, get_activation
from rfdual.sphere.sampling import sample_sphere

PEER = json.loads((Path(__file__).parents[1] / "data/peer_harmonics.json").read_text())


def test_multiplicities_and_polynomials_match_the_peer():
    for row in PEER["multiplicity"]:
        assert multiplicity(row["d"], row["k"]) == row["N"]
        assert multiplicity_ratios(row["d"], row["k"]).prod() == pytest.approx(row["N"])
    for row in PEER["legendre"]:
        value = legendre(row["d"], row["k"], row["t"])[-1]
        assert value == pytest.approx(row["P"], rel=PEER["rtol"], abs=0)


def test_the_circle_has_cosines():
    angles = np.linspace(0, np.pi, 7)
    assert np.allclose(legendre(2, 30, np.cos(angles)), np.cos(np.outer(range(31), angles)))


@pytest.mark.parametrize("dim", [2, 3, 1000])
@pytest.mark.parametrize("degree", [0, 1, 25])
def test_a_series_is_the_sum_of_its_terms(dim, degree):
    rng = np.random.default_rng(0)
    coefficients, cosines = rng.normal(size=degree + 1), rng.uniform(-1, 1, (190, 100)).T
    direct = np.tensordot(coefficients, legendre(dim, degree, cosines), 1)
    assert np.abs(legendre_series(coefficients, dim, cosines) - direct).max() < 1e-12
    assert not legendre_series(0 * coefficients, dim, cosines).any()


def test_samples_are_unit_and_isotropic():
    points = sample_sphere(20_000, 4, np.random.default_rng(0))
    assert np.allclose(np.linalg.norm(points, axis=1), 1)
    assert np.allclose(points.T @ points / len(points), np.eye(4) / 4, atol=0.01)
    assert np.mean(points**4) == pytest.approx(3 / 24, rel=0.02)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_derivatives_match_differences_and_activations_pickle(name):
    activation, t = get_activation(name), np.linspace(-1, 1, 20)
    assert np.allclose(activation.derivative(t), Activation("own", activation).derivative(t))
    assert pickle.loads(pickle.dumps(activation)) == activation


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: get_activation("rleu"), "built-in ones are step, relu"),
        (lambda: Activation("a", 3.0), "not a function"),
        (lambda: Activation("a", np.abs, ("zero",)), "kinks"),
        (lambda: Activation("a", np.sum)(np.ones(3)), "elementwise"),
        (lambda: multiplicity(1, 2), "dim"),
        (lambda: legendre(3, 1.5, 0.0), "max_degree"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
