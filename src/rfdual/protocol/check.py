"""A check computed from data, and the verdict that follows from a claim's checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Status = Literal["holds", "violated", "undecided"]
Expected = Literal["holds", "violated"]
Verdict = Literal["holds", "holds_corrected", "fails", "undecided"]


@dataclass(frozen=True)
class Check:
    """One comparison over several cases, with the numbers of the tightest case.

    ``margin`` is the room left there, negative when there is none: relative to the larger side
    for an inequality, and as the unused share of the tolerance for an identity.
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


def verdict(checks: Sequence[Check]) -> Verdict:
    """A counterexample that does not show leaves its correction, and so the claim, undecided."""
    if any(check.status == "violated" and check.expected == "holds" for check in checks):
        return "fails"
    if not checks or any(check.status != check.expected for check in checks):
        return "undecided"
    return "holds_corrected" if any(check.expected == "violated" for check in checks) else "holds"
