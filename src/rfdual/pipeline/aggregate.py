"""The aggregate stage: from a claim's jobs to its tidy table, its checks and its verdict."""

import importlib
import json
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from rfdual.pipeline.compute import decode, join_tables
from rfdual.pipeline.errors import PipelineError, did_you_mean
from rfdual.pipeline.store import Entry
from rfdual.protocol.check import verdict
from rfdual.serialise import jsonable


def _checked(claim: str, quoted: Any) -> Any:
    try:
        return jsonable(TypeAdapter(dict[str, tuple[float, str]]).validate_python(quoted))
    except ValidationError:
        raise PipelineError(
            f"the function quoted of {claim} must return a dict of name: (number, meaning)"
        ) from None


def conclude(
    claim: str, checks: str, results: Mapping[str, Any], reading: Mapping[str, Any]
) -> tuple[str, dict[str, Any]]:
    """A claim's table as CSV text, and its item of ``verdicts.json``."""
    module = importlib.import_module(checks)
    frame = module.tabulate(results)
    table = frame.to_csv(index=False, float_format="%.10g", lineterminator="\n")
    found, corrections = module.check(results), reading["corrections"]
    counterexamples = {check.name for check in found if check.expected == "violated"}
    errors = {c["check"] for c in corrections if c["kind"] == "error"}
    if (main := reading["main_check"]) not in (names := [check.name for check in found]):
        raise PipelineError(
            f"the main_check of {claim} is {main!r}, but its checks.py returns no check of that "
            f"name{did_you_mean(main, names)}; the checks are: {', '.join(names) or 'none'}"
        )
    if missing := errors - counterexamples:
        raise PipelineError(
            f"a correction of {claim} has the kind error and the check {min(missing)!r}, "
            "but checks.py returns no check of that name with expected='violated'"
        )
    excused = {c["check"] for c in corrections if c["kind"]} - errors
    cases = module.sharpness(results) if hasattr(module, "sharpness") else []
    if not isinstance(cases, list):
        raise PipelineError(f"the function sharpness of {claim} must return a list")
    item = {"id": claim, "verdict": verdict(found, excused), **reading}
    item["quoted"] = _checked(claim, module.quoted(frame)) if hasattr(module, "quoted") else {}
    first = cases[0] if cases else None
    return table, item | jsonable({"sharpness": first, "sharpness_cases": cases, "checks": found})


def aggregate_claim(
    inputs: Mapping[str, Entry],
    *,
    claim: str,
    checks: str,
    groups: Mapping[str, list[dict[str, Any]]],
    config: Mapping[str, Any],
    libraries: Mapping[str, str],
    reading: Mapping[str, Any],
) -> dict[str, bytes]:
    results = {
        group: join_tables(
            (labels, decode(inputs[f"{group}/{index}"].members()))
            for index, labels in enumerate(jobs)
        )
        for group, jobs in groups.items()
    }
    table, item = conclude(claim, checks, results, reading)
    item |= {"config": config, "libraries": libraries}
    return {"table.csv": table.encode(), "verdict.json": json.dumps(item).encode()}
