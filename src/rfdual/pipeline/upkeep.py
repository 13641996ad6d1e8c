"""What a folder already holds of a plan, and the removal of what it no longer needs.

The cleaning rules run ``python -m rfdual.pipeline.upkeep cache|stale``.
"""

import sys
from dataclasses import dataclass, field
from pathlib import Path

from rfdual.files import PARTIAL_FILES
from rfdual.pipeline.ledger import Ledger
from rfdual.pipeline.locations import BENCHMARKS, CACHE, FIGURES, LOGS, REPLACED, RESULTS, VERDICTS
from rfdual.pipeline.locks import publishing
from rfdual.pipeline.plan import FLAG_SUFFIX, Plan
from rfdual.pipeline.publish import copy_aside, publish_verdicts
from rfdual.pipeline.store import Entry, key_of


@dataclass
class Survey:
    """``cached`` holds the keys of intact entries, and ``finished`` of steps that need no job."""

    cached: set[str] = field(default_factory=set)
    finished: set[str] = field(default_factory=set)
    damaged: list[Path] = field(default_factory=list)


def survey(plan: Plan) -> Survey:
    """Inspect the cache and the published files, changing nothing."""
    found, ledger = Survey(), Ledger()
    for step in plan.steps.values():
        entry = Entry(step.path)
        if not entry.path.is_file():
            continue
        if not entry.looks_intact():
            found.damaged.append(entry.path)
            continue
        found.cached.add(step.key)
        if Path(step.output).exists() and all(step.key in ledger.keys_of(n) for n in step.files):
            found.finished.add(step.key)
    return found


def discard_partial_files(plan: Plan) -> None:
    """Delete what a killed run was writing; call it only while holding the run's lock."""
    written = [*map(Path, plan.published), *(step.path for step in plan.steps.values())]
    for folder in {RESULTS, CACHE, *(path.parent for path in written)}:
        for path in folder.glob(PARTIAL_FILES):
            path.unlink(missing_ok=True)


def discard_unused(plan: Plan) -> int:
    """Delete the entries that neither the plan nor a published file rests on, and count them."""
    entries = {key_of(path): Entry(path) for path in CACHE.glob("*/*.zip")}
    entries = {key: entry for key, entry in entries.items() if entry.looks_intact()}
    needed = [*plan.steps, *Ledger().present_keys]
    while needed:
        if entry := entries.pop(needed.pop(), None):
            needed += entry.record["inputs"].values()
    unused = [entry.path for entry in entries.values()]
    for path in unused:
        name = path.relative_to(CACHE)
        logs = LOGS / name.with_suffix(".log"), BENCHMARKS / name.with_suffix(".tsv")
        for file in (path, path.with_suffix(FLAG_SUFFIX), *logs):
            file.unlink(missing_ok=True)
    return len(unused)


def stale_files(plan: Plan, ledger: Ledger) -> list[str]:
    """The published files that are as rfdual wrote them, but not for this plan."""
    stale = []
    for name in sorted(ledger.names):
        parts = Path(name).parts
        if parts and parts[0] in (str(RESULTS), str(FIGURES)) and ".." not in parts:
            keys, step = ledger.keys_of(name), plan.published.get(name)
            if keys and not (step and step.key in keys):
                stale.append(name)
    return stale


def move_stale_aside(plan: Plan) -> int:
    with publishing():
        ledger = Ledger()
        stale = stale_files(plan, ledger)
        if stale and VERDICTS.is_file():
            copy_aside(VERDICTS)
        for name in stale:
            copy_aside(Path(name))
            Path(name).unlink()
            ledger.forget(name)
        ledger.save()
    publish_verdicts(plan)
    return len(stale)


if __name__ == "__main__":
    if sys.argv[1] == "cache":
        count = discard_unused(Plan.frozen())
        print(f"Deleted {count} cached results that neither this config nor any output needs.")
    else:
        count = move_stale_aside(Plan.frozen())
        print(f"Moved {count} files made with another config or code to {REPLACED}.")
