"""Removal of cache entries. ``python -m rfdual.pipeline.upkeep`` removes the unused ones."""

import re
from pathlib import Path

from rfdual.pipeline.locations import BENCHMARKS, CACHE, FIGURES, LOGS, RESULTS
from rfdual.pipeline.plan import Plan
from rfdual.pipeline.store import PARTIAL_SUFFIX, Entry


def discard_damaged(plan: Plan) -> list[Path]:
    """Delete the plan's damaged entries, so that they are computed again."""
    present = [step.path for step in plan.steps.values() if step.path.is_file()]
    damaged = [path for path in present if not Entry(path).is_sound()]
    for path in damaged:
        path.unlink(missing_ok=True)
    return damaged


def discard_partial_files() -> None:
    """Delete what a killed run was writing; call it only while holding the run's lock."""
    for folder in (RESULTS, FIGURES):
        for path in folder.rglob(f".*{PARTIAL_SUFFIX}"):
            path.unlink(missing_ok=True)


def discard_unused(plan: Plan) -> int:
    """Delete the entries that the plan does not use, with their logs, and count them."""
    unused = [
        path
        for path in CACHE.glob("*/*.zip")
        if re.fullmatch("[0-9a-f]{24}", path.stem) and path.stem not in plan.steps
    ]
    for path in unused:
        stage = path.parent.name
        for file in (
            path,
            LOGS / stage / f"{path.stem}.log",
            BENCHMARKS / stage / f"{path.stem}.tsv",
        ):
            file.unlink(missing_ok=True)
    return len(unused)


if __name__ == "__main__":
    print(f"Removed {discard_unused(Plan.frozen())} cache entries that this config does not use.")
