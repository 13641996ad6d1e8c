"""NumPy's .npy files as tables."""

from pathlib import Path

import numpy as np

from rfdual.readers.table import Table, TooManyRowsError


def read_npy(path: Path, max_rows: int | None = None) -> Table:
    """A real matrix with one point a row. Nothing is unpickled, and the size is checked first."""
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, EOFError) as error:
        raise ValueError(f"not a complete .npy file of plain numbers ({error})") from None
    if array.dtype.kind not in "iuf":
        raise ValueError(f"the array holds {array.dtype}, not real numbers")
    if array.ndim != 2:
        raise ValueError(f"the array has shape {array.shape}; save one point a row, shape (n, d)")
    if array.size == 0:
        raise ValueError(f"no points: the array has shape {array.shape}")
    if max_rows is not None and len(array) > max_rows:
        raise TooManyRowsError(len(array), max_rows)
    precision = float(np.finfo(array.dtype).eps) if array.dtype.kind == "f" else 0.0
    return Table(np.array(array, dtype=float), range(1, len(array) + 1), precision=precision)
