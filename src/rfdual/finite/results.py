"""What the computations on a finite model return."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from rfdual.bracket import Bracket
from rfdual.norms import Array

CLOSED_WIDTH = 1e-6

WitnessT = TypeVar("WitnessT")


@dataclass(frozen=True, eq=False)
class EstimationWitness:
    """A function of the unit ball that is small on the observed inputs and large elsewhere.

    Attributes
    ----------
    coefficients : array of shape (atoms,)
        The function is ``phi @ (pi * coefficients)``; in the Barron ball, ``phi @ coefficients``.
    """

    coefficients: Array


@dataclass(frozen=True, eq=False)
class ApproximationWitness:
    """A function g of the conjugate unit ball that the observed features approximate badly.

    Attributes
    ----------
    target : array of shape (inputs,)
        g is ``(rho * target) @ phi``; for q = inf, ``target @ phi``.
    fit : array of shape (inputs,)
        The best coefficients found: ``(nu * fit) @ phi`` approximates g.
    cost : float
        The error of that approximation, plus eps times the norm of ``fit``.
    certificate : array of shape (atoms,)
        Coefficients as in ``EstimationWitness``. ``recheck`` derives from them a lower bound on
        the cost of every fit.
    """

    target: Array
    fit: Array
    cost: float
    certificate: Array


@dataclass(frozen=True)
class Certified(Bracket, Generic[WitnessT]):
    """A ``Bracket`` together with a witness: an example that attains one of its bounds.

    Attributes
    ----------
    lower, upper, relative_width : float
        As in ``Bracket``.
    witness : EstimationWitness, ApproximationWitness or array of shape (atoms,)
        From ``i_complexity``, ``approximation_error`` and ``function_norm`` respectively. The
        first two attain the lower bound, and the third the upper bound.
    method : str
        The name of the argument that proves the other bound.
    closed : bool
        Whether the bounds agree to a relative 1e-6, or up to rounding.
    """

    witness: WitnessT = field(repr=False, compare=False)
    method: str
    closed: bool
