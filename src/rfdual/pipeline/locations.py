"""Where the workflow's own files are, and where a run keeps its results."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the Snakefile, configs, profiles and notebooks inside the package.
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]

# These are relative to the working directory.
RESULTS = Path("results")
FIGURES = Path("figures")
CACHE = RESULTS / "cache"
REPORT = RESULTS / "report"
LOGS = RESULTS / "logs"
BENCHMARKS = RESULTS / "benchmarks"
FROZEN_PLAN = CACHE / "plan.json"
VERDICTS = RESULTS / "verdicts.json"
MANIFEST = RESULTS / "manifest.json"
LEDGER = RESULTS / ".published.json"
REPLACED = RESULTS / "replaced"
TABLES = RESULTS / "tables"
SCRATCH = Path(".snakemake") / "rfdual"


def find(kind: Literal["file", "folder"], name: str, folders: Sequence[Path]) -> Path:
    """A file or folder that a config names, from the first of ``folders`` that has it."""
    for path in (folder / name for folder in folders):
        if path.is_file() if kind == "file" else path.is_dir():
            return path
    places = ", ".join(dict.fromkeys(str(folder.resolve()) for folder in folders))
    raise ValueError(f"no {kind} {name} in {places}")
