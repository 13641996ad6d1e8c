"""The things that have a spectrum on the sphere, and the method that each one needs."""

from dataclasses import replace
from typing import Any

from rfdual.kernels.families import FAMILIES, NamedKernel, named_kernel
from rfdual.kernels.networks import NetworkKernel
from rfdual.kernels.profiles import Eigenvalues, Profile
from rfdual.kernels.scikit import as_named, as_profile
from rfdual.kernels.stationary import StationaryKernel
from rfdual.sphere import analytic, powers
from rfdual.sphere.activations import ACTIVATIONS, Activation, homogeneous_form, unscaled
from rfdual.sphere.levels import Levels
from rfdual.sphere.matern_masses import matern_levels
from rfdual.sphere.network_masses import network_levels
from rfdual.sphere.profile_masses import listed_levels, profile_levels
from rfdual.sphere.quadrature import measured_levels

Source = Activation | NamedKernel | Profile | Eigenvalues


def get_source(source: Any) -> Source:
    """The source that a name or a scikit-learn kernel stands for; any other passes through."""
    if isinstance(source, str):
        if source not in ACTIVATIONS and source not in FAMILIES:
            raise ValueError(
                f"unknown activation or kernel {source!r}; the built-in activations are "
                f"{', '.join(ACTIVATIONS)}, and the kernels {', '.join(FAMILIES)}"
            )
        return ACTIVATIONS.get(source) or named_kernel(source)
    found = source if isinstance(source, Source) else as_named(source) or as_profile(source)
    if found is None:
        raise ValueError(
            f"{source!r} has no known spectrum on the sphere. Supported are: the name of a "
            "built-in activation or kernel, named_kernel(...), Profile(name, function) for a "
            "function of the cosine, Eigenvalues(name, values), Activation(name, function), and "
            "scikit-learn's kernels with one length scale and no WhiteKernel. Any other kernel "
            "can be bounded over a pool of points"
        )
    if isinstance(found, StationaryKernel) and isinstance(found.scale, tuple):
        if len(set(found.scale)) > 1:
            raise ValueError(
                f"{found.name} has no spectrum on the sphere, which needs one scale for all "
                "coordinates. It can be bounded over a box or a pool of points"
            )
        return replace(found, scale=found.scale[0])
    return found


def compute_levels(source: Source, dim: int) -> Levels:
    """The first degrees of the source's spectrum, by the most accurate method that applies."""
    if isinstance(source, NetworkKernel):
        return network_levels(source, dim)
    if isinstance(source, StationaryKernel):
        return matern_levels(source, dim)
    if isinstance(source, Profile):
        return profile_levels(source, dim)
    if isinstance(source, Eigenvalues):
        return listed_levels(source, dim)
    power, factor = homogeneous_form(source)
    if power is not None:
        last = powers.ASYMPTOTIC_DEGREE
        amplitudes = factor * powers.power_amplitudes(power, dim, last)
        return Levels(amplitudes, factor**2 * powers.far_mass_beyond(power, dim, last))
    name, weight_norm = unscaled(source)
    if name is not None and weight_norm <= analytic.MOST_WEIGHT_NORM:
        return Levels(analytic.analytic_amplitudes(name, dim, weight_norm))
    return measured_levels(source, dim)
