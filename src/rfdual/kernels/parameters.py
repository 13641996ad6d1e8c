"""The built-in kernels and their parameters: one table for the library, commands and config.

Planning a run reads it, so it imports no numerical library.
"""

import math
import numbers
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple


class Parameter(NamedTuple):
    default: float
    low: float
    high: float
    meaning: str


PARAMETERS = {
    "depth": Parameter(1, 1, 1000, "hidden layers of ntk and nngp"),
    "scale": Parameter(1.0, 1e-100, 1e100, "length scale of laplace, gaussian and matern"),
    "nu": Parameter(1.5, 0.1, 100.0, "smoothness of matern"),
    "weight_norm": Parameter(1.0, 1e-6, 1e6, "weight norm W of the features σ(W v·x + B)"),
    "bias": Parameter(0.0, -sys.float_info.max, sys.float_info.max, "bias B of those features"),
}
FAMILIES = {
    "ntk": ("depth",),
    "nngp": ("depth",),
    "laplace": ("scale",),
    "gaussian": ("scale",),
    "matern": ("scale", "nu"),
}
ACTIVATION_NAMES = (
    *("step", "relu", "relu2", "relu3"),
    *("sigmoid", "softplus", "arctan", "gelu", "silu", "tanh", "erf"),
)
ACTIVATION_PARAMETERS = ("weight_norm", "bias")
SPECTRUM_SCALES = (1e-6, 1e6)
MAX_DEGREE = 4096
"""The last degree of a list of eigenvalues."""


def check_value(name: str, value: Any) -> None:
    """Refuse a value outside the parameter's range."""
    _, low, high, _ = PARAMETERS[name]
    number: Any = value if isinstance(value, numbers.Real) else math.nan
    valid, wanted = low <= number <= high, f"lie between {low:g} and {high:g}"
    if name == "depth":
        valid = valid and not isinstance(value, bool) and number % 1 == 0
        wanted = f"be a whole number from {low} to {high}"
    elif name == "nu":
        valid, wanted = valid or number == math.inf, f"{wanted} or be inf"
    elif name == "bias":
        wanted = "be a finite number"
    if not valid:
        raise ValueError(f"{name.replace('_', ' ')} must {wanted}, got {value!r}")


def check_spectrum_scale(scale: float) -> None:
    """Refuse a length scale at which the spectrum on the sphere is not computed."""
    if not SPECTRUM_SCALES[0] <= scale <= SPECTRUM_SCALES[1]:
        raise ValueError(f"a spectrum needs a length scale between 1e-6 and 1e6, got {scale:g}")


def check_names(
    owner: str, allowed: Sequence[str], given: Iterable[str], spell: Callable[[str], str] = str
) -> None:
    """Refuse a parameter that ``owner`` does not take. ``spell`` gives the name that users see."""
    for name in given:
        if name not in allowed:
            takes = " and ".join(map(spell, allowed)) or "no parameters"
            raise ValueError(f"{spell(name)} does not apply to {owner}, which takes {takes}")
