"""How the figures of Corollary 26 name and colour the smooth activations."""

import pandas as pd

NAMES = {
    "gelu": "GELU",
    "sigmoid": "sigmoid",
    "arctan": "arctan",
    "silu": "SiLU",
    "softplus": "softplus",
}


def activations(rows: pd.DataFrame) -> list[tuple[int, str]]:
    """The series number and the name of each activation in the rows; the numbers never shift."""
    return [(i, name) for i, name in enumerate(NAMES) if name in set(rows["activation"])]
