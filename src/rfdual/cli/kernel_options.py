"""The options that choose a kernel, which several commands share."""

import argparse
import inspect
from collections.abc import Callable
from typing import Any

from rfdual.kernels.families import FAMILIES, named_kernel
from rfdual.kernels.profiles import Eigenvalues, Profile
from rfdual.norms import Array
from rfdual.sphere import kernels as sphere_kernels
from rfdual.sphere.activations import (
    ACTIVATIONS,
    Activation,
    get_activation,
    homogeneous_form,
    scaled_activation,
)
from rfdual.sphere.homogeneous import HomogeneousKernel
from rfdual.sphere.sources import Source, get_source
from rfdual.user_code import load_object

_OF_ACTIVATIONS = ("weight_norm", "bias")
_OF_FAMILIES = ("depth", "scale", "nu")


def add_kernel_arguments(parser: argparse.ArgumentParser) -> None:
    """Add ``--activation`` and ``--kernel``, one of which is required, and their parameters."""
    group = parser.add_argument_group("kernel")
    choice = group.add_mutually_exclusive_group(required=True)
    choice.add_argument(
        "--activation",
        metavar="A",
        help="the kernel E[σ(W v·x + B) σ(W v·y + B)] over unit vectors v; σ is one of "
        f"{', '.join(ACTIVATIONS)}, or file.py:name for a function or an Activation",
    )
    choice.add_argument(
        "--kernel",
        metavar="FAMILY",
        help=f"one of {', '.join(FAMILIES)}, or file.py:name for a function of the cosine, a "
        "function k(X, Y), a Profile, Eigenvalues or a scikit-learn kernel",
    )
    group.add_argument("--weight-norm", type=float, metavar="W", help="of σ (default: 1)")
    group.add_argument("--bias", type=float, metavar="B", help="of σ (default: 0)")
    group.add_argument(
        "--depth", type=int, metavar="L", help="hidden layers of ntk and nngp (default: 1)"
    )
    group.add_argument(
        "--scale",
        type=_scales,
        metavar="S",
        help="length scale of laplace, gaussian and matern, or S1,S2,… by coordinate (default: 1)",
    )
    group.add_argument("--nu", type=float, metavar="V", help="smoothness of matern (default: 1.5)")


def source_from(args: argparse.Namespace) -> Source:
    """What the options name, for ``Spectrum``."""
    return get_source(_chosen(args))


def kernel_from(args: argparse.Namespace, dim: int, *, on_sphere: bool) -> Callable[..., Array]:
    """The kernel that the options name, for points with ``dim`` coordinates.

    With ``on_sphere`` it is a ``SphereKernel``. Without, it takes points anywhere if it can, and
    is a ``SphereKernel`` only if it is defined on the sphere alone.
    """
    chosen = _chosen(args)
    if not on_sphere and not isinstance(chosen, Activation | Profile | Eigenvalues):
        return chosen
    kernel = sphere_kernels.on_sphere(chosen, dim)
    power = homogeneous_form(chosen)[0] if isinstance(chosen, Activation) else None
    return kernel if on_sphere or power is None else HomogeneousKernel(kernel, power)


def _scales(text: str) -> list[float]:
    try:
        return [float(word) for word in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number or a list like 1,0.5") from None


def _chosen(args: argparse.Namespace) -> Any:
    if args.activation is not None:
        parameters = _parameters(args, _OF_ACTIVATIONS, "--activation")
        return scaled_activation(_activation(args.activation), **parameters)
    if args.kernel in ACTIVATIONS:
        raise ValueError(f"{args.kernel} is an activation: write --activation {args.kernel}")
    if ":" in args.kernel:
        _parameters(args, (), "a kernel from a file")
        return _own_kernel(args.kernel)
    if args.kernel not in FAMILIES:
        raise ValueError(
            f"--kernel must be one of {', '.join(FAMILIES)} or file.py:name, got {args.kernel!r}"
        )
    parameters = _parameters(args, FAMILIES[args.kernel], f"--kernel {args.kernel}")
    return named_kernel(args.kernel, **parameters)


def _parameters(args: argparse.Namespace, allowed: tuple[str, ...], owner: str) -> dict[str, Any]:
    options = {key: getattr(args, key) for key in (*_OF_ACTIVATIONS, *_OF_FAMILIES)}
    given = {key: value for key, value in options.items() if value is not None}
    flags = {key: "--" + key.replace("_", "-") for key in options}
    for key in given:
        if key not in allowed:
            takes = " and ".join(flags[other] for other in allowed) or "no parameters"
            raise ValueError(f"{flags[key]} does not apply to {owner}, which takes {takes}")
    return given


def _activation(reference: str) -> Activation:
    if reference in FAMILIES:
        raise ValueError(f"{reference} is a kernel: write --kernel {reference}")
    if reference.endswith(".py"):
        raise ValueError(f"name the function too: write --activation {reference}:name")
    if ":" not in reference:
        return get_activation(reference)
    found = load_object(reference)
    if isinstance(found, Activation):
        return found
    if isinstance(found, Profile | Eigenvalues) or _takes_points(found):
        raise ValueError(f"{reference} is a kernel, not an activation: write --kernel {reference}")
    return Activation(reference, found)


class _FileKernel:
    """A user's function k(X, Y), which messages name as the user did."""

    def __init__(self, reference: str, function: Callable[..., Array]) -> None:
        vars(self).update(vars(function))  # such as diag or relative_error
        self._reference, self._function = reference, function

    def __repr__(self) -> str:
        return self._reference

    def __call__(self, *rows: Array) -> Array:
        try:
            return self._function(*rows)
        except Exception as error:
            raise ValueError(
                f"kernel {self} must give the matrix of values between the rows of X and of Y, "
                f"but it raised {type(error).__name__}: {error}"
            ) from error


def _own_kernel(reference: str) -> Any:
    found = load_object(reference)
    if isinstance(found, Activation):
        raise ValueError(f"{reference} is an Activation: write --activation {reference}")
    if isinstance(found, Profile | Eigenvalues):
        return found
    if _takes_points(found):
        return _FileKernel(reference, found) if inspect.isfunction(found) else found
    if not callable(found):
        raise ValueError(
            f"{reference} is a {type(found).__name__}, not a kernel; eigenvalues by degree are "
            "written rfdual.Eigenvalues(name, values)"
        )
    return Profile(reference, found)


def _takes_points(function: Any) -> bool:
    """Whether it is k(X, Y) or k(X, Y=None), and so no function of the cosine."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # not callable, or compiled without a signature
        return False
    if len(parameters) < 2 or parameters[1].name == "out":  # NumPy's functions have out=None
        return False
    second = parameters[1]
    positional = second.kind in (second.POSITIONAL_ONLY, second.POSITIONAL_OR_KEYWORD)
    return positional and (second.default is None or second.default is second.empty)
