import math

import pytest
from claim_kit import (
    assert_corruption_shows,
    assert_sound,
    checks_of,
    preset_settings,
    quick_results,
)

from rfdual.claims.theorem_18.plan import Theorem18Settings
from rfdual.protocol.check import verdict


def test_the_claim_holds_once_corrected():
    assert_sound("theorem_18", "holds_corrected")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("atoms_bound", "atoms", ["error"], 2.0),
        ("atoms_attain_bound", "atoms", ["error"], 0.7),
        ("printed_beyond_two", "examples", ["printed"], 1e3),
        ("printed_confidence_term", "examples", ["printed"], 1e12),
        ("corrected_confidence_term", "examples", ["homogeneous"], 0.5),
        ("sphere_bound", "sphere", ["lower", "upper"], 100.0),
        ("stronger_norms", "grid", ["lower", "upper"], 100.0),
    ],
)
def test_corruption_shows(check, group, columns, factor):
    assert_corruption_shows("theorem_18", check, group, columns, factor)


@pytest.mark.parametrize("check", ["atoms_rate", "rate_beyond_two"])
def test_a_wrong_rate_shows(check):
    results = quick_results("theorem_18")
    results["atoms"]["error"] *= (results["atoms"]["m"] / 64) ** -0.15
    checks = checks_of("theorem_18", results)
    assert {c.name: c.status for c in checks}[check] == "violated"
    assert verdict(checks) == "fails"


@pytest.mark.parametrize(
    ("check", "group"),
    [
        ("sphere_bound", "sphere"),
        ("sphere_bound_constrained", "sphere"),
        ("stronger_norms", "grid"),
    ],
)
def test_features_that_do_not_help_are_noticed(check, group):
    results = quick_results("theorem_18")
    rows = results[group]
    rows["lower"] = rows["upper"] = rows["trivial"]
    checks = checks_of("theorem_18", results)
    assert {c.name: c.status for c in checks}[check] != "holds"
    assert verdict(checks) != "holds_corrected"


def test_a_bound_above_the_trivial_one_establishes_nothing():
    results = quick_results("theorem_18")
    results["sphere"] = results["sphere"].query("m <= 200")
    undecided = [c.name for c in checks_of("theorem_18", results) if c.status == "undecided"]
    assert undecided == ["sphere_bound", "sphere_bound_constrained"]


def test_the_trivial_bound_is_the_error_with_no_features():
    # In three dimensions a ReLU neuron has mean 1/4 and mean square 1/6.
    rows = quick_results("theorem_18")["sphere"].query("dim == 3 and p == 2")
    assert rows["trivial"].iloc[0] == pytest.approx(math.sqrt(6) / 4)


def test_a_quantile_needs_enough_trials():
    settings = preset_settings("theorem_18", "quick").model_dump() | {"delta": 0.01}
    with pytest.raises(ValueError, match="atom_trials"):
        Theorem18Settings.model_validate(settings)
