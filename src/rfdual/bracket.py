"""A lower and an upper bound on a quantity."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Bracket:
    """A lower and an upper bound on a quantity, such as a worst-case error.

    Usually an example attains the lower bound, and a proof gives the upper bound.

    Attributes
    ----------
    lower, upper : float
        The bounds. ``value in bracket`` tests whether a value lies between them.

    Examples
    --------
    >>> from rfdual import Bracket
    >>> bracket = Bracket(3, 4)
    >>> 3.5 in bracket, bracket.relative_width
    (True, 0.25)
    """

    lower: float
    upper: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "lower", float(self.lower))
        object.__setattr__(self, "upper", float(self.upper))
        if not self.lower <= self.upper:  # also refuses NaN
            raise ValueError(f"a bracket needs lower <= upper, got [{self.lower}, {self.upper}]")

    def __contains__(self, value: float) -> bool:
        return self.lower <= value <= self.upper

    @property
    def relative_width(self) -> float:
        """1 - lower/upper, which is 0 for equal bounds, and 1 if only the lower bound is 0."""
        return 0.0 if self.lower == self.upper else 1.0 - self.lower / self.upper
