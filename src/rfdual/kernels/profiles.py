"""A user's own kernel on the sphere, as a function of the cosine or by its eigenvalues."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rfdual.expansions.cosine_function import CosineFunction
from rfdual.expansions.harmonics import Levels, Method
from rfdual.expansions.profile_masses import listed_levels, profile_levels
from rfdual.kernels.closed_forms import Form, Measured
from rfdual.kernels.parameters import MAX_DEGREE


@dataclass(frozen=True)
class Profile(CosineFunction):
    """Your own kernel on the sphere, k(x, y) = function(x·y).

    The function is the kernel itself. An ``Activation`` with the same function σ stands for
    another kernel, E_v[σ(v·x) σ(v·y)], whose eigenvalues are the squares of the profile's.

    Parameters
    ----------
    name : str
        What messages and tables call the kernel.
    function : callable
        Takes an array of cosines in [-1, 1]. ``Spectrum`` refuses it if it is not positive
        definite in the dimension asked for.
    kinks : tuple of float
        The cosines inside (-1, 1) where the function or one of its derivatives jumps.

    Examples
    --------
    >>> from rfdual import Activation, Profile, Spectrum
    >>> Spectrum(Profile("linear", lambda t: t), dim=4).eigenvalues(1).round(6)
    array([0.  , 0.25])
    >>> Spectrum(Activation("linear", lambda t: t), dim=4).eigenvalues(1).round(6)
    array([0.    , 0.0625])
    """

    method = Method()

    def _levels(self, dim: int) -> Levels:
        return profile_levels(self, dim)

    def _closed_form(self, dim: int, trace: float) -> Form:
        return Measured(self, dim, trace)


@dataclass(frozen=True)
class Eigenvalues:
    """Your own kernel on the sphere, from its eigenvalues t_0, t_1, … by degree.

    Parameters
    ----------
    name : str
        What messages and tables call the kernel.
    values : sequence of float
        One for each degree of spherical harmonics, from 0 to at most 4096, not repeated by
        multiplicity. Later degrees have the eigenvalue 0, so the kernel is a polynomial in x·y.

    Examples
    --------
    >>> from rfdual import Eigenvalues, Spectrum
    >>> spectrum = Spectrum(Eigenvalues("three levels", [1.0, 0.25, 0.0625]), dim=3)
    >>> round(spectrum.trace, 10), round(spectrum.tail(4), 10), spectrum.tail(9)
    (2.0625, 0.3125, 0.0)
    """

    name: str
    values: Sequence[float]

    method = Method(finite_rank=True)

    def __post_init__(self) -> None:
        try:
            values = np.asarray(self.values, dtype=float)
        except (TypeError, ValueError):
            values = np.empty(0)
        if values.ndim != 1 or not 0 < len(values) <= MAX_DEGREE + 1:
            raise ValueError(
                f"eigenvalues {self.name!r} must be a list of numbers, one for each degree from 0 "
                f"to at most {MAX_DEGREE}"
            )
        bad = np.flatnonzero(~(np.isfinite(values) & (values >= 0)))
        if len(bad):
            raise ValueError(
                f"eigenvalues {self.name!r} must be finite and at least 0 for the kernel to be "
                f"positive definite, but that of degree {bad[0]} is {values[bad[0]]:g}"
            )
        if not values.any():
            raise ValueError(f"eigenvalues {self.name!r} are all 0")
        object.__setattr__(self, "values", tuple(values.tolist()))

    def _levels(self, dim: int) -> Levels:
        return listed_levels(self.name, self.values, dim)

    def _closed_form(self, dim: int, trace: float) -> None:
        return None
