"""Where each claim's files are. A user's folder is imported as ``rfdual.claims.<its name>``."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

CLAIMS_PACKAGE = "rfdual.claims"
SHIPPED = Path(__file__).resolve().parents[1] / "claims"
OWN_FOLDERS: dict[str, Path] = {}  # the users' claims that this process knows, by id


class ClaimError(ValueError):
    """A mistake in a user's claim, with its place."""


class _OwnClaimFinder:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package, _, claim_id = name.rpartition(".")
        if package != CLAIMS_PACKAGE or claim_id not in OWN_FOLDERS:
            return None
        folder = OWN_FOLDERS[claim_id]
        if (folder / "__init__.py").is_file():
            return spec_from_file_location(name, folder / "__init__.py")
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        return spec


sys.meta_path.insert(0, _OwnClaimFinder)


def add_own_folder(folder: Path) -> None:
    """Make a claim's folder importable, and forget what was imported under its name before."""
    OWN_FOLDERS[folder.name] = folder
    package = f"{CLAIMS_PACKAGE}.{folder.name}."
    for name in [name for name in sys.modules if f"{name}.".startswith(package)]:
        del sys.modules[name]
    vars(importlib.import_module(CLAIMS_PACKAGE)).pop(folder.name, None)
    importlib.invalidate_caches()


def shipped_names() -> set[str]:
    """The modules of ``rfdual.claims``, which a user's claim of the same name would hide."""
    return {path.stem for path in SHIPPED.iterdir()}


def claim_folder(claim_id: str) -> Path:
    return OWN_FOLDERS.get(claim_id, SHIPPED / claim_id)


def _explanation(error: BaseException, folder: Path) -> str:
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    files = {str(file) for file in folder.glob("*.py")}
    places = [f"{f.filename}, line {f.lineno}" for f in frames if f.filename in files]
    text = f"{places[-1] if places else folder}: {type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError) and str(folder / f"{error.name}.py") in files:
        text += f"; write 'from . import {error.name}' or 'from .{error.name} import ...'"
    return text


@contextmanager
def explaining_mistakes(claim_id: str, *plain: type[Exception]) -> Iterator[None]:
    """Turn an exception in a user's claim into one line with its place; ``plain`` types pass."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if claim_id not in OWN_FOLDERS or isinstance(error, (ClaimError, *plain)):
            raise
        raise ClaimError(_explanation(error, OWN_FOLDERS[claim_id])) from None
