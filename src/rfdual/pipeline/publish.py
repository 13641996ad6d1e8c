"""Copies results from the cache to their fixed paths, keeping a copy of any edited file."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from rfdual.pipeline.errors import notify
from rfdual.pipeline.hashing import digest
from rfdual.pipeline.ledger import FORMAT, Ledger, checksum, write_json
from rfdual.pipeline.locations import CACHE, REPLACED, VERDICTS
from rfdual.pipeline.locks import publishing
from rfdual.pipeline.migrations import old_verdicts_are_unedited
from rfdual.pipeline.plan import Plan, Step
from rfdual.pipeline.store import DamagedEntry, Entry, key_of, write_file


def copy_aside(path: Path) -> None:
    """Keep a file's present content under a name that no other content gets."""
    content = path.read_bytes()
    write_file(REPLACED / path.with_stem(f"{path.stem}.{checksum(content)[:8]}"), content)


def _keep_edited(paths: list[Path]) -> None:
    for path in paths:
        copy_aside(path)
    if paths:
        others = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
        notify(f"This run replaces {paths[0]}{others}; your version is saved in {REPLACED}.")


def _keep_uncached_tables(step: Step, tables: Iterable[Path], ledger: Ledger) -> None:
    """A table of another config, and its verdict, are copied aside unless the cache has them."""
    for path in tables:
        keys = ledger.keys_of(str(path))
        if keys and keys.isdisjoint([step.key, *map(key_of, step.path.parent.glob("*.zip"))]):
            copy_aside(path)
            for item in (item for item in _stored_items() if item["key"] in keys):
                name = f"{path.stem}.{checksum(path.read_bytes())[:8]}.json"
                write_file(REPLACED / path.with_name(name), json.dumps(item, indent=1).encode())


def publish(step: Step, plan: Plan) -> None:
    """Put a step's files in place, record them, and set the flag that Snakemake waits for."""
    members, ledger = Entry(step.path).members(), Ledger()
    changed = {
        Path(name): members[member]
        for name, member in step.files.items()
        if not Path(name).is_file() or Path(name).read_bytes() != members[member]
    }
    _keep_edited([path for path in changed if path.is_file() and not ledger.keys_of(str(path))])
    if step.stage == "aggregate":
        _keep_uncached_tables(step, changed, ledger)
    for path, content in changed.items():
        if path.is_symlink() or not os.access(path, os.W_OK):
            path.unlink(missing_ok=True)  # a link's target is the user's, and stays as it is
        write_file(path, content)
    with publishing():
        ledger = Ledger()  # another job may have added to it
        for name, member in step.files.items():
            ledger.record(name, step.key, members[member])
        ledger.save()
        if step.stage == "aggregate":
            _write_verdicts(plan, ledger)
    Path(step.output).touch()


def publish_verdicts(plan: Plan) -> None:
    """Bring ``verdicts.json`` in line with this plan."""
    with publishing():
        _write_verdicts(plan, Ledger())


def _write_verdicts(plan: Plan, ledger: Ledger) -> None:
    """A verdict is listed only if its table is published. Older ones go to ``other_configs``."""
    stored = _stored_items()
    by_key, items, pending = {item["key"]: item for item in stored}, [], []
    for step in plan.steps.values():
        if step.stage != "aggregate":
            continue
        published = all(step.key in ledger.keys_of(name) for name in step.files)
        if published and (item := _cached_item(step.path) or by_key.get(step.key)):
            if folder := plan.claim_folders.get(item["id"]):  # not cached, since it may move
                item = item | {"folder": os.path.relpath(folder)}
            items.append(item)
        else:
            pending += step.claims
    content = {"config_hash": digest(plan.config), "pending": pending, "claims": items}
    current = {item["id"] for item in items}
    if others := [item for item in stored if item["id"] not in current]:
        content["other_configs"] = others
    write_json(VERDICTS, content | {"checksum": digest(content)})


def _cached_item(entry: Path) -> dict[str, Any] | None:
    if entry.is_file():
        with suppress(DamagedEntry):
            return {**json.loads(Entry(entry).read("verdict.json")), "key": key_of(entry)}
    return None


def _stored_items() -> list[dict[str, Any]]:
    """The items of ``verdicts.json``. If it was edited, none: the file is copied aside."""
    if not VERDICTS.is_file():
        return []
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        content = json.loads(VERDICTS.read_bytes())
        items = [*content["claims"], *content.get("other_configs", ())]
        if "checksum" in content:
            recorded, version = content.pop("checksum"), content.pop("format")
            unedited = version == FORMAT and recorded == digest(content)
        else:
            cached = [*map(_cached_item, CACHE.glob("aggregate/*.zip"))]
            unedited = old_verdicts_are_unedited(content, cached)
        if unedited:
            return items
    _keep_edited([VERDICTS])
    return []
