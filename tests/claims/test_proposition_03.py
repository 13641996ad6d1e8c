import pytest
from claim_kit import (
    assert_corruption_shows,
    assert_sound,
    checks_of,
    preset_settings,
    quick_results,
)

from rfdual.claims.proposition_03.plan import jobs
from rfdual.pipeline.evaluate import evaluate


def test_the_verdict():
    assert_sound("proposition_03", "holds")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("interpolant_attains", "hilbert", ["worst_target"], 0.99),
        ("within_whole_sphere_bound", "hilbert", ["sphere_upper"], 0.5),
        ("lower_bound", "polytopes", ["value"], 1.1),
        ("upper_bound", "polytopes", ["value"], 0.9),
        ("factor_two_is_sharp", "polytopes", ["lower", "upper"], 1.01),
        ("inexact_fit", "inexact", ["ridge"], 3.0),
        ("inexact_fit_is_sharp", "inexact", ["lower", "upper"], 1.01),
    ],
)
def test_each_check_can_turn(check, group, columns, factor):
    assert_corruption_shows("proposition_03", check, group, columns, factor)


def test_an_error_below_rounding_is_undecided():
    changes = {"activations": ["gelu"], "sizes": [150], "probes": 20, "repetitions": 1}
    settings = preset_settings("proposition_03", "quick").model_copy(update=changes)
    smooth = evaluate({"hilbert": jobs(settings)["hilbert"]}, seed=0)
    checks = checks_of("proposition_03", quick_results("proposition_03") | smooth)
    status = {c.name: c.status for c in checks}
    assert status["interpolant_attains"] == "undecided"
    assert "violated" not in status.values()
