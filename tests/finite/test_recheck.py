import subprocess
import sys
from dataclasses import replace

import pytest
from finite_oracles import random_model

from rfdual.finite.approximation import approximation_error
from rfdual.finite.estimation import i_complexity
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
from rfdual.finite.recheck import recheck
model = FiniteModel([[1, 0], [1, 1]], nu=[1, 0])
assert recheck(model, i_complexity(model, 2, 2, 2, 0.1).witness, 2, 2, 2, 0.1) > 0
assert "cvxpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
