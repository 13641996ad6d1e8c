"""Tables and arrays as the files of a cache entry, to the last bit and without pickles."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from rfdual.pipeline.errors import PipelineError

TABLE = "table.json"


def encode(result: Any) -> dict[str, bytes]:
    """The files for an experiment's result: a data frame, or a dict of arrays."""
    if hasattr(result, "columns"):
        columns = {name: result[name].tolist() for name in result.columns}
        return {TABLE: json.dumps(columns, default=lambda scalar: scalar.item()).encode()}
    if not isinstance(result, Mapping):
        kind = type(result).__name__
        raise PipelineError(f"an experiment returns a DataFrame or a dict of arrays, not {kind}")
    members = {}
    for name, array in result.items():
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    return members


def decode(members: Mapping[str, bytes]) -> Any:
    if TABLE in members:
        import pandas as pd  # only here, so that jobs without tables start faster

        return pd.DataFrame(json.loads(members[TABLE]))
    return {name.removesuffix(".npy"): np.load(io.BytesIO(data)) for name, data in members.items()}
