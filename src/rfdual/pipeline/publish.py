"""Copies results from the cache to their fixed paths, and never loses what stood there."""

import json
from pathlib import Path
from typing import Any

from rfdual.pipeline.errors import notify
from rfdual.pipeline.hashing import digest
from rfdual.pipeline.ledger import FORMAT, Ledger, checksum, write_json
from rfdual.pipeline.locations import REPLACED, VERDICTS
from rfdual.pipeline.locks import lock
from rfdual.pipeline.plan import Plan, Step
from rfdual.pipeline.store import Entry, write_atomically


def _keep_copies(paths: list[Path]) -> None:
    for path in paths:
        content = path.read_bytes()
        write_atomically(REPLACED / path.with_stem(f"{path.stem}.{checksum(content)[:8]}"), content)
    if paths:
        others = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
        notify(f"{paths[0]}{others}: not as rfdual published, so kept in {REPLACED} and replaced.")


def publish(step: Step, plan: Plan) -> None:
    """Put a step's files in place. What is there and is not ours is first copied aside."""
    members = Entry(step.path).members()
    with lock("publish", wait=True):
        ledger, changed = Ledger(), {}
        for name, member in step.files.items():
            if not Path(name).is_file() or Path(name).read_bytes() != members[member]:
                changed[name] = members[member]
        _keep_copies([Path(n) for n in changed if Path(n).is_file() and not ledger.keys_of(n)])
        for name, content in changed.items():
            write_atomically(Path(name), content)
        for name, member in step.files.items():
            ledger.record(name, step.key, members[member])
        ledger.save()
        if step.stage == "aggregate":
            _write_verdicts(plan, ledger)


def _stored_items() -> list[dict[str, Any]]:
    try:
        content = json.loads(VERDICTS.read_bytes())
        items = [*content["claims"], *content.get("other_configs", ())]
        if content["format"] == FORMAT and all({"id", "key"} <= item.keys() for item in items):
            return items
    except FileNotFoundError:
        return []
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    _keep_copies([VERDICTS])
    return []


def _write_verdicts(plan: Plan, ledger: Ledger) -> None:
    """A verdict is this run's only if the table beside it is. The others stand apart."""
    stored = _stored_items()
    by_key, items, pending = {item["key"]: item for item in stored}, [], []
    for step in plan.steps.values():
        if step.stage != "aggregate":
            continue
        published = all(step.key in ledger.keys_of(name) for name in step.files)
        if published and step.path.is_file():
            items.append(json.loads(Entry(step.path).read("verdict.json")) | {"key": step.key})
        elif published and step.key in by_key:
            items.append(by_key[step.key])
        else:
            pending += step.claims
    others = [item for item in stored if item["id"] not in {current["id"] for current in items}]
    verdicts = {"config_hash": digest(plan.config), "pending": pending, "claims": items}
    write_json(VERDICTS, verdicts | ({"other_configs": others} if others else {}))


def publish_verdicts(plan: Plan) -> None:
    """Make ``verdicts.json`` speak of this plan."""
    with lock("publish", wait=True):
        _write_verdicts(plan, Ledger())


if __name__ == "__main__":
    publish_verdicts(Plan.frozen())
