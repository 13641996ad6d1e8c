import pytest
from claim_kit import assert_corruption_shows, assert_sound


def test_the_claim_holds_once_corrected():
    assert_sound("lemma_17", "holds_corrected")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("lq_bound", "lq", ["scaled"], 1.05),
        ("lq_bound_is_sharp", "lq", ["scaled"], 0.9),
        ("printed_lq_bound", "spike", ["l2_norm"], 100.0),
        ("lq_bound_on_spike", "spike", ["lq_norm"], 0.5),
        ("barron_bound", "fan", ["lower", "upper"], 2.0),
        ("barron_search", "barron", ["lower"], 4.0),
        ("printed_barron_bound", "fan", ["lower", "upper"], 0.9),
    ],
)
def test_corruption_shows(check, group, columns, factor):
    assert_corruption_shows("lemma_17", check, group, columns, factor)
