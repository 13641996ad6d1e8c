"""All that rfdual ever deletes. ``python -m rfdual.pipeline.upkeep cache|stale`` cleans up."""

import sys
from pathlib import Path

from rfdual.pipeline.ledger import Ledger
from rfdual.pipeline.locations import BENCHMARKS, CACHE, FIGURES, LOGS, RESULTS
from rfdual.pipeline.locks import lock
from rfdual.pipeline.plan import Plan
from rfdual.pipeline.store import PARTIAL_FILES, Entry, key_of


def discard_partial_files(plan: Plan) -> None:
    """Delete what a killed run was writing; call it only while holding the run's lock."""
    written = [*map(Path, plan.published), *(step.path for step in plan.steps.values())]
    for folder in {RESULTS, CACHE, *(path.parent for path in written)}:
        for path in folder.glob(PARTIAL_FILES):
            path.unlink(missing_ok=True)


def discard_unused(plan: Plan) -> int:
    """Delete the entries that the plan does not use, with their logs, and count them."""
    unused = [
        path
        for path in CACHE.glob("*/*.zip")
        if key_of(path) not in plan.steps and Entry(path).is_sound()
    ]
    for path in unused:
        name = path.relative_to(CACHE)
        for file in (path, LOGS / name.with_suffix(".log"), BENCHMARKS / name.with_suffix(".tsv")):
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


def discard_stale(plan: Plan) -> int:
    with lock("publish", wait=True):
        ledger = Ledger()
        stale = stale_files(plan, ledger)
        for name in stale:
            Path(name).unlink()
            ledger.forget(name)
        ledger.save()
    return len(stale)


if __name__ == "__main__":
    discard, what = {
        "cache": (discard_unused, "cache entries that this config does not use"),
        "stale": (discard_stale, "published files of another config or code"),
    }[sys.argv[1]]
    print(f"Removed {discard(Plan.frozen())} {what}.")
