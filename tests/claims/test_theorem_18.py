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
        ("sphere_bound_constrained", "sphere", ["lower", "upper"], 100.0),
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


def test_a_quantile_needs_enough_trials():
    settings = preset_settings("theorem_18", "quick").model_dump() | {"delta": 0.01}
    with pytest.raises(ValueError, match="atom_trials"):
        Theorem18Settings.model_validate(settings)
