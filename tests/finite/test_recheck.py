import subprocess
import sys
from dataclasses import replace

import pytest
from finite_oracles import random_model

from rfdual.finite.approximation import approximation_error
from rfdual.finite.estimation import i_complexity
from rfdual.finite.model import FiniteModel
from rfdual.finite.recheck import recheck

MODEL = random_model(0)
SETTING = (1.5, 1, 3, 0.05)


@pytest.mark.parametrize(
    ("side", "field", "forge", "message"),
    [
        (i_complexity, "coefficients", lambda a: 1.000001 * a, "outside the unit ball"),
        (i_complexity, "coefficients", lambda a: 0.5 * a[::-1], "above eps"),
        (i_complexity, "coefficients", lambda a: a[1:], "has 4 entries"),
        (i_complexity, "coefficients", lambda a: a * float("nan"), "must be finite"),
        (approximation_error, "target", lambda b: 1.000001 * b, "outside the conjugate unit ball"),
        (approximation_error, "certificate", lambda a: 1.000001 * a, "outside the unit ball"),
        (approximation_error, "fit", lambda c: 0.9 * c, "more than the stated"),
        (approximation_error, "cost", lambda cost: 0.999999 * cost, "more than the stated"),
    ],
)
def test_forged_witnesses_are_refused(side, field, forge, message):
    witness = side(MODEL, *SETTING).witness
    forged = replace(witness, **{field: forge(getattr(witness, field))})
    with pytest.raises(ValueError, match=message):
        recheck(MODEL, forged, *SETTING)


def test_a_weaker_witness_proves_less():
    found = i_complexity(MODEL, *SETTING)
    half = replace(found.witness, coefficients=found.witness.coefficients / 2)
    assert recheck(MODEL, half, *SETTING) == pytest.approx(found.lower / 2)


def test_rechecking_and_the_hilbert_case_load_no_solver():
    script = """
import sys
from rfdual.finite.estimation import i_complexity
from rfdual.finite.model import FiniteModel
from rfdual.finite.model import FiniteModel
from rfdual.finite.recheck import recheck
model = FiniteModel([[1, 0], [1, 1]], nu=[1, 0])
assert recheck(model, i_complexity(model, 2, 2, 2, 0.1).witness, 2, 2, 2, 0.1) > 0
assert "cvxpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_witness_is_feasible_where_only_a_dead_neuron_is_unseen():
    phi = [
        [0.0, 0.0, 0.0, 0.0, 0.14691463753601683],
        [0.0, 0.8849183191737534, 0.8101192803760721, 0.7227924045307201, 0.5234270216438741],
        [0.0, 0.917484538498093, 0.3027513050416689, 0.4872357747460135, 0.4793167561060094],
        [0.0, 0.4171084797856683, 0.02993252297879837, 0.5604973470019354, 0.7591286260208934],
    ]
    rho = [0.4554687513635829, 0.13901672004635912, 0.08577550024809698, 0.3197390283419611]
    pi = [0.2144959927763784, 0.18687453523845254, 0.1568465849075054, 0.2360607115248793]
    model = FiniteModel(phi, rho, [*pi, 0.20572217555278438], rho)
    found = i_complexity(model, 1.5, float("inf"), 1.5)
    assert recheck(model, found.witness, 1.5, float("inf"), 1.5) == found.lower == 0
