"""The report stage: the page that a referee opens first."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import yaml

from rfdual.pipeline.hashing import digest
from rfdual.pipeline.store import Entry
from rfdual.report.pages import render

_STAGES = (
    *("sample", "fit", "spectrum", "complexity", "approximation"),
    *("aggregate", "figure", "notebook"),
)


def tightest_check(checks: Sequence[Mapping[str, Any]]) -> Mapping[str, Any] | None:
    """Among the checks that should hold: one that does not, else the closest inequality.

    An identity's margin is a share of its tolerance, so it counts only where no inequality does.
    """

    def closeness(check: Mapping[str, Any]) -> tuple[bool, bool, float]:
        margin = float("-inf" if check["margin"] is None else check["margin"])
        return check["status"] == "holds", check["relation"] not in ("<=", ">="), margin

    return min((c for c in checks if c["expected"] == "holds"), key=closeness, default=None)


def _stage_times(entries: Sequence[Entry]) -> list[dict[str, Any]]:
    times = {key: time for entry in entries for key, time in entry.record["times"].items()}
    by_stage = {stage: [s for name, s in times.values() if name == stage] for stage in _STAGES}
    return [
        {"stage": stage, "jobs": len(seconds), "total": sum(seconds), "longest": max(seconds)}
        for stage, seconds in by_stage.items()
        if seconds
    ]


def _versions(entries: Sequence[Entry]) -> dict[str, str]:
    """A library has several versions if the cache outlived an upgrade."""
    used: dict[str, set[str]] = {}
    for entry in entries:
        for name, versions in entry.record["all_versions"].items():
            used.setdefault(name, set()).update(versions)
    return {name: ", ".join(sorted(used[name])) for name in sorted(used)}


def _caption(row: Mapping[str, Any]) -> str:
    """For ``snakemake --report``, which reads a caption as Jinja and then as reStructuredText."""
    text = re.sub(
        r"([\\*`|_{}])", r"\\\1", f"{row['title']}. {row['caption']} Verdict: {row['verdict']}."
    )
    return text + "\n"


def render_report(
    inputs: Mapping[str, Entry], *, claims: Sequence[dict[str, Any]], config: dict[str, Any]
) -> dict[str, bytes]:
    rows = []
    for claim in claims:
        entries = {stage: inputs[f"{claim['id']}/{stage}"] for stage in _STAGES[-3:]}
        item = json.loads(entries["aggregate"].read("verdict.json"))
        keys = {stage: entry.record["key"] for stage, entry in entries.items()}
        rows.append(claim | item | {"tightest": tightest_check(item["checks"]), "hashes": keys})
    page = render(
        "index.html",
        claims=rows,
        counts=Counter(row["verdict"] for row in rows),
        headline=any("headline" in row["figures"] for row in rows),
        config=yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True),
        config_hash=digest(config),
        versions=_versions(list(inputs.values())),
        times=_stage_times(list(inputs.values())),
    )
    captions = {f"{row['id']}.rst": _caption(row).encode() for row in rows}
    return {"index.html": page.encode(), **captions}
