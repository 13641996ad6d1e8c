"""What the tests of every claim share: its quick results, and ways to corrupt them."""

import io
from functools import cache
from math import inf
from pathlib import Path

import pandas as pd
import yaml
from figure_kit import assert_figures_are_readable

from rfdual.claims.common.tables import STATISTICS
from rfdual.claims.registry import get_claim
from rfdual.pipeline.aggregate import conclude
from rfdual.pipeline.compute import resolve
from rfdual.pipeline.evaluate import evaluate

CONFIG = Path(__file__).parents[1] / "config"


def preset_settings(claim_id, preset):
    section = {}
    for name in ("config", preset):
        section |= yaml.safe_load((CONFIG / f"{name}.yaml").read_text()).get(claim_id, {})
    return get_claim(claim_id).settings.model_validate(section)


def quick_jobs(claim_id):
    return get_claim(claim_id).jobs(preset_settings(claim_id, "quick"))


@cache
def _quick_results(claim_id):
    return evaluate(quick_jobs(claim_id), seed=0)


def quick_results(claim_id):
    """A copy of the claim's tables under the quick config, free to be corrupted."""
    return {group: table.copy() for group, table in _quick_results(claim_id).items()}


def checks_of(claim_id, results):
    return resolve(get_claim(claim_id).module("checks:check"))(results)


def conclusion(claim_id, results):
    """The table as CSV text, and the item of verdicts.json."""
    claim = get_claim(claim_id)
    return conclude(claim_id, claim.module("checks"), results, claim.reading)


def assert_sound(claim_id, expected_verdict):
    """The quick run gives this verdict, a tidy table, and figures with labelled axes."""
    claim, results = get_claim(claim_id), quick_results(claim_id)
    checks = checks_of(claim_id, results)
    assert [c.name for c in checks if c.status != c.expected] == []
    text, item = conclusion(claim_id, results)
    assert item["verdict"] == expected_verdict
    names = [c.name for c in checks]
    assert len(set(names)) == len(names)
    cited = {c.check for c in claim.corrections} - {None}
    refuting = {c.name for c in checks if c.expected == "violated" and not c.control}
    assert refuting <= cited <= set(names)
    table = pd.read_csv(io.StringIO(text))
    assert list(table.columns[-len(STATISTICS) :]) == STATISTICS
    assert_intervals_suit_their_quantities(table)
    assert_complete(claim, table, item)
    assert_figures_are_readable(claim, table)


def assert_intervals_suit_their_quantities(table):
    """A mean lies in its interval, and only a slope or a signed quantity has one below 0."""
    rows = table[table["repetitions"] > 1]
    least = rows.groupby(["experiment", "quantity"])["min"].transform("min")
    positive = (least >= 0) & (rows["quantity"] != "slope")
    holds_mean = rows["mean"].between(rows["ci_low"], rows["ci_high"]) | rows["mean"].abs().eq(inf)
    wrong = rows[~holds_mean | (positive & (rows["ci_low"] < 0))]
    assert wrong.empty, wrong.to_string()


def assert_complete(claim, table, item):
    """What every claim of the shipped study says of itself."""
    assert claim.finding and claim.evidence and all(c.kind for c in claim.corrections)
    assert item["sharpness"]["kind"] != "unknown"
    used = {*table.columns[1 : -len(STATISTICS)], *table["experiment"], *table["quantity"]}
    assert used - set(claim.columns) == set()
    assert 1 <= len(claim.panels) <= 4
    if claim.evidence.startswith("Strong"):
        assert any(check["control"] for check in item["checks"]), "strong evidence needs a control"
    assert [c["name"] for c in item["checks"] if not (c["kind"] and c["title"])] == []
    assert claim.summary and "$" not in claim.summary
    assert claim.main_check in claim.checks_shown[next(iter(claim.panels))]
    shown = {name for names in claim.checks_shown.values() for name in names}
    assert shown <= {check["name"] for check in item["checks"]}
