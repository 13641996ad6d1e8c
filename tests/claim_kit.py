"""What the tests of every claim share: its quick results, and ways to corrupt them."""

import io
from functools import cache
from pathlib import Path

import pandas as pd
import yaml

from rfdual.claims.common.tables import STATISTICS
from rfdual.claims.registry import get_claim
from rfdual.pipeline.compute import resolve
from rfdual.pipeline.evaluate import evaluate
from rfdual.protocol.check import verdict

CONFIG = Path(__file__).parents[1] / "config"


def preset_settings(claim_id, preset):
    section = {}
    for name in ("config", preset):
        section |= yaml.safe_load((CONFIG / f"{name}.yaml").read_text()).get(claim_id, {})
    return get_claim(claim_id).settings.model_validate(section)


@cache
def _quick_results(claim_id):
    return evaluate(get_claim(claim_id).jobs(preset_settings(claim_id, "quick")), seed=0)


def quick_results(claim_id):
    """A copy of the claim's tables under the quick config, free to be corrupted."""
    return {group: table.copy() for group, table in _quick_results(claim_id).items()}


def checks_of(claim_id, results):
    return resolve(get_claim(claim_id).module("checks:check"))(results)


def assert_sound(claim_id, expected_verdict):
    """The quick run gives this verdict, a tidy table, and figures with labelled axes."""
    claim, results = get_claim(claim_id), quick_results(claim_id)
    checks = checks_of(claim_id, results)
    assert [c.name for c in checks if c.status != c.expected] == []
    assert verdict(checks) == expected_verdict
    names = [c.name for c in checks]
    assert len(set(names)) == len(names)
    cited = {c.check for c in claim.corrections} - {None}
    assert {c.name for c in checks if c.expected == "violated"} <= cited <= set(names)
    table = resolve(claim.module("checks:tabulate"))(results)
    assert list(table.columns[-len(STATISTICS) :]) == STATISTICS
    table = pd.read_csv(io.StringIO(table.to_csv(index=False)))
    for module in claim.figures.values():
        for ax in resolve(f"{module}:draw")(table).axes:
            assert not ax.has_data() or ax.get_xlabel() or ax.get_ylabel()


def assert_corruption_shows(claim_id, check, group, columns, factor):
    """Scaling some columns of one table turns this check, and with it the verdict."""
    results = quick_results(claim_id)
    before = verdict(checks_of(claim_id, results))
    results[group][columns] = results[group][columns] * factor
    checks = checks_of(claim_id, results)
    (turned,) = (c for c in checks if c.name == check)
    assert turned.status != turned.expected
    assert verdict(checks) != before
