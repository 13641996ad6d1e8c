"""What users may pass as a kernel, and the kinds of them that have a spectrum on the sphere."""

from typing import Any

from rfdual.kernels.base import Kernel, NamedKernel
from rfdual.kernels.callables import CallableKernel
from rfdual.kernels.families import named_kernel
from rfdual.kernels.parameters import FAMILIES
from rfdual.kernels.profiles import Eigenvalues, Profile
from rfdual.sphere.activations import ACTIVATIONS, Activation

Source = Activation | NamedKernel | Profile | Eigenvalues
"""What a ``Spectrum`` is computed from. Each kind has three members for that purpose:

``method`` says what is known beforehand, ``_levels(dim)`` computes the eigenvalues, and
``_closed_form(dim, trace)`` evaluates the kernel, or returns None if only its series can.
"""


def decode(given: Any) -> Kernel | Source:
    """What a name or a function stands for: a ``Kernel``, or a source that still needs a dim."""
    if isinstance(given, Kernel | Source):
        return given
    if isinstance(given, str) and (given in ACTIVATIONS or given in FAMILIES):
        return ACTIVATIONS.get(given) or named_kernel(given)
    if isinstance(given, type):
        raise ValueError(f"the kernel {given.__name__} is a class: pass {given.__name__}(...)")
    if callable(given) and hasattr(given, "get_params"):
        from rfdual.kernels.scikit import from_scikit  # scikit-learn is slow to import

        return from_scikit(given)
    if callable(given):
        return CallableKernel(given)
    raise ValueError(
        f"unknown activation or kernel {given!r}; the built-in activations are "
        f"{', '.join(ACTIVATIONS)}, and the kernels {', '.join(FAMILIES)}. Your own kernel is a "
        "function k(X, Y), a scikit-learn kernel, a Profile, Eigenvalues or an Activation"
    )
