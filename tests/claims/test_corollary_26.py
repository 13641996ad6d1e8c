import pytest
from claim_kit import assert_sound, checks_of, quick_results

from rfdual.protocol.check import verdict


def test_the_claim_holds():
    assert_sound("corollary_26", "holds")


def test_a_product_that_does_not_grow_is_no_counterexample():
    results = quick_results("corollary_26")
    results["constants"]["with_root"] = results["constants"]["peak"]
    checks = checks_of("corollary_26", results)
    assert [c.name for c in checks if c.status != c.expected] == ["tail_law_with_root"]
    assert verdict(checks) == "undecided"


def test_vacuous_guarantees_are_not_counted():
    results = quick_results("corollary_26")
    results["guarantees"]["trivial"] = results["guarantees"]["upper"]
    (found,) = (c for c in checks_of("corollary_26", results) if c.name == "guarantee")
    assert (found.status, found.cases) == ("undecided", 0)


def test_tanh_with_unit_weights_needs_only_its_linear_level():
    rows = quick_results("corollary_26")["samples"]
    row = rows.query(
        "activation == 'tanh' and weights == 'unit' and dim == 1000 and accuracy == 0.01"
    )
    assert row["log10_necessary"].item() == pytest.approx(3, abs=1e-3)
