"""A check computed from data, and the verdict that follows from a claim's checks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

Status = Literal["holds", "violated", "undecided"]
Expected = Literal["holds", "violated"]
Verdict = Literal["holds", "holds_corrected", "fails", "undecided"]


@dataclass(frozen=True)
class Check:
    """One comparison over several cases, with the numbers of the tightest case.

    ``margin`` is the room left there, negative when there is none: relative to the larger side
    for an inequality, and as the unused share of the tolerance for an identity. ``interval`` is
    the confidence interval of a measured rate. A ``control`` is a wrong variant of ours that must
    be violated; it says nothing against the paper.
    """

    name: str
    status: Status
    expected: Expected
    description: str
    relation: str
    measured: float
    bound: float
    tolerance: float
    margin: float
    cases: int
    interval: tuple[float, float] | None = None
    control: bool = False


@dataclass(frozen=True)
class Sharpness:
    """How close the data come to a statement.

    For ``attained`` and ``factor``, ``value`` is the ratio of the larger side to the smaller in
    the closest case. For ``power`` it is the measured exponent less the stated one, in size, with
    its confidence ``interval``. ``basis`` names the cases, and ``variable`` the base of the power.
    """

    kind: Literal["attained", "factor", "power", "unknown"]
    value: float
    basis: str
    interval: tuple[float, float] | None = None
    variable: str | None = None


def verdict(checks: Sequence[Check], excused: Collection[str] = ()) -> Verdict:
    """A counterexample or control that does not show leaves the claim undecided.

    ``excused`` names the counterexamples that refute no numbered statement.
    """
    if any(check.status == "violated" and check.expected == "holds" for check in checks):
        return "fails"
    if not checks or any(check.status != check.expected for check in checks):
        return "undecided"
    refuting = [c for c in checks if c.expected == "violated" and not c.control]
    return "holds_corrected" if any(c.name not in excused for c in refuting) else "holds"
