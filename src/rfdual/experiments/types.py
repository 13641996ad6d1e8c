"""What an experiment hands to the next stage when it is not a table."""

from typing import Any

from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
