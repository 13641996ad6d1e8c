"""The versions of the libraries behind a result. Those of the numerical ones are in every key."""

import platform
import sys
from collections.abc import Mapping
from functools import cache
from importlib import metadata

from rfdual import __version__
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.locations import WORKFLOW

_NUMERICAL = ("numpy", "scipy", "flint", "pandas", "sklearn", "cvxpy", "clarabel", "scs")
_OTHERS = ("matplotlib", "seaborn", "papermill", "nbconvert", "jinja2")


def distribution_name(module: str) -> str:
    return {"sklearn": "scikit-learn", "flint": "python-flint"}.get(module, module)


def loaded_versions() -> dict[str, str]:
    """The versions of the libraries that this process has imported."""
    loaded = {n: sys.modules[n].__version__ for n in _NUMERICAL + _OTHERS if n in sys.modules}
    return {"python": platform.python_version(), "rfdual": __version__} | loaded


@cache
def installed_versions() -> dict[str, str]:
    """The numerical libraries of this environment, none of which is imported for it."""
    return {name: metadata.version(name) for name in map(distribution_name, _NUMERICAL)}


def pinned_versions() -> dict[str, str]:
    """The numerical libraries of the conda environment, in which ``--sdm conda`` runs the jobs."""
    words = (WORKFLOW / "workflow" / "envs" / "rfdual.yaml").read_text(encoding="utf-8").split()
    pins = dict(word.split("==") for word in words if "==" in word)
    return {name: pins[name] for name in map(distribution_name, _NUMERICAL)}


def version_changes(old: Mapping[str, str], new: Mapping[str, str]) -> str:
    """The libraries that both name with different versions, in words."""
    changed = [name for name in old if name in new and old[name] != new[name]]
    return ", ".join(f"{name} {old[name]} became {new[name]}" for name in changed)


def require_versions(planned: Mapping[str, str]) -> None:
    """Refuse to compute under a key that stands for other libraries."""
    if changes := version_changes(planned, installed_versions()):
        raise PipelineError(
            f"this job has other library versions than the run started with ({changes}), so its "
            "result is not stored; run again, with one Python environment for Snakemake and jobs"
        )
