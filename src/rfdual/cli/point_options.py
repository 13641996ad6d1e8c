"""What certify and design share: point files read as their kernel needs them, and the notes."""

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from rfdual.cli.kernel_options import kernel_from
from rfdual.complexity.pointwise.gram import Kernel
from rfdual.readers.points import PointFile
from rfdual.sphere.homogeneous import HomogeneousKernel
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.spectrum import MAX_DIM

Files = Mapping[str, PointFile]
"""By the name of the argument that holds each file's path."""


def kernel_and_files(
    args: argparse.Namespace, read: Callable[[bool], Files], *, on_sphere: bool
) -> tuple[Kernel, Files]:
    """The kernel, and the files of ``read(on_sphere)``; on the sphere if the kernel lives there."""
    files = read(on_sphere)
    argument, first = next(iter(files.items()))
    dim = first.points.shape[1]
    if on_sphere and dim > MAX_DIM:
        raise ValueError(
            f"{getattr(args, argument)}: the points have {dim} coordinates, and the limit is "
            f"{MAX_DIM}; is there one point a row?"
        )
    kernel = kernel_from(args, dim, on_sphere=on_sphere)
    # Unit vectors get the remedies for singular matrices that only the sphere has.
    unit = isinstance(kernel, HomogeneousKernel) and all(file.on_sphere for file in files.values())
    if not on_sphere and (unit or isinstance(kernel, SphereKernel)):
        return kernel_and_files(args, read, on_sphere=True)
    return kernel, files


def kernel_name(args: argparse.Namespace, kernel: Kernel) -> str:
    """The kernel's own name, with its parameters, or else what the user wrote."""
    return str(getattr(kernel, "name", args.kernel))


def file_notes(args: argparse.Namespace, files: Files) -> list[str]:
    """What the reader left out of each file."""
    return [
        f"{Path(getattr(args, argument)).name}: {note}"
        for argument, file in files.items()
        for note in file.notes
    ]


def print_notes(args: argparse.Namespace, notes: Iterable[str]) -> None:
    for note in notes:
        print(f"rfdual {args.command}: note: {note}", file=sys.stderr)
