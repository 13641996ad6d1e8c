"""The front page follows the data."""

import re

import pytest

from rfdual.claims.common.comparisons import Ends, at_most, statement
from rfdual.claims.common.sharpness import by_exponents, by_ratio
from rfdual.protocol.check import explain
from rfdual.report.findings import (
    corrections_of,
    is_ours,
    pictures_of,
    sharpness_of,
    sharpness_words,
)
from rfdual.report.glossary import link_terms
from rfdual.report.site import front_page
from rfdual.serialise import jsonable

TEXTS = {"printed": "All is small.", "corrected": "Most is.", "effect": "The rest stands."}
ERROR = {"where": "Lemma 1, part 2", "kind": "error", "check": "counterexample"} | TEXTS
SLIP = {"where": "Eq. 3", "kind": "slip", "check": None} | TEXTS
NUMBERS = {"measured": 2, "relation": "<=", "bound": 1}


def claim(verdict, *sharpness, main="holds", counterexample="violated", kind="statement", **fields):
    checks = [
        {"name": "main", "status": main, "expected": "holds", "title": "For `x`, _own_"},
        {"name": "counterexample", "status": counterexample, "expected": "violated", "title": ""},
    ]
    checks = [check | NUMBERS | {"kind": kind} for check in checks]
    item = {"id": "lemma_01", "title": "A lemma", "finding": "It is so.", "extras": [], "ours": ""}
    item |= {"verdict": verdict, "checks": checks, "main_check": "main"}
    item |= {"sharpness_cases": jsonable(sharpness), "evidence": ""}
    described = {
        "sharpness": sharpness_of(item),
        "corrections": corrections_of([SLIP, ERROR], checks),
    }
    return item | described | {"is_ours": is_ours(item)} | fields


def page(*claims):
    text = front_page(claims, formats=[])
    return text[text.index("<h1>") : text.index('<h2 id="reading">')]


@pytest.mark.parametrize(
    ("sharpness", "words"),
    [
        (by_ratio([1, 1], [1.012, 7], ""), "agree to within 2%"),
        (by_ratio(1, [0.975, 1], "", case="neural"), "agree to within 3%"),
        (by_ratio(1, 1 + 1e-9, ""), "agree to within 0.01%"),
        (by_ratio([1, 1], [1.01, 7], "", case="neural"), "a factor of 1.01 to 7"),
        (by_ratio([1, 1], [1.01, 7], "", share_of_trivial=[0.99, 0.5]), "a factor of 7"),
        (
            by_ratio(1, [41, 936], "", case="neural", share_of_trivial=2),
            "no better than predicting 0, and the two sides differ by a factor of 41 to 940",
        ),
        (by_ratio(1, 3.2e14, ""), r"a factor of $3 \cdot 10^{14}$"),
        (by_ratio(2, 1, ""), "exceeded by a factor of 2"),
        (by_ratio([], [], ""), "does not measure how near the two sides are"),
        (by_exponents(-0.15, -0.3, "$n$", ""), "$n^{-0.15}$ and the true one is $n^{-0.3}$"),
        (by_exponents(-0.5, Ends(-0.8, -0.7), "m", ""), "$m^{-0.5}$ and we measure $m^{-0.75}$"),
    ],
)
def test_sharpness_in_words(sharpness, words):
    assert sharpness_words(jsonable(sharpness)).endswith(words)


def test_an_error_is_named_first_and_only_if_its_counterexample_shows():
    text = page(claim("holds_corrected"))
    assert (
        '<a href="lemma_01.html#correction-2">Lemma\xa01</a>. <em>As printed:</em> All is small.'
        in text
    )
    assert re.findall(r'class="kind (\w+)"', text) == ["error", "slip"]
    text = page(claim("undecided", counterexample="holds"))
    assert "shows no error" in text and "as a counterexample it must be violated" in text


def test_sharpness_has_the_best_case_first_and_none_if_the_main_check_fails():
    cases = by_ratio(1, 40, "", case="neural", part="noisy"), by_ratio(1, 2, "")
    best, neural = claim("holds", *cases)["sharpness"]
    assert best["words"].endswith("of 2") and neural["words"].endswith("of 40")
    assert claim("fails", *cases, main="violated")["sharpness"] == []


@pytest.mark.parametrize(("evidence", "word"), [("Strong. A.", "strong"), ("Weak: B.", "weak")])
def test_the_table_links_to_the_evidence(evidence, word):
    assert f'"lemma_01.html#evidence">{word}<' in page(claim("holds", evidence=evidence))


def test_a_verdict_on_our_result_is_not_counted_among_the_papers():
    assert "<strong>1 of 1</strong>" in page(claim("holds"), claim("holds", kind="ours"))


def test_a_gap_in_a_proof_is_named_only_while_the_statement_holds():
    for verdict in ("holds", "fails"):
        item = claim(verdict)
        item["corrections"] = corrections_of([ERROR | {"kind": "proof"}], item["checks"])
        assert ("A step of the proof fails" in page(item)) == (verdict == "holds")


def test_the_line_under_the_title_names_what_did_not_simply_hold():
    claims = [claim("holds", evidence="Weak."), claim("holds_corrected", id="lemma_02")]
    claims += [claim("fails", id="lemma_03", main="violated"), claim("undecided", id="lemma_04")]
    line = re.search(r'id="held">(.*?)</p>', page(*claims), re.DOTALL)[1]
    words = " ".join(re.sub("<.*?>", "", line).split())
    assert "1 of 4 tested statements" in words and "weak for 1 of the 4" in words
    assert "Lemma 2 is false as printed, and holds after a correction. The rest stands." in words
    assert "violated for Lemma 3" in words and "cannot tell for Lemma 4" in words


def test_each_picture_has_its_name_and_the_first_shows_the_main_check():
    texts = {"panels": [["panels/x_a", "A."], ["panels/x_b", "B."]], "extras": [["in_full", "C."]]}
    texts["checks_shown"] = {"panels/x_b": ["other"], "in_full": ["main"]}
    found = pictures_of(texts, {"main_check": "main"})
    assert [(picture["name"], picture["checks"]) for picture in found] == [
        ("panel (a)", ["main"]),
        ("panel (b)", ["other"]),
        ("figure (c)", ["main"]),
    ]


def test_a_failure_replaces_the_finding():
    text = page(claim("fails", by_ratio(1, 1, ""), main="violated", counterexample="undecided"))
    assert "It is so." not in text
    assert "<strong>0 of 1</strong>" in text
    assert "For <code>x</code>, _own_</a> is violated: 2 &lt;= 1 is false" in text


@pytest.mark.parametrize("verdict", ["holds", "fails"])
def test_a_main_result_says_when_the_run_does_not_confirm_it(verdict):
    picture = {"widths": {"duality": 50}, "narrow": [], "panels": []}
    picture["extras"] = [["duality", "Two *sides*."]]
    text = page(claim(verdict, id="theorem_12", **picture))
    assert (
        text.index("What held") < text.index("Estimation equals") < text.index('alt="Two sides."')
    )
    assert ("does not confirm" in text) == (verdict == "fails")


@pytest.mark.parametrize(
    ("measured", "reason"),
    [([], "no case"), ([0, float("nan")], "1 of 2 cases have no value"), (Ends(0, 2), "too wide")],
)
def test_an_undecided_check_says_why_and_what_to_change(measured, reason):
    check = statement("A bound", at_most("a", "", measured, 1), advice="raise `sizes`")
    words = explain(jsonable(check))
    assert reason in words and words.endswith("Raise `sizes`.")


def test_a_term_is_linked_once_in_a_section_and_never_in_code_or_a_link():
    html = link_terms("<p><code>NTK</code> <a>NTK</a> Brackets, a bracket</p><h2>NTK</h2>bracket")
    assert re.findall(r'href="([^"]*)">(\w+)', html) == [
        ("notation.html#bracket", "Brackets"),
        ("notation.html#bracket", "bracket"),
    ]
