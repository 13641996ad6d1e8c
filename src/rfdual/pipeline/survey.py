"""What a folder already holds of a plan. Looking changes nothing."""

from dataclasses import dataclass, field
from pathlib import Path

from rfdual.pipeline.ledger import Ledger
from rfdual.pipeline.plan import Plan
from rfdual.pipeline.store import Entry


@dataclass
class Survey:
    """``stored`` holds the keys of sound entries, and ``ready`` the outputs that need no job."""

    stored: set[str] = field(default_factory=set)
    ready: set[str] = field(default_factory=set)
    damaged: list[Path] = field(default_factory=list)
    versions: list[dict[str, str]] = field(default_factory=list)


def survey(plan: Plan) -> Survey:
    found, ledger = Survey(), Ledger()
    for step in plan.steps.values():
        entry = Entry(step.path)
        if not entry.path.is_file():
            continue
        if not entry.is_sound():
            found.damaged.append(entry.path)
            continue
        found.stored.add(step.key)
        found.versions.append(entry.record["versions"])
        found.ready.add(str(entry.path))
        found.ready.update(name for name in step.files if step.key in ledger.keys_of(name))
    return found
