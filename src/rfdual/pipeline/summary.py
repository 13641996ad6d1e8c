"""The lines with which a run ends: its verdicts, and whether it reproduced the shipped results."""

import contextlib
import io
import json
import os
import subprocess
import zipfile
from importlib.resources.abc import Traversable
from pathlib import Path

from rfdual.claims.registry import CLAIM_IDS
from rfdual.files import replacing
from rfdual.pipeline.compare import Results, changed_libraries, compare_claim
from rfdual.pipeline.errors import PipelineError, notify
from rfdual.pipeline.ledger import Ledger
from rfdual.pipeline.locations import CACHE, REPLACED, REPORT, TABLES, VERDICTS, WORKFLOW
from rfdual.pipeline.plan import Plan
from rfdual.pipeline.upkeep import stale_files
from rfdual.protocol.check import explain

_SHIPPED_COPY = WORKFLOW / CACHE / "shipped.zip"


def keep_shipped_results() -> None:
    """Save the shipped results, which a run in a download without git would overwrite."""
    if Path.cwd() != WORKFLOW or _SHIPPED_COPY.exists():
        return
    CACHE.mkdir(parents=True, exist_ok=True)
    with replacing(_SHIPPED_COPY) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as copy:
        for path in [VERDICTS, *(TABLES / f"{claim}.csv" for claim in CLAIM_IDS)]:
            if path.is_file():
                copy.writestr(path.as_posix(), path.read_bytes())


def _shipped_folder() -> Traversable:
    """The results of the last commit, or else those that came with the download or the wheel."""
    if (WORKFLOW / ".git").exists():
        command = ["git", "-C", str(WORKFLOW), "archive", "--format=zip", "HEAD", "results"]
        with contextlib.suppress(OSError, subprocess.CalledProcessError):
            archive = subprocess.run(command, capture_output=True, check=True).stdout
            return zipfile.Path(io.BytesIO(archive))
    return zipfile.Path(_SHIPPED_COPY) if _SHIPPED_COPY.exists() else WORKFLOW


def _against_shipped(plan: Plan) -> list[str]:
    """Compare the claims that were computed in this folder, with the shipped settings."""
    tables = [step for step in plan.steps.values() if step.stage == "aggregate"]
    computed = [step.claims[0] for step in tables if step.path.is_file()]
    try:
        shipped, ours = Results(_shipped_folder()), Results(Path())
        found = [
            compare_claim(claim, shipped, ours)
            for claim in computed
            if claim in shipped.items
            and claim in ours.items
            and shipped.items[claim].settings == ours.items[claim].settings
        ]
    except (PipelineError, OSError, zipfile.BadZipFile):
        return []  # this copy of the project has no results to compare with
    if not found:
        return []
    claims = f"{len(found)} claim{'s' if len(found) > 1 else ''} computed with the default settings"
    if differing := [claim for claim in found if claim.differences]:
        heading = f"This run differs from the shipped results in {len(differing)} of {claims}:"
        lines = [f"    {claim.id}: {claim.differences[0]}" for claim in differing]
        return [heading, *lines, *changed_libraries(shipped, ours)]
    return [
        f"This run agrees with the shipped results ({claims}).",
        "Numbers may still differ in their last digits; `rfdual compare` prints the tolerances.",
    ]


def kept_tables() -> set[Path]:
    """The tables that runs have copied aside before replacing them."""
    return set((REPLACED / TABLES).glob("*.csv"))


def _summary(plan: Plan, shown_folder: Path, kept_before: set[Path]) -> list[str]:
    verdicts, ledger, lines = json.loads(VERDICTS.read_bytes()), Ledger(), []
    for item in verdicts["claims"]:
        lines.append(f"{item['id']:<15} {item['verdict']}")
        lines += [
            f"    {c['name']} {explain(c)}" for c in item["checks"] if c["status"] != c["expected"]
        ]
    if verdicts["pending"]:
        lines.append(f"Not computed with this config: {', '.join(verdicts['pending'])}")
    if kept := kept_tables() - kept_before:
        lines.append(f"Earlier tables replaced, and saved in {REPLACED / TABLES}: {len(kept)}")
    if stale := stale_files(plan, ledger):
        lines.append(
            f"Files made with another config or code, left as they are: {len(stale)} "
            f"(the target clean_stale moves them to {REPLACED})"
        )
    index = str(REPORT / "index.html")
    if plan.published[index].key in ledger.keys_of(index):
        lines.append(f"Report: {shown_folder / index}")
    return lines + _against_shipped(plan)


def print_summary(plan: Plan, folder: Path, kept_before: set[Path]) -> None:
    """Summarise the run in ``folder``, giving paths from the current directory."""
    shown_folder = Path(os.path.relpath(folder))
    try:
        with contextlib.chdir(folder):
            print(*_summary(plan, shown_folder, kept_before), sep="\n")
    except (ValueError, LookupError, OSError) as error:  # a file was changed during the run
        notify(f"Cannot summarise the run: {error}")
