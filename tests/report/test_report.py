"""The report and the notebooks of a finished run."""

import ast
import json
import re

import pytest
from checkout_kit import CLAIM, ROOT, Checkout
from claim_kit import preset_settings

from rfdual.claims.registry import CLAIM_IDS, get_claim
from rfdual.report.index import tightest_check
from rfdual.report.outcome import load_outcome
from rfdual.report.pages import markdown

HOSTILE = "<img src=x onerror=alert(1)>$x$.py"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    checkout = Checkout.create(tmp_path_factory.mktemp("report"))
    (checkout / HOSTILE).write_text("def f(t):\n    return t\n")
    checkout.configure(activations={"mine": {"function": f"{HOSTILE}:f"}})
    checkout.run()
    return checkout


def test_pages_need_no_network_and_their_links_lead_somewhere(finished):
    pages = list((finished / "results/report").rglob("*.html"))
    assert len(pages) == 2
    for page in pages:
        text = page.read_text()
        assert "<math" in text
        assert "<script" not in text
        for link in re.findall(r'(?:href|src)="([^"#][^"]*)"', text):
            assert link.startswith("data:") or (page.parent / link).is_file(), link


def test_text_from_the_config_stays_text(finished):
    text = (finished / "results/report/index.html").read_text()
    assert "<img src=x" not in text
    assert "&lt;img src=x onerror=alert(1)&gt;$x$.py" in text


def test_the_report_shows_the_stored_numbers(finished):
    (claim,) = json.loads((finished / "results/verdicts.json").read_text())["claims"]
    text = (finished / "results/report/index.html").read_text()
    assert f"{claim['checks'][0]['measured']:.4g}" in text
    assert claim["key"] in text


def test_snakemakes_own_report_has_captions_and_categories(finished):
    finished.run("--report", "report.html")
    text = (finished / "report.html").read_text()
    assert all(words in text for words in ("The mean squared cosine with", "Figures", "Tables"))


def test_the_rule_graph_shows_the_stages(tmp_path):
    checkout = Checkout.create(tmp_path)
    (checkout / "study.yaml").write_text("seed: 0")
    checkout.run("--rulegraph")
    rules = set(re.findall(r'label = "(\w+)"', checkout.output))
    assert {"sample_data", "fit_estimator", "compute_spectrum", "compute_complexity"} <= rules
    assert {"compute_approximation", "aggregate_statistics", "render_figure"} <= rules
    assert {"execute_notebook", "render_report"} <= rules


def test_a_notebook_recomputes_with_changed_settings():
    stored = load_outcome("corollary_21", ROOT / "results")
    changes = {"activations": ["relu2"], "dims": [4], "sizes": [9, 20], "repetitions": 2}
    changed = load_outcome("corollary_21", ROOT / "results", changes)
    assert set(changed.table["dim"].dropna()) == {4} != set(stored.table["dim"].dropna())
    assert changed.item["verdict"].startswith("holds")
    assert changed.images[0] != stored.images[0]
    with pytest.raises(ValueError, match="did you mean 'dims'"):
        load_outcome("corollary_21", ROOT / "results", {"dim": [4]})
    with pytest.raises(ValueError, match=f"no results of {CLAIM}"):
        load_outcome(CLAIM, ROOT / "results")


@pytest.mark.parametrize("claim_id", CLAIM_IDS)
def test_every_formula_converts(claim_id):
    claim = get_claim(claim_id)
    source = (ROOT / f"notebooks/{claim_id}.py").read_text()
    prose = "\n".join(line[2:] for line in source.splitlines() if line.startswith("#"))
    notes = [text for c in claim.corrections for text in (c.printed, c.corrected, c.evidence)]
    for text in (claim.statement, prose, *notes):
        shown = re.sub(r"<[^>]*>", "", markdown(text))
        assert not re.search(r"\$|\\[a-zA-Z]+", shown), shown


@pytest.mark.parametrize("claim_id", CLAIM_IDS)
def test_the_changes_that_a_notebook_suggests_are_valid(claim_id):
    source = (ROOT / f"notebooks/{claim_id}.py").read_text()
    changes = ast.literal_eval(re.search(r"such as (\{.*\})", source)[1])
    default = preset_settings(claim_id, "config")
    assert type(default).model_validate(default.model_dump() | changes) != default


def test_the_tightest_check_is_a_failure_or_else_the_closest_inequality():
    def check(relation, margin, status="holds", expected="holds"):
        return {"relation": relation, "margin": margin, "status": status, "expected": expected}

    counterexample = check("<=", -3, "violated", "violated")
    checks = [check("<=", 0.5), check(">=", 0.2), check("=", 0.1), counterexample]
    assert tightest_check(checks) is checks[1]
    assert tightest_check([*checks, failed := check("=", None, "undecided")]) is failed
