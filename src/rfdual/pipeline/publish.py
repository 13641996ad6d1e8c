"""Makes the files at fixed paths agree with the plan: ``python -m rfdual.pipeline.publish``.

Files are copied out of the cache when their bytes differ. A file whose step is not in the cache
stays only if the manifest shows that the same step made it, as in a fresh clone; any other file
that an earlier run published is withdrawn. Files that no run published are left alone.
"""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.hashing import digest
from rfdual.pipeline.locations import FIGURES, MANIFEST, RESULTS, VERDICTS
from rfdual.pipeline.locks import lock
from rfdual.pipeline.plan import Plan
from rfdual.pipeline.store import Entry, write_atomically

FORMAT = 1


def _read_json(path: Path) -> dict[str, Any]:
    """A lost or damaged file vouches for nothing; it is written anew."""
    try:
        content = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return content if isinstance(content, dict) else {}


def _update(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)


def _update_json(path: Path, content: dict[str, Any]) -> None:
    _update(path, (json.dumps({"format": FORMAT, **content}, indent=1) + "\n").encode())


def _stamp(key: str, content: bytes) -> str:
    return f"{key} {hashlib.sha256(content).hexdigest()[:24]}"


def _publish_files(plan: Plan) -> None:
    before, stamps = _read_json(MANIFEST).get("files", {}), {}
    for name, (key, member) in plan.published.items():
        path, entry = Path(name), plan.steps[key].path
        if entry.is_file():
            _update(path, content := Entry(entry).read(member))
            stamps[name] = _stamp(key, content)
        elif path.is_file() and before.get(name) == _stamp(key, path.read_bytes()):
            stamps[name] = before[name]
    for name in {*before, *plan.published, *plan.unselected} - set(stamps):
        path = Path(name)
        if ".." not in path.parts and path.parts[0] in (str(RESULTS), str(FIGURES)):
            path.unlink(missing_ok=True)
    # Only what git tracks needs vouching for; the rest would make the manifest differ each run.
    tracked = (FIGURES, RESULTS / "tables")
    kept = {n: s for n, s in stamps.items() if Path(n).parent in tracked and n[-4:] != ".pdf"}
    _update_json(MANIFEST, {"files": kept})


def _publish_verdicts(plan: Plan) -> dict[str, Any]:
    before = {item.get("key"): item for item in _read_json(VERDICTS).get("claims", [])}
    items, pending = [], []
    for step in plan.steps.values():
        if step.stage != "aggregate":
            continue
        if step.path.is_file():
            items.append(json.loads(Entry(step.path).read("verdict.json")) | {"key": step.key})
        elif step.key in before:
            items.append(before[step.key])
        else:
            pending += step.claims
    verdicts = {"config_hash": digest(plan.config), "pending": pending, "claims": items}
    _update_json(VERDICTS, verdicts)
    return verdicts


def publish(plan: Plan) -> str:
    """Publish all that is ready, and return the verdicts in words."""
    with lock("publish", wait=True):
        verdicts = _publish_verdicts(plan)
        _publish_files(plan)
    lines = []
    for item in verdicts["claims"]:
        lines.append(f"{item['id']:<16}{item['verdict']}")
        lines += [
            f"    {c['name']} is {c['status']}, expected {c['expected']}: "
            f"{c['measured']} {c['relation']} {c['bound']}"
            for c in item["checks"]
            if c["status"] != c["expected"]
        ]
    if verdicts["pending"]:
        lines.append(f"Not computed under this config: {', '.join(verdicts['pending'])}")
    return "\n".join(lines)


if __name__ == "__main__":
    try:
        print(publish(Plan.frozen()))
    except PipelineError as error:
        sys.exit(f"Publishing failed: {error}")
