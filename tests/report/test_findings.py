"""The first screen follows the data."""

import re

import pytest

from rfdual.report.findings import KINDS, corrections_of, sharpness_of, summary
from rfdual.report.pages import render

ERROR = {"where": "Lemma 1, part 2", "kind": "error", "check": "counterexample"}
SLIP = {"where": "Eq. 3", "kind": "slip", "check": None}


def claim(verdict, sharpness, main="holds", counterexample="violated"):
    checks = [
        {"name": "main", "status": main, "expected": "holds", "description": "For `x`, _own_."},
        {
            "name": "counterexample",
            "status": counterexample,
            "expected": "violated",
            "description": "",
        },
    ]
    item = {"id": "lemma_01", "title": "A lemma", "finding": "It is so.", "extras": []}
    item |= {"verdict": verdict, "checks": checks, "main_check": "main", "sharpness": sharpness}
    return item | {
        "sharpness": sharpness_of(item),
        "corrections": corrections_of([SLIP, ERROR], checks),
    }


def page(*claims):
    text = render("index.html", claims=claims, found=summary(claims), kinds=KINDS, formats=[])
    return text[text.index("<h1>") : text.index('<h2 id="reading">')]


@pytest.mark.parametrize(
    ("sharpness", "words"),
    [
        ({"kind": "attained", "value": 1.01}, "attained"),
        ({"kind": "factor", "value": 1.42}, "within a factor 1.4"),
        ({"kind": "factor", "value": 3.24}, "loose by a factor 3.2"),
        ({"kind": "factor", "value": 99.7}, "loose by a factor 100"),
        ({"kind": "factor", "value": 0.5}, "exceeded by a factor 2"),
        ({"kind": "power", "value": 0.254, "variable": "$m$"}, "loose by $m^{0.25}$"),
        ({"kind": "unknown", "value": None}, "not measured"),
        (None, "not measured"),
    ],
)
def test_sharpness_in_words(sharpness, words):
    assert claim("holds", sharpness)["sharpness"]["words"].replace("\xa0", " ") == words


def test_an_error_is_named_first_and_only_if_its_counterexample_shows():
    text = page(claim("holds_corrected", {"kind": "factor", "value": 3}))
    assert '<a href="lemma_01.html#correction-2">Lemma\xa01</a>. It is so.' in text
    assert re.findall(r'class="kind (\w+)"', text) == ["error", "slip"]
    assert "What is loose" in text
    text = page(claim("undecided", None, counterexample="holds"))
    assert "shows no counterexample" in text and "holds, but should be violated" in text


def test_a_sharpness_comes_with_the_case_that_gives_it():
    text = page(claim("holds", {"kind": "factor", "value": 40, "basis": "on flat spectra"}))
    summary_lines, table = text.split('<h2 id="claims">')
    assert "on flat spectra" in summary_lines and "on flat spectra" in table


def test_a_gap_in_a_proof_is_named_only_while_the_statement_holds():
    for verdict in ("holds", "fails"):
        item = claim(verdict, None)
        item["corrections"] = corrections_of([ERROR | {"kind": "proof"}], item["checks"])
        assert ("A step of the proof fails" in page(item)) == (verdict == "holds")


def test_a_failure_replaces_the_finding_and_the_sharpness():
    text = page(claim("fails", {"kind": "attained", "value": 1}, "violated", "undecided"))
    assert "It is so." not in text and "attain" not in text
    assert "<strong>0 of 1</strong>" in text
    assert "is violated: For <code>x</code>, _own_." in text
