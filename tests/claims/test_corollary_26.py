import pytest
from claim_kit import assert_corruption_shows, assert_sound, checks_of, quick_results

from rfdual.protocol.check import verdict


def test_the_claim_holds_once_corrected():
    assert_sound("corollary_26", "holds_corrected")


@pytest.mark.parametrize(
    ("check", "group", "columns", "factor"),
    [
        ("assumption", "derivatives", ["lower", "upper"], 2.0),
        ("printed_assumption", "derivatives", ["lower", "upper"], 0.05),
        ("tail_law", "constants", ["peak"], 10.0),
        ("tail_law_is_attained", "constants", ["peak"], 0.98),
        ("worst_case", "designs", ["lower", "upper"], 30.0),
        ("rate", "guarantees", ["lower", "upper"], 5.0),
        ("necessary_below_sufficient", "samples", ["log10_sufficient"], 0.3),
        ("relu_needs_more", "samples", ["log10_necessary"], 0.05),
    ],
)
def test_corruption_shows(check, group, columns, factor):
    assert_corruption_shows("corollary_26", check, group, columns, factor)


def test_a_product_that_does_not_grow_is_no_counterexample():
    results = quick_results("corollary_26")
    results["constants"]["with_root"] = results["constants"]["peak"]
    checks = checks_of("corollary_26", results)
    assert [c.name for c in checks if c.status != c.expected] == ["tail_law_with_root"]
    assert verdict(checks) == "undecided"


@pytest.mark.parametrize(("check", "group"), [("worst_case", "designs"), ("rate", "guarantees")])
def test_vacuous_cases_are_not_counted(check, group):
    results = quick_results("corollary_26")
    results[group]["trivial"] = results[group]["upper"]
    (found,) = (c for c in checks_of("corollary_26", results) if c.name == check)
    assert (found.status, found.cases) == ("undecided", 0)
