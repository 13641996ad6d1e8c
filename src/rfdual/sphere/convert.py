"""Turns whatever a user passes as a kernel into a ``Kernel`` or a ``Spectrum``."""

from typing import Any

from rfdual.kernels.base import Kernel
from rfdual.sphere.kernels import HomogeneousKernel, SphereKernel
from rfdual.sphere.sources import decode
from rfdual.sphere.spectrum import Spectrum


def as_kernel(kernel: Any, dim: int, kernel_error: float | None = None) -> Kernel:
    """Convert a kernel's name, a function or a scikit-learn kernel to a ``Kernel``.

    Every function that takes a kernel does this for you.

    Parameters
    ----------
    kernel : str, Activation, Profile, Eigenvalues, Spectrum, Kernel or callable
        The name of a built-in activation or kernel, one of rfdual's objects, a scikit-learn
        kernel, or a function ``kernel(X, Y)`` that returns the matrix of values.
    dim : int
        The number of coordinates of a point.
    kernel_error : float, optional
        A bound on the error of k(x, y) relative to √(k(x, x) k(y, y)). By default the kernel's
        own bound is used. If it has none, one is estimated from its parameters and its values.

    Returns
    -------
    Kernel
        It takes unit vectors only if it was given by a ``Spectrum``, a ``SphereKernel``, a
        ``Profile``, ``Eigenvalues``, or an activation other than an unbiased power of ReLU.

    Examples
    --------
    >>> from sklearn.gaussian_process.kernels import RBF
    >>> from rfdual import as_kernel
    >>> as_kernel(RBF(1.0), dim=2) == as_kernel("gaussian", dim=2)
    True
    """
    found = SphereKernel(kernel) if isinstance(kernel, Spectrum) else decode(kernel)
    if not isinstance(found, Kernel):
        if dim == 1:
            raise ValueError(f"the kernel {found.name} needs points with at least 2 coordinates")
        spectrum = Spectrum(found, dim)
        found = (SphereKernel if spectrum.method.power is None else HomogeneousKernel)(spectrum)
    return found.with_error(kernel_error)


def on_sphere(kernel: Kernel, dim: int) -> SphereKernel:
    """A kernel restricted to the unit sphere, with its spectrum; ValueError if it has none."""
    if isinstance(kernel, SphereKernel) and kernel.sphere_only:
        return kernel
    spectrum = kernel.spectrum if isinstance(kernel, SphereKernel) else Spectrum(kernel, dim)
    return SphereKernel(spectrum).with_error(kernel.stated_error)


def as_spectrum(kernel: Any, dim: int | None) -> Spectrum:
    """The spectrum of anything that ``Spectrum`` takes; ``dim`` is optional if it holds one."""
    if isinstance(kernel, Kernel) and kernel.stated_error:
        raise ValueError(
            f"{kernel.name} has a stated kernel_error, which this result cannot allow for. Pass "
            "Spectrum(kernel, dim) to take the computed kernel as exact"
        )
    held = kernel.spectrum if isinstance(kernel, SphereKernel) else kernel
    if isinstance(held, Spectrum):
        if dim is not None and dim != held.dim:
            raise ValueError(f"dim is {dim!r}, but {kernel!r} is in dimension {held.dim}")
        return held
    if dim is None:
        raise ValueError(f"pass dim=, the number of coordinates, or a Spectrum; got {kernel!r}")
    return Spectrum(kernel, dim)
