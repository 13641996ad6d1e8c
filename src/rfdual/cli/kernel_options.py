"""The options that choose a kernel, which several commands share."""

import argparse
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from rfdual.kernels.base import Kernel
from rfdual.kernels.callables import CallableKernel
from rfdual.kernels.families import named_kernel
from rfdual.kernels.parameters import ACTIVATION_PARAMETERS, FAMILIES, PARAMETERS, check_names
from rfdual.kernels.profiles import Eigenvalues, Profile
from rfdual.norms import Array
from rfdual.sphere import convert
from rfdual.sphere.activations import ACTIVATIONS, Activation, get_activation, scaled_activation
from rfdual.sphere.spectrum import Spectrum
from rfdual.user_code import load_object

_METAVARS = {"weight_norm": "W", "bias": "B", "depth": "L", "scale": "S[,S2,…]", "nu": "V"}


def add_kernel_arguments(parser: argparse.ArgumentParser, required: bool = True) -> None:
    """Add ``--activation`` and ``--kernel``, which exclude each other, and their parameters."""
    group = parser.add_argument_group("kernel")
    choice = group.add_mutually_exclusive_group(required=required)
    choice.add_argument(
        "--activation",
        metavar="A",
        help="the kernel E[σ(W v·x + B) σ(W v·y + B)], averaged over unit vectors v; σ is one of "
        f"{', '.join(ACTIVATIONS)}, or file.py:name for a function or an Activation",
    )
    choice.add_argument(
        "--kernel",
        metavar="FAMILY",
        help=f"one of {', '.join(FAMILIES)}, or file.py:name for a function of the cosine, a "
        "function k(X, Y), a Profile, Eigenvalues or a scikit-learn kernel",
    )
    for name, (default, _, _, meaning) in PARAMETERS.items():
        group.add_argument(
            flag(name),
            type=_scales if name == "scale" else type(default),
            metavar=_METAVARS[name],
            help=f"{meaning} (default: {default:g})",
        )


def kernel_from(args: argparse.Namespace, dim: int, *, on_sphere: bool) -> Kernel:
    """The kernel that the options name; with ``on_sphere``, restricted to unit vectors."""
    kernel = convert.as_kernel(source_from(args), dim)
    return convert.on_sphere(kernel, dim) if on_sphere else kernel


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _scales(text: str) -> list[float]:
    try:
        return [float(word) for word in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number or a list like 1,0.5") from None


def source_from(args: argparse.Namespace) -> Any:
    """What the options name, as ``as_kernel`` and ``Spectrum`` take it."""
    if args.activation is not None:
        parameters = _parameters(args, ACTIVATION_PARAMETERS, "--activation")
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


def _parameters(args: argparse.Namespace, allowed: Sequence[str], owner: str) -> dict[str, Any]:
    given = {name: value for name in PARAMETERS if (value := getattr(args, name)) is not None}
    check_names(owner, allowed, given, flag)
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
    if isinstance(found, Profile | Eigenvalues | Spectrum) or _takes_points(found):
        raise ValueError(f"{reference} is a kernel, not an activation: write --kernel {reference}")
    return Activation(reference, found)


class _FileKernel(CallableKernel):
    """A user's function k(X, Y), which messages name as the user did."""

    def __init__(self, reference: str, function: Callable[..., Array]) -> None:
        super().__init__(function)
        self._reference = reference

    def __repr__(self) -> str:
        return self._reference

    def _evaluate(self, *rows: Array) -> Any:
        try:
            return self.original(*rows)
        except Exception as error:
            raise ValueError(
                f"kernel {self} must give the matrix of values between the rows of X and of Y, "
                f"but it raised {type(error).__name__}: {error}"
            ) from error


def _own_kernel(reference: str) -> Any:
    found = load_object(reference)
    if isinstance(found, Activation):
        raise ValueError(f"{reference} is an Activation: write --activation {reference}")
    if isinstance(found, Profile | Eigenvalues | Spectrum):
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
