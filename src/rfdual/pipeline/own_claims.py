"""The entries of ``claims`` that name a user's folder: finding them, and checking their files."""

import importlib
import inspect
import keyword
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from rfdual.claims.registry import get_claim
from rfdual.pipeline.errors import refusal
from rfdual.pipeline.locations import find
from rfdual.pipeline.source_code import Sources
from rfdual.protocol.claim import Claim
from rfdual.protocol.folders import ClaimError, add_own_folder, explaining_mistakes, shipped_names
from rfdual.protocol.job import Job

_FILES = ("README.md", "plan.py", "checks.py", "figure.py", "notebook.py")
# A claim's id is also the name of a target, and of a page of the report.
_TARGETS = ("all", "tables", "figures", "notebooks", "report", "clean_cache", "clean_stale")
_PAGES = ("index", "notation", "references", "reproduce")
_PARAMETERS_CELL = re.compile(r"(?m)^# ?%%.*parameters.*\n((?!# ?%%).*\n)*?.*source =")


def _check_name(name: str, config_keys: Collection[str], others: Collection[str]) -> None:
    if not (name.isascii() and name.isidentifier()) or keyword.iskeyword(name):
        raise ClaimError(
            f"the folder's name {name!r} is the claim's id, so it must be a name that Python can "
            "import: letters, digits and _, with no digit first"
        )
    taken: dict[str, Collection[str]] = {
        "a claim or module of rfdual": shipped_names(),
        "a key of the config": config_keys,
        "a target": _TARGETS,
        "a page of the report": _PAGES,
        "another folder in claims": others,
    }
    for owner, names in taken.items():
        if name.lower() in map(str.lower, names):  # some file systems ignore case
            raise ClaimError(f"{name} is already the name of {owner}; rename the folder")


def _check_files(folder: Path) -> None:
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise ClaimError(f"{folder} has no {' and no '.join(missing)}")
    notebook = folder / "notebook.py"
    if not _PARAMETERS_CELL.search(notebook.read_text(encoding="utf-8", errors="replace")):
        raise ClaimError(f"{notebook} needs a cell tagged 'parameters' with source = None")


def _check_functions(claim: Claim) -> None:
    needed = {"checks": ["tabulate", "check"], "figure": list(claim.panels)}
    needed |= {name: ["draw"] for name in claim.extra_figures}
    sources = Sources()
    for module, functions in needed.items():
        for function in functions:
            sources.require(claim.module(module), function)
        with explaining_mistakes(claim.id):
            importlib.import_module(claim.module(module))


def add_own_claims(
    entries: Iterable[str], folders: Sequence[Path], config_keys: Collection[str]
) -> dict[str, Path]:
    """Make each entry's claim known to `get_claim`, and give their folders by id."""
    found: dict[str, Path] = {}
    for entry in entries:
        try:
            folder = find("folder", entry, folders).resolve()
            _check_name(folder.name, config_keys, found)
            _check_files(folder)
            add_own_folder(folder)
            _check_functions(get_claim(folder.name))
        except ValueError as error:
            raise refusal([f"claims: {entry}: {error}"]) from None
        found[folder.name] = folder
    return found


def check_call(job: Job) -> None:
    """Import a job's function, and refuse arguments that it does not take or that it lacks."""
    module, _, name = job.target.partition(":")
    signature = inspect.signature(getattr(importlib.import_module(module), name))
    arguments = [*job.params, *job.inputs, *(["rng"] if job.random else [])]
    try:
        signature.bind(**dict.fromkeys(arguments))
    except TypeError as error:
        raise ClaimError(f"a job calls {name}({', '.join(arguments)}): {error}") from None
