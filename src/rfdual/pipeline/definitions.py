"""From an activation's name in the config to the function itself."""

import runpy
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rfdual.sphere.activations import Activation, get_activation


def load_activation(name: str, definition: Mapping[str, Any] | None) -> Activation:
    """A built-in activation, or the one that the config defines by its function and kinks."""
    if definition is None:
        return get_activation(name)
    file, function = definition["function"].rsplit(":", 1)
    sys.path.append(str(Path(file).resolve().parent))  # for the modules beside it
    return Activation(name, runpy.run_path(file)[function], tuple(definition["kinks"]))
