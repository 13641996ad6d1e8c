import math

import pytest
from claim_kit import assert_corruption_shows, assert_sound, checks_of, quick_results

from rfdual.protocol.check import verdict

ENDS = ["lower", "upper"]
PARTS = [f"part_{part}_{nu}" for part in (1, 2, 3) for nu in ("empirical", "rho")]


def test_the_claim_holds_with_its_corrections():
    assert_sound("theorem_14", "holds_corrected")


@pytest.mark.parametrize("side", ["estimation", "approximation"])
@pytest.mark.parametrize("check", [*PARTS, "brackets_meet"])
def test_a_side_that_is_off_in_the_fourth_digit_shows(check, side):
    assert_corruption_shows("theorem_14", check, side, ENDS, 0.999)


def test_a_witness_that_proves_less_shows():
    assert_corruption_shows("theorem_14", "witnesses", "estimation", ["rechecked"], 0.999)


def test_a_wrong_corrected_form_shows():
    assert_corruption_shows("theorem_14", "corrected_form", "example_estimation", ENDS, 0.999)


@pytest.mark.parametrize(
    ("check", "form"), [("displayed_sum", "displayed"), ("displayed_exponent", "rescaled")]
)
def test_a_counterexample_that_vanishes_leaves_the_claim_undecided(check, form):
    results = quick_results("theorem_14")
    rows = results["example_approximation"]
    rows.loc[rows["form"] == form, ENDS] = rows.loc[rows["form"] == "theorem", ENDS].to_numpy()
    checks = checks_of("theorem_14", results)
    assert [c.name for c in checks if c.status != c.expected] == [check]
    assert verdict(checks) == "undecided"


@pytest.mark.parametrize(
    ("family", "form", "value"),
    [
        ("constant", "theorem", 0.5),
        ("constant", "displayed", 0.25),
        ("spike", "theorem", 0.5),
        ("spike", "rescaled", math.sqrt(0.5)),
    ],
)
def test_the_examples_have_their_closed_forms(family, form, value):
    rows = quick_results("theorem_14")["example_approximation"].set_index(["family", "form", "eps"])
    assert rows.loc[(family, form, 0.5), "lower"] == pytest.approx(value, rel=1e-6)
