"""The spectrum of a dot-product kernel under the uniform measure on the sphere."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from rfdual.expansions import powers
from rfdual.expansions.harmonics import (
    Levels,
    Method,
    multiplicities,
    multiplicity,
    multiplicity_ratios,
    whole_number,
)
from rfdual.kernels.base import Kernel
from rfdual.limits import require_memory
from rfdual.norms import Array
from rfdual.old_pickles import spectrum_state
from rfdual.sphere.activations import Activation
from rfdual.sphere.sources import Source, decode

MAX_DIM = 10_000
_TOLERANCE = 1e-6  # relative accuracy below which a measured tail is refused


class OutOfReachError(ValueError):
    """The spectrum is not known that far."""


class Spectrum:
    """The eigenvalues of a kernel on the unit sphere, under the uniform probability measure.

    The N_k spherical harmonics of degree k share one eigenvalue t_k. They are called a level, and
    N_k t_k is its mass. Methods that take a degree list each t_k once. Methods that take a rank m
    sort the eigenvalues by size, and count each t_k N_k times.

    Parameters
    ----------
    activation : kernel
        Anything that ``as_kernel`` takes, except a plain function k(X, Y) or a kernel that is no
        function of x·y. An activation σ, such as "relu", stands for the kernel E_v[σ(v·x) σ(v·y)].
    dim : int
        The number of coordinates d, from 2 to 10,000.

    Attributes
    ----------
    source : Activation, NamedKernel, Profile or Eigenvalues
        What the eigenvalues were computed from.
    name : str
        The name of the source.
    dim : int
        As given.
    trace : float
        κ = k(x, x), the sum of all eigenvalues.
    reach : int or inf
        The last degree that is known. Asking for a later one raises a ValueError.
    exact : bool
        Whether every value above about 1e-300 has a relative error of at most 1e-8. It is false
        after numerical integration in double precision; a tail is then right to 1e-6 or refused.
    noise : float
        For an activation that is not ``exact``, the Euclidean norm of the error in
        ``amplitudes``. Otherwise 0.

    Examples
    --------
    >>> from rfdual import Spectrum
    >>> Spectrum("relu", dim=3).eigenvalues(2).round(6)
    array([0.0625  , 0.027778, 0.003906])
    >>> round(Spectrum("ntk", dim=3).tail(10), 6)
    0.052083
    """

    def __init__(self, activation: Any, dim: int) -> None:
        source, dim = _source_of(activation), whole_number(dim, "dim", least=2)
        if dim > MAX_DIM:
            raise ValueError(f"dim must be at most {MAX_DIM}, got {dim}")
        self._fill(source, dim, source._levels(dim))

    def _fill(self, source: Source, dim: int, levels: Levels) -> None:
        self.source, self.name, self.dim = source, source.name, dim
        self._amplitudes, self._remainder, self.noise, self._mass_errors = levels
        self.exact = not self.noise and not len(self._mass_errors)
        self._power, self._factor = self.method.power, self.method.factor
        self._last = len(self._amplitudes) - 1
        self.reach = self._last if self._remainder and self._power is None else math.inf
        self._beyond = _sums_after(self._amplitudes**2, self._remainder)
        if self._power is not None:
            self.trace = self._factor**2 * powers.power_trace(self._power, dim)
        elif self.method.named:
            self.trace = 1.0
        else:
            self.trace = math.fsum([*self._amplitudes**2, self._remainder])

    def __getstate__(self) -> dict[str, Any]:
        levels = (self._amplitudes, self._remainder, self.noise, self._mass_errors)
        return {"source": self.source, "dim": self.dim, "levels": levels}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = spectrum_state(state)
        self._fill(state["source"], state["dim"], Levels(*state["levels"]))

    def __repr__(self) -> str:
        return f"Spectrum({self.name!r}, dim={self.dim})"

    @property
    def method(self) -> Method:
        """What is known about the spectrum before any eigenvalue is computed."""
        return self.source.method

    @property
    def activation(self) -> Activation:
        """The source, if it is an activation."""
        if not isinstance(self.source, Activation):
            raise AttributeError(f"{self.name} is a kernel, and has no activation; see `source`")
        return self.source

    def to_arrays(self) -> dict[str, np.ndarray]:
        """The computed spectrum as a dictionary of arrays, ready for ``numpy.savez``."""
        return {
            "dim": np.array(self.dim),
            "amplitudes": self._amplitudes.copy(),
            "remainder": np.array(self._remainder),
            "noise": np.array(self.noise),
        } | ({"doubts": self._mass_errors.copy()} if len(self._mass_errors) else {})

    @classmethod
    def from_arrays(cls, activation: Any, arrays: Mapping[str, ArrayLike]) -> Self:
        """Rebuild the spectrum of ``activation`` from its ``to_arrays``, without computing it."""
        dim, remainder, noise = (
            np.asarray(arrays[k]).item() for k in ("dim", "remainder", "noise")
        )
        amplitudes = np.array(arrays["amplitudes"], dtype=float)
        mass_errors = np.array(arrays.get("doubts", ()), dtype=float)
        spectrum = cls.__new__(cls)
        levels = Levels(amplitudes, remainder, noise, mass_errors)
        spectrum._fill(_source_of(activation), int(dim), levels)
        return spectrum

    # By degree

    def amplitudes(self, max_degree: int) -> Array:
        """±√(N_k t_k) for k = 0 … max_degree: an activation's orthonormal coefficients."""
        max_degree = whole_number(max_degree, "max_degree")
        if max_degree > self.reach:
            raise self._out_of_reach(f"degree {max_degree}")
        require_memory(48 * min(max_degree, 10**30), f"listing {max_degree:,} degrees")
        if self._power is not None and max_degree > self._last:
            return self._factor * powers.power_amplitudes(self._power, self.dim, max_degree)
        return np.pad(self._amplitudes[: max_degree + 1], (0, max(max_degree - self._last, 0)))

    def coefficients(self, max_degree: int) -> Array:
        """±√t_k for k = 0 … max_degree; for an activation, η_k = E[σ P_k] with its sign."""
        amplitudes = self.amplitudes(max_degree)
        return amplitudes * np.cumprod(multiplicity_ratios(self.dim, len(amplitudes) - 1) ** -0.5)

    def eigenvalues(self, max_degree: int) -> Array:
        """t_k for k = 0 … max_degree."""
        return self.coefficients(max_degree) ** 2

    def masses(self, max_degree: int) -> Array:
        """N_k t_k for k = 0 … max_degree. They stay accurate where t_k itself underflows."""
        return self.amplitudes(max_degree) ** 2

    def mass_beyond(self, degree: int) -> float:
        """The sum of N_k t_k over k > degree. Unless ``exact``, it is an upper bound on that."""
        degree = whole_number(degree, "degree")
        if self._power is not None and degree > self._last:
            return self._factor**2 * powers.far_mass_beyond(self._power, self.dim, degree)
        mass = float(self._beyond[min(degree, self._last)])
        return mass + self.noise * (2 * math.sqrt(mass) + self.noise)

    def largest_beyond(self, degree: int) -> float:
        """An upper bound on t_k for every k > degree."""
        degree = whole_number(degree, "degree")
        if self._power is None:
            unlisted = self._log_unlisted(max(degree, self._last))
        elif degree < self._last - 1:  # these eigenvalues decrease
            unlisted = -math.inf
        else:
            unlisted = self._log_far(powers.next_level(self._power, max(degree, self._last)))
        listed = self._log_eigenvalues[min(degree, self._last) + 1 :].max(initial=-math.inf)
        root = math.exp(max(listed, unlisted) / 2) + self.eigenvalue_error(degree + 1)
        return root**2 * (1 + 1e-10)

    def eigenvalue_error(self, degree: int = 0) -> float:
        """A bound on the error of the listed √t_k for every k >= degree; 0 if ``exact``."""
        if self.exact:
            return 0.0
        listed = math.sqrt(self._eigenvalue_errors[degree:].max(initial=0.0))
        return listed + self.noise * math.exp(-math.log(multiplicity(self.dim, degree)) / 2)

    def mass_surely_beyond(self, degree: int) -> float:
        """A lower bound on Σ N_k t_k over k > degree."""
        mass = self.mass_beyond(degree) - self._mass_errors[: degree + 1].sum()
        return max(math.sqrt(max(mass, 0.0)) - self.noise, 0.0) ** 2

    def degree_for(self, mass: float, limit: int = 2**20) -> int:
        """The least degree whose ``mass_beyond`` is at most ``mass``, up to limit and reach."""
        if self._power is None:
            limit = min(limit, self._last)
        return bisect_left(range(limit), True, key=lambda k: self.mass_beyond(k) <= mass)

    # By rank, with multiplicity

    @property
    def largest_eigenvalue(self) -> float:
        """The top eigenvalue, or a bound on it if an unknown one could be larger."""
        return math.exp(max(self._log_eigenvalues.max(), self._log_unlisted(self._last)))

    def eigenvalue(self, m: int) -> float:
        """The m-th largest eigenvalue, counted from 1."""
        log_eigenvalue, mass, _ = self._locate(whole_number(m, "m", least=1))
        not_above = self._log_eigenvalues[: len(self._mass_errors)] <= log_eigenvalue
        error = self._eigenvalue_errors[not_above].max(initial=0.0)
        accurate = error <= _TOLERANCE * math.exp(log_eigenvalue)
        if not (accurate and self._resolved(mass) and self._ranked(log_eigenvalue)):
            raise self._out_of_reach(f"eigenvalue number {m}")
        return math.exp(log_eigenvalue)

    def tail(self, m: int) -> float:
        """The sum of the eigenvalues after the m largest; m may be an integer of any size."""
        if whole_number(m, "m") == 0:
            return self.trace
        log_eigenvalue, _, tail = self._locate(int(m))
        ranked = self._ranked(log_eigenvalue) or self._remainder <= _TOLERANCE * tail
        error = float(np.minimum(self._mass_errors, min(m, 1e300) * self._eigenvalue_errors).sum())
        if not ranked or not self._resolved(tail) or error > _TOLERANCE * tail:
            raise self._out_of_reach(f"the tail after {m} eigenvalues")
        return tail - error

    def floor(self, m: int) -> float:
        """Λ(m) = √tail(m). No method has a smaller worst-case uniform error from m samples."""
        return math.sqrt(self.tail(m))

    def level_ends(self) -> list[int]:
        """The ranks m at which a level ends. Between two of them, ``tail`` is linear in m.

        They cover the degrees up to 4096 for the powers of ReLU, and all known ones otherwise.
        """
        return self._ranking[1][1:]

    @cached_property
    def _log_multiplicities(self) -> Array:
        return np.cumsum(np.log(multiplicity_ratios(self.dim, self._last)))

    @cached_property
    def _log_eigenvalues(self) -> Array:
        with np.errstate(divide="ignore"):
            return 2 * np.log(np.abs(self._amplitudes)) - self._log_multiplicities

    @cached_property
    def _eigenvalue_errors(self) -> Array:
        return self._mass_errors * np.exp(-self._log_multiplicities[: len(self._mass_errors)])

    @cached_property
    def _ranking(self) -> tuple[np.ndarray, list[int], Array]:
        """Degrees by falling eigenvalue, the exact count up to each, and the mass after each."""
        order = np.argsort(-self._log_eigenvalues, kind="stable")
        order = order[self._amplitudes[order] != 0]
        counts = multiplicities(self.dim, self._last)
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
        mass = self._factor**2 * math.exp(powers.far_log_mass(self._power, self.dim, degree))
        share = left / multiplicity(self.dim, degree)
        return self._log_far(degree), mass, share * mass + self.mass_beyond(degree)

    def _log_far(self, degree: int) -> float:
        assert self._power is not None
        log_mass = powers.far_log_mass(self._power, self.dim, degree) + 2 * math.log(self._factor)
        return log_mass - math.log(multiplicity(self.dim, degree))

    def _log_unlisted(self, degree: int) -> float:
        """Bounds log t_k beyond ``degree`` as if the whole remainder sat in the next level."""
        if not self._remainder:
            return -math.inf
        bound = math.log(self._remainder) - math.log(multiplicity(self.dim, degree + 1))
        if self.method.named:  # positive definite in d + 2, so t_(k+2) <= t_k
            return min(bound, float(self._log_eigenvalues[-2:].max()))
        return bound

    def _ranked(self, log_eigenvalue: float) -> bool:
        """Whether no eigenvalue beyond the reach can come before this one."""
        return self.reach == math.inf or log_eigenvalue >= self._log_unlisted(self._last)

    def _resolved(self, mass: float) -> bool:
        return 2 * self.noise <= _TOLERANCE * math.sqrt(mass)

    def _out_of_reach(self, what: str) -> OutOfReachError:
        limits = [] if self.reach == math.inf else [f"up to degree {self.reach}"]
        if self.noise:
            limits.append(f"for tails above {(2 * self.noise / _TOLERANCE) ** 2:.0e}")
        elif not self.exact:
            limits.append(f"where its relative rounding error is at most {_TOLERANCE:g}")
        return OutOfReachError(
            f"{what} is out of reach for {self.name!r} in dimension {self.dim}: its spectrum is "
            f"known only {' and '.join(limits)}"
        )


def _source_of(given: Any) -> Source:
    found = given.source if isinstance(given, Spectrum) else decode(given)
    return found.spectrum_source() if isinstance(found, Kernel) else found


def _sums_after(values: Array, rest: float) -> Array:
    """For each entry, the sum of the later ones and ``rest``, added from the far end."""
    return np.cumsum(np.append(values[1:], rest)[::-1])[::-1]
