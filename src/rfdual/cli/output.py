"""How commands print."""

import json
from collections.abc import Mapping
from typing import Any

from rfdual.serialise import jsonable


def print_json(result: Mapping[str, Any]) -> None:
    """One strict JSON object; a bracket becomes ``{"lower", "upper"}`` and infinity ``"inf"``."""
    print(json.dumps(jsonable(result), indent=1, allow_nan=False))
