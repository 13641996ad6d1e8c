"""The spectrum of the kernel E_v[σ(v·x) σ(v·y)], for uniform v on the sphere."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from rfdual.norms import Array
from rfdual.sphere import powers
from rfdual.sphere.activations import Activation, get_activation, is_built_in, relu_power
from rfdual.sphere.analytic import analytic_amplitudes
from rfdual.sphere.harmonics import multiplicity, multiplicity_ratios, whole_number
from rfdual.sphere.quadrature import measured_amplitudes

MAX_DIM = 10_000
_TOLERANCE = 1e-6  # relative accuracy below which a tail of a user's activation is refused


class OutOfReachError(ValueError):
    """The spectrum of a user's own activation is not known that far."""


class Spectrum:
    """Eigenvalues t_k = η_k² with η_k = E[σ(t) P_k(t)], each repeated N_k times.

    For the built-in activations every value is right to 1e-8 relative or better, until it
    underflows to 0 near 1e-300. A user's own activation is expanded in doubles up to degree
    ``reach``. Its amplitudes √N_k η_k then carry an error of Euclidean norm about ``noise``, and
    ``tail``, ``floor`` and ``eigenvalue`` raise ``OutOfReachError`` unless 1e-6 is assured.

    Attributes: ``activation``, ``dim`` (the ambient dimension), ``trace`` (κ(1), the sum of all
    eigenvalues), ``noise`` (0 if built in) and ``reach`` (infinite if built in).
    """

    def __init__(self, activation: str | Activation, dim: int) -> None:
        activation, dim = get_activation(activation), whole_number(dim, "dim", least=2)
        if dim > MAX_DIM:
            raise ValueError(f"dim must be at most {MAX_DIM}, got {dim}")
        power, remainder, noise = relu_power(activation), 0.0, 0.0
        if power is not None:
            amplitudes = powers.power_amplitudes(power, dim, powers.ASYMPTOTIC_DEGREE)
            remainder = powers.far_mass_beyond(power, dim, powers.ASYMPTOTIC_DEGREE)
        elif is_built_in(activation):
            amplitudes = analytic_amplitudes(activation.name, dim)
        else:
            amplitudes, remainder, noise = measured_amplitudes(activation, dim)
        self._fill(activation, dim, amplitudes, remainder, noise)

    def _fill(
        self, activation: Activation, dim: int, amplitudes: Array, remainder: float, noise: float
    ) -> None:
        self.activation, self.dim, self.noise = activation, dim, noise
        self._power = relu_power(activation)
        self._amplitudes, self._remainder = amplitudes, remainder
        self._last = len(amplitudes) - 1
        self.reach = self._last if remainder and self._power is None else math.inf
        self._beyond = _sums_after(amplitudes**2, remainder)
        if self._power is None:
            self.trace = math.fsum([*amplitudes**2, remainder])
        else:
            self.trace = powers.power_trace(self._power, dim)

    def __repr__(self) -> str:
        return f"Spectrum({self.activation.name!r}, dim={self.dim})"

    def to_arrays(self) -> dict[str, np.ndarray]:
        """All that was computed, ready for ``numpy.savez``."""
        return {
            "dim": np.array(self.dim),
            "amplitudes": self._amplitudes.copy(),
            "remainder": np.array(self._remainder),
            "noise": np.array(self.noise),
        }

    @classmethod
    def from_arrays(cls, activation: str | Activation, arrays: Mapping[str, ArrayLike]) -> Self:
        """The inverse of ``to_arrays``; it computes nothing again."""
        dim, remainder, noise = (
            np.asarray(arrays[k]).item() for k in ("dim", "remainder", "noise")
        )
        amplitudes = np.array(arrays["amplitudes"], dtype=float)
        spectrum = cls.__new__(cls)
        spectrum._fill(get_activation(activation), int(dim), amplitudes, remainder, noise)
        return spectrum

    # By degree

    def amplitudes(self, max_degree: int) -> Array:
        """√N_k η_k for k = 0 … max_degree: the coefficients of σ in an orthonormal basis."""
        max_degree = whole_number(max_degree, "max_degree")
        if max_degree > self.reach:
            raise self._out_of_reach(f"degree {max_degree}")
        if self._power is not None and max_degree > self._last:
            return powers.power_amplitudes(self._power, self.dim, max_degree)
        return np.pad(self._amplitudes[: max_degree + 1], (0, max(max_degree - self._last, 0)))

    def coefficients(self, max_degree: int) -> Array:
        """η_k for k = 0 … max_degree, with their signs."""
        amplitudes = self.amplitudes(max_degree)
        return amplitudes * np.cumprod(multiplicity_ratios(self.dim, len(amplitudes) - 1) ** -0.5)

    def eigenvalues(self, max_degree: int) -> Array:
        """t_k for k = 0 … max_degree."""
        return self.coefficients(max_degree) ** 2

    def masses(self, max_degree: int) -> Array:
        """N_k t_k for k = 0 … max_degree; a double holds it long after N_k has overflowed."""
        return self.amplitudes(max_degree) ** 2

    def mass_beyond(self, degree: int) -> float:
        """Σ N_k t_k over k > degree, without cancellation; an upper bound if not built in."""
        degree = whole_number(degree, "degree")
        if self._power is not None and degree > self._last:
            return powers.far_mass_beyond(self._power, self.dim, degree)
        mass = float(self._beyond[min(degree, self._last)])
        return mass + self.noise * (2 * math.sqrt(mass) + self.noise)

    def largest_beyond(self, degree: int) -> float:
        """An upper bound on t_k for every k > degree."""
        degree = whole_number(degree, "degree")
        if self._power is None:
            unlisted = self._log_unlisted(max(degree, self._last))
        else:  # these eigenvalues decrease
            unlisted = self._log_far(powers.next_level(self._power, max(degree, self._last)))
        listed = self._log_eigenvalues[min(degree, self._last) + 1 :].max(initial=-math.inf)
        blur = self.noise * math.exp(-math.log(multiplicity(self.dim, degree + 1)) / 2)
        return (math.exp(max(listed, unlisted) / 2) + blur) ** 2 * (1 + 1e-10)

    def degree_for(self, mass: float, limit: int = 2**20) -> int:
        """The least degree that leaves at most ``mass`` beyond it, capped by limit and reach."""
        if self._power is None:
            limit = min(limit, self._last)
        return bisect_left(range(limit), True, key=lambda k: self.mass_beyond(k) <= mass)

    # By rank, with multiplicity

    def eigenvalue(self, m: int) -> float:
        """The m-th largest eigenvalue, counted from 1."""
        log_eigenvalue, mass, _ = self._locate(whole_number(m, "m", least=1))
        if not self._resolved(mass) or not self._ranked(log_eigenvalue):
            raise self._out_of_reach(f"eigenvalue number {m}")
        return math.exp(log_eigenvalue)

    def tail(self, m: int) -> float:
        """The sum of the eigenvalues after the m largest; m may be an integer of any size."""
        if whole_number(m, "m") == 0:
            return self.trace
        log_eigenvalue, _, tail = self._locate(int(m))
        ranked = self._ranked(log_eigenvalue) or self._remainder <= _TOLERANCE * tail
        if not ranked or not self._resolved(tail):
            raise self._out_of_reach(f"the tail after {m} eigenvalues")
        return tail

    def floor(self, m: int) -> float:
        """Λ(m), the root of the tail: no m samples give a smaller worst-case uniform error."""
        return math.sqrt(self.tail(m))

    def level_ends(self) -> list[int]:
        """The ranks at which a level ends, between which the tail is linear in m.

        They run to degree 4096 for the powers of ReLU, and else as far as the spectrum is known.
        """
        return self._ranking[1][1:]

    @cached_property
    def _log_eigenvalues(self) -> Array:
        log_multiplicities = np.cumsum(np.log(multiplicity_ratios(self.dim, self._last)))
        with np.errstate(divide="ignore"):
            return 2 * np.log(np.abs(self._amplitudes)) - log_multiplicities

    @cached_property
    def _ranking(self) -> tuple[np.ndarray, list[int], Array]:
        """Degrees by falling eigenvalue, the exact count up to each, and the mass after each."""
        order = np.argsort(-self._log_eigenvalues, kind="stable")
        order = order[self._amplitudes[order] != 0]
        counts = [1, self.dim]
        for k in range(2, self._last + 1):
            counts.append(
                counts[-1]
                * (2 * k + self.dim - 2)
                * (k + self.dim - 3)
                // ((2 * k + self.dim - 4) * k)
            )
        totals = list(accumulate((counts[k] for k in order), initial=0))
        return order, totals, _sums_after(self._amplitudes[order] ** 2, self._remainder)

    def _locate(self, m: int) -> tuple[float, float, float]:
        """The logarithm of the m-th eigenvalue, the mass of its level, and the tail after it."""
        order, totals, after = self._ranking
        if m <= totals[-1]:
            rank = bisect_left(totals, m)
            degree = order[rank - 1]
            mass = float(self._amplitudes[degree] ** 2)
            share = (totals[rank] - m) / (totals[rank] - totals[rank - 1])
            return self._log_eigenvalues[degree], mass, share * mass + float(after[rank - 1])
        if self._power is None:
            return -math.inf, 0.0, 0.0
        degree, left = powers.far_level(self._power, self.dim, m - totals[-1])
        mass = math.exp(powers.far_log_mass(self._power, self.dim, degree))
        share = left / multiplicity(self.dim, degree)
        return self._log_far(degree), mass, share * mass + self.mass_beyond(degree)

    def _log_far(self, degree: int) -> float:
        assert self._power is not None
        log_mass = powers.far_log_mass(self._power, self.dim, degree)
        return log_mass - math.log(multiplicity(self.dim, degree))

    def _log_unlisted(self, degree: int) -> float:
        """Bounds log t_k beyond ``degree`` as if the whole remainder sat in the next level."""
        if not self._remainder:
            return -math.inf
        return math.log(self._remainder) - math.log(multiplicity(self.dim, degree + 1))

    def _ranked(self, log_eigenvalue: float) -> bool:
        """Whether no eigenvalue beyond the reach can come before this one."""
        return self.reach == math.inf or log_eigenvalue >= self._log_unlisted(self._last)

    def _resolved(self, mass: float) -> bool:
        return 2 * self.noise <= _TOLERANCE * math.sqrt(mass)

    def _out_of_reach(self, what: str) -> OutOfReachError:
        degrees = "" if self.reach == math.inf else f"up to degree {self.reach} and "
        return OutOfReachError(
            f"{what} is out of reach for activation {self.activation.name!r} in dimension "
            f"{self.dim}: its spectrum is computed in doubles, {degrees}for tails above "
            f"{(2 * self.noise / _TOLERANCE) ** 2:.0e}"
        )


def _sums_after(values: Array, rest: float) -> Array:
    """For each entry, the sum of the later ones and ``rest``, added from the far end."""
    return np.cumsum(np.append(values[1:], rest)[::-1])[::-1]
