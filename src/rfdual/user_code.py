"""An object from a user's own Python file."""

import runpy
import sys
from pathlib import Path
from typing import Any


def load_object(reference: str) -> Any:
    """Run ``file.py`` of ``file.py:name``, and return ``name``."""
    file, _, name = reference.rpartition(":")
    if not Path(file).is_file():
        raise ValueError(f"there is no file {file} (write {reference!r} as file.py:name)")
    sys.path.append(str(Path(file).resolve().parent))  # for the modules beside it
    try:
        namespace = runpy.run_path(file)
    except Exception as error:
        raise ValueError(f"running {file} failed: {type(error).__name__}: {error}") from error
    if name not in namespace:
        raise ValueError(f"{file} does not define {name}")
    return namespace[name]
