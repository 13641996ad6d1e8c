"""The aggregate stage: from a claim's jobs to its tidy table, its checks and its verdict."""

import importlib
import json
from collections.abc import Mapping
from typing import Any

from rfdual.pipeline.compute import join_tables
from rfdual.pipeline.payloads import decode
from rfdual.pipeline.store import Entry
from rfdual.protocol.check import verdict
from rfdual.serialise import jsonable


def conclude(claim: str, checks: str, results: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """A claim's table as CSV text, and its item of ``verdicts.json``."""
    module = importlib.import_module(checks)
    table = module.tabulate(results).to_csv(index=False, float_format="%.10g", lineterminator="\n")
    found = module.check(results)
    return table, {"id": claim, "verdict": verdict(found), "checks": jsonable(found)}


def aggregate_claim(
    inputs: Mapping[str, Entry],
    *,
    claim: str,
    checks: str,
    groups: Mapping[str, list[dict[str, Any]]],
    config: Mapping[str, Any],
) -> dict[str, bytes]:
    results = {
        group: join_tables(
            (labels, decode(inputs[f"{group}/{index}"].members()))
            for index, labels in enumerate(jobs)
        )
        for group, jobs in groups.items()
    }
    table, item = conclude(claim, checks, results)
    item["config"] = config
    return {"table.csv": table.encode(), "verdict.json": json.dumps(item).encode()}
