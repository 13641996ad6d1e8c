"""The values of a user's function on a fixed grid.

They are in the keys of the jobs that use the function, since it may read files or settings that
its source code does not show.
"""

import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any

from rfdual.pipeline.errors import PipelineError
from rfdual.user_code import load_object

Definitions = Mapping[str, Mapping[str, Any]]
_GRID_POINTS = 8193


def function_of(name: str, definitions: Definitions) -> str | None:
    """The user's function on which an activation or kernel of the config rests, if any."""
    definition = definitions[name]
    return definitions.get(definition.get("activation", ""), definition).get("function")


def grid_values(name: str, definitions: Definitions) -> list[float]:
    """The function's values over the range in which this activation or kernel evaluates it."""
    import numpy as np  # only here, so that planning is quick without such functions

    definition, reference = definitions[name], str(function_of(name, definitions))
    grid = np.linspace(-1, 1, _GRID_POINTS) * definition.get("weight_norm", 1)
    try:
        with redirect_stdout(sys.stderr):  # standard output may be a graph for --dag
            values = load_object(reference)(grid + definition.get("bias", 0))
        return list(np.asarray(values, dtype=float).ravel().tolist())
    except Exception as error:
        raise PipelineError(f"{name}: {reference} fails on an array of inputs: {error}") from None


def require_values(name: str, definitions: Definitions, planned: list[float]) -> None:
    """Refuse a function that has changed since planning, by more than a processor's rounding."""
    import numpy as np

    values = grid_values(name, definitions)
    rounding = 1e-12 * np.abs(np.nan_to_num(planned, posinf=0, neginf=0)).max()
    if not np.allclose(values, planned, rtol=1e-12, atol=rounding, equal_nan=True):
        raise PipelineError(
            f"the function of {name} gives other values than when this run started, so the result "
            "is not stored; if you edited its data, run again, and if it is random, fix its seed"
        )
