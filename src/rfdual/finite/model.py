"""Finite models: a feature matrix with probability weights on its inputs and atoms."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from rfdual.arrays import as_count, refuse_non_numbers
from rfdual.limits import require_memory
from rfdual.norms import Array, conjugate

Space = float | Literal["barron"]
"""The exponent p of F_p, or ``"barron"``."""

WEIGHT_TOLERANCE = 1e-6
MAX_ITER = 200
COPIES = 24  # of phi that a computation on a model holds at its peak


class FiniteModel:
    """A random feature model with finitely many inputs x and weight vectors v, called atoms.

    The arrays are copied into attributes of the same names. Weights sum to 1, and default to equal.

    Parameters
    ----------
    phi : array of shape (inputs, atoms)
        ``phi[x, v]`` is the value of feature v at input x.
    rho : array of shape (inputs,), optional
        The weights of the inputs in the norm that measures the error.
    pi : array of shape (atoms,), optional
        The weights of the atoms. The F_p norm of ``phi @ (pi * a)`` is the least L^p(pi) norm
        among the vectors a that give this function.
    nu : array of shape (inputs,), optional
        The weights of the observations; 0 marks an input that is not observed.

    Examples
    --------
    >>> from rfdual import FiniteModel
    >>> FiniteModel([[1, 1, 1], [-1, 0, 1], [1, 0, 1]]).observe([0, 1])
    FiniteModel(3 inputs, 2 observed, 3 atoms)
    """

    def __init__(
        self,
        phi: ArrayLike,
        rho: ArrayLike | None = None,
        pi: ArrayLike | None = None,
        nu: ArrayLike | None = None,
    ) -> None:
        self.phi = finite_array("phi", phi, 2)
        inputs, atoms = self.phi.shape
        self.rho = probability_weights("rho", rho, inputs, "row")
        self.pi = probability_weights("pi", pi, atoms, "column")
        self.nu = probability_weights("nu", nu, inputs, "row")

    @classmethod
    def from_activation(
        cls,
        activation: str | Callable[[Array], Array],
        inputs: ArrayLike,
        weights: ArrayLike,
        rho: ArrayLike | None = None,
        pi: ArrayLike | None = None,
        nu: ArrayLike | None = None,
    ) -> "FiniteModel":
        """The model with ``phi = activation(inputs @ weights.T)``; both arrays have d columns."""
        from rfdual.sphere.activations import get_activation

        points, atoms = finite_array("inputs", inputs, 2), finite_array("weights", weights, 2)
        if points.shape[1] != atoms.shape[1]:
            raise ValueError(
                f"inputs have {points.shape[1]} coordinates but weights have {atoms.shape[1]}"
            )
        require_memory(32 * len(points) * len(atoms), f"{len(points)} x {len(atoms)} features")
        function = get_activation(activation) if isinstance(activation, str) else activation
        return cls(function(points @ atoms.T), rho, pi, nu)

    def observe(self, indices: ArrayLike) -> "FiniteModel":
        """A copy in which nu weighs each input by how often ``indices`` lists it."""
        chosen, inputs = np.asarray(indices), len(self.phi)
        if chosen.ndim != 1 or chosen.size == 0 or chosen.dtype.kind not in "iu":
            raise ValueError("indices must be a non-empty list of integers")
        if chosen.min() < 0 or chosen.max() >= inputs:
            raise ValueError(f"indices must lie between 0 and {inputs - 1}")
        nu = np.bincount(chosen, minlength=inputs) / len(chosen)
        return FiniteModel(self.phi, self.rho, self.pi, nu)

    def transpose(self, nu: ArrayLike | None = None) -> "FiniteModel":
        """The model of the conjugate spaces: inputs and atoms change places, and so do rho and pi.

        ``nu`` has one weight for each new input, that is, each old atom; by default they are equal.
        """
        return FiniteModel(self.phi.T, self.pi, self.rho, nu)

    def __repr__(self) -> str:
        inputs, atoms = self.phi.shape
        return f"FiniteModel({inputs} inputs, {np.count_nonzero(self.nu)} observed, {atoms} atoms)"


def unit_scaling(model: FiniteModel, p: Space) -> tuple[float, Array]:
    """An exponent s and factors w such that the unit ball is {phi @ (w * u) : |u|_s <= 1}.

    Atoms of weight 0 in pi get the factor 0 in F_p, but count in the Barron space.
    """
    if isinstance(p, str) and p == "barron":
        return 1.0, np.ones(len(model.pi))
    if not (is_number(p) and float(p) >= 1):
        raise ValueError(f"p must be 'barron' or a number with 1 <= p <= inf, got {p!r}")
    return float(p), np.where(model.pi > 0, model.pi ** (1 / conjugate(float(p))), 0.0)


def check_exponents(q: float, r: float, eps: float) -> None:
    """Refuse anything but 1 <= q <= inf, 1 < r <= inf and a finite eps >= 0."""
    if not (is_number(q) and q >= 1):
        raise ValueError(f"q must be a number with 1 <= q <= inf, got {q!r}")
    if not (is_number(r) and r > 1):
        raise ValueError(f"r must be a number with 1 < r <= inf, got {r!r}")
    if not (is_number(eps) and 0 <= eps < math.inf):
        raise ValueError(f"eps must be a finite number >= 0, got {eps!r}")


def iteration_limit(max_iter: int | None) -> int:
    return MAX_ITER if max_iter is None else as_count("max_iter", max_iter, 0)


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def finite_array(name: str, values: ArrayLike, ndim: int) -> Array:
    """A read-only copy of a non-empty vector (ndim 1) or matrix (ndim 2) of finite numbers."""
    kind = "a vector" if ndim == 1 else "a matrix"
    if ndim == 2 and isinstance(values, list | tuple):
        lengths = [len(row) if hasattr(row, "__len__") else 1 for row in values]
        for row, length in enumerate(lengths, 1):
            if length != lengths[0]:
                raise ValueError(
                    f"{name} is ragged: row {row} has {length} entries but row 1 has {lengths[0]}"
                )
    refuse_non_numbers(**{name: values})
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be {kind} of real numbers") from None
    if array.ndim != ndim or array.size == 0:
        raise ValueError(f"{name} must be {kind} with at least one entry, got shape {array.shape}")
    if not np.isfinite(array).all():
        at = np.argwhere(~np.isfinite(array))[0]
        place = f"entry {at[0] + 1}" if ndim == 1 else f"row {at[0] + 1}, column {at[1] + 1}"
        raise ValueError(f"{name} must be finite, but {place} is {array[tuple(at)]}")
    array.flags.writeable = False
    return array


def probability_weights(name: str, values: ArrayLike | None, size: int, per: str) -> Array:
    """``size`` validated weights that sum to 1; uniform if ``values`` is None."""
    weights = finite_array(name, np.full(size, 1 / size) if values is None else values, 1)
    if len(weights) != size:
        raise ValueError(f"{name} needs one weight per {per} of phi: {size}, not {len(weights)}")
    if weights.min() < 0:
        at = int(weights.argmin())
        raise ValueError(f"{name} has a negative weight: entry {at + 1} is {weights[at]:g}")
    if abs(weights.sum() - 1) > WEIGHT_TOLERANCE:
        raise ValueError(f"{name} must sum to 1, but sums to {weights.sum():.9g}")
    return finite_array(name, weights / weights.sum(), 1)
