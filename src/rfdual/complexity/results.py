"""What a uniform complexity comes with, on every domain."""

from collections.abc import Callable
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from rfdual.bracket import Bracket
from rfdual.norms import Array


@dataclass(frozen=True, eq=False)
class UniformComplexity:
    """The result of ``uniform_complexity``: bounds on the largest |f(x)|, and where it was found.

    Attributes
    ----------
    lower, upper : float
        Bounds on the uniform complexity.
    bracket : Bracket
        The same two bounds.
    worst_point : ndarray of shape (dim,)
        The worst point found.
    attained : float
        The lower bound at ``worst_point``, which you can check with ``pointwise_complexity``.
        ``lower`` can be larger where rounding hides the values at single points.
    l2 : Bracket or None
        The L2 complexity. None on a box, and on a pool of more than 2000 points.
    floor : float
        Λ(n): no choice of n points has a smaller uniform complexity. NaN if too few of the
        kernel's eigenvalues are known.
    notes : tuple of str
        Sentences that say why the bounds are far apart, or why a part of the result is missing.
    worst_function : callable
        The function f that is largest at ``worst_point``. It maps inputs (size, dim) to values
        (size,), wherever the kernel is defined, and has an RKHS norm of at most 1. Its root mean
        square over the points is at most eps, and its value at ``worst_point`` is at least
        ``attained``, both up to the square root of the kernel's rounding error.
    """

    bracket: Bracket
    worst_point: Array
    attained: float
    l2: Bracket | None
    floor: float
    notes: tuple[str, ...] = ()
    worst_function: Callable[[ArrayLike], Array] | None = field(default=None, repr=False)

    @property
    def lower(self) -> float:
        return self.bracket.lower

    @property
    def upper(self) -> float:
        return self.bracket.upper
