"""The I-complexity of an RKHS ball: at listed points, in L2 and uniformly, on every domain.

These are the public doors. They check their inputs, refuse oversize work and pick the method.
"""

import numpy as np
from numpy.typing import ArrayLike

from rfdual.bracket import Bracket
from rfdual.complexity.box.search import box_uniform
from rfdual.complexity.box.smoothness import interpolation_error
from rfdual.complexity.domains import Box, Pool
from rfdual.complexity.pointwise.gram import (
    Kernel,
    Progress,
    as_points,
    as_tolerance,
    require_kernel,
    silent,
)
from rfdual.complexity.pointwise.posterior import PointwiseBounds, Posterior
from rfdual.complexity.pointwise.refined import Refinement
from rfdual.complexity.pool.l2 import pool_l2
from rfdual.complexity.pool.uniform import pool_uniform
from rfdual.complexity.results import UniformComplexity
from rfdual.complexity.sphere import l2 as sphere_l2
from rfdual.complexity.sphere import uniform as sphere_uniform
from rfdual.complexity.sphere.at_points import SphereDesign
from rfdual.complexity.sphere.series import unit_points
from rfdual.limits import bracket_bytes, require_memory
from rfdual.norms import Array
from rfdual.sphere.kernels import SphereKernel, on_sphere, unit_rows

MAX_L2_POOL = 10_000


def pointwise_complexity(
    kernel: Kernel,
    points: ArrayLike,
    queries: ArrayLike,
    eps: float = 0.0,
    *,
    kernel_error: float | None = None,
    progress: Progress | None = None,
) -> PointwiseBounds:
    """Brackets of the largest |f(x)| at each query, over RKHS norm <= 1 and misfit <= eps.

    At eps = 0 this is the power function, or the posterior standard deviation.

    Parameters
    ----------
    kernel : callable
        ``kernel(X, Y)`` returns the matrix of values; scikit-learn's kernels do. A
        ``WhiteKernel`` term is refused: noise belongs in ``eps``.
    points : array_like of shape (n, dim)
        The observed inputs. Repeats are allowed.
    queries : array_like of shape (size, dim)
        The inputs x. They are handled in blocks, so there can be millions.
    eps : float
        The bound on the root mean square of f over the points.
    kernel_error : float, optional
        A bound on the error of k(x, y) relative to sqrt(k(x, x) k(y, y)). The default is what
        the kernel states, or else what its parameters and its values near the points show.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    lower, upper : ndarray of shape (size,)
        A lower end of 0 says that the arithmetic could prove no more, not that the value is 0.
        The pair has an attribute ``notes``, which names any remedy that was skipped.

    Examples
    --------
    Brownian motion that is seen at time 1 keeps a deviation of 1/2 at time 1/2.

    >>> lower, upper = pointwise_complexity(lambda X, Y: np.minimum(X, Y.T), [[1.0]], [[0.5]])
    >>> print(lower.round(6), upper.round(6))
    [0.5] [0.5]
    """
    eps, points = as_tolerance(eps), _observed(kernel, points)
    queries = _inputs(kernel, queries, "queries", points.shape[1])
    posterior, ends = _pointwise(kernel, points, queries, eps, kernel_error, progress or silent)
    return ends if kernel_error else Refinement(posterior, eps).sharpened(queries, ends)


def uniform_complexity(
    kernel: Kernel,
    points: ArrayLike,
    eps: float = 0.0,
    rng: np.random.Generator | int = 0,
    progress: Progress | None = None,
    *,
    over: Pool | Box | None = None,
) -> UniformComplexity:
    """A bracket of the largest |f(x)| over a domain, RKHS norm <= 1 and misfit <= eps.

    Parameters
    ----------
    kernel : callable
        For the whole sphere, a ``SphereKernel`` or anything that ``Spectrum`` takes. For a box,
        a stationary kernel. For a pool, any kernel, as in ``pointwise_complexity``.
    points : array_like of shape (n, dim)
        The observed inputs, inside the domain or not. Repeats are allowed.
    eps : float
        The bound on the root mean square of f over the points.
    rng : int or numpy.random.Generator
        Seeds the search for the worst point. The upper end does not depend on it.
    progress : callable, optional
        Called with a stage's name and the fraction done.
    over : Pool or Box, optional
        Where x ranges; the whole sphere by default.

    Returns
    -------
    UniformComplexity
        With ``bracket``, ``worst_point``, ``attained``, ``l2``, ``floor`` and ``notes``.

    Examples
    --------
    >>> from sklearn.gaussian_process.kernels import Matern
    >>> found = uniform_complexity(Matern(0.5), [[0.0], [1.0]], over=Box(0, 1))
    >>> print(found.worst_point, round(found.bracket.lower, 2), round(found.bracket.upper, 1))
    [0.5] 0.77 0.8
    """
    eps, progress = as_tolerance(eps), progress or silent
    if over is None:
        return sphere_uniform.uniform_complexity(*_on_sphere(kernel, points), eps, rng, progress)
    points = _observed(kernel, points)
    _check_domain(over, points)
    if isinstance(over, Pool):
        queries = _inputs(kernel, over.points, "the pool")
        posterior, ends = _pointwise(kernel, points, queries, eps, None, progress)
        return pool_uniform(posterior, _moved(over, queries), ends, eps, progress)
    interpolation_error(kernel, over.high - over.low)  # refuses other kernels before any work
    posterior = Posterior(kernel, points, queries=np.stack([over.low, over.high]))
    return box_uniform(posterior, over, eps, np.random.default_rng(rng), progress)


def l2_complexity(
    kernel: Kernel,
    points: ArrayLike,
    eps: float = 0.0,
    *,
    over: Pool | None = None,
    tolerance: float = 2e-4,
    progress: Progress | None = None,
) -> Bracket:
    """A bracket of the largest L2 norm over a domain, RKHS norm <= 1 and misfit <= eps.

    Parameters
    ----------
    kernel : callable
        For the whole sphere, a ``SphereKernel`` or anything that ``Spectrum`` takes. For a pool,
        any kernel, as in ``pointwise_complexity``.
    points : array_like of shape (n, dim)
        The observed inputs. Repeats are allowed.
    eps : float
        The bound on the root mean square of f over the points.
    over : Pool, optional
        The measure of the L2 norm, on up to 10,000 points; uniform on the sphere by default.
    tolerance : float
        The relative width aimed at. Rounding or a slow series can leave it wider.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Examples
    --------
    >>> pool = Pool([[0.5], [1.0]], weights=[1, 3])
    >>> round(l2_complexity(lambda X, Y: np.minimum(X, Y.T), [[1.0]], over=pool).upper, 6)
    0.25
    """
    eps, progress = as_tolerance(eps), progress or silent
    if not 1e-5 <= tolerance < 1:
        raise ValueError(f"tolerance must lie in [1e-5, 1), got {tolerance}")
    if over is None:
        design = _on_sphere(kernel, points)
        return sphere_l2.l2_complexity(*design, eps, tolerance=tolerance, progress=progress)
    points = _observed(kernel, points)
    if isinstance(over, Box):
        raise ValueError(
            "the L2 complexity is available on the sphere and on a Pool, not on a Box; "
            "pass a grid or a sample of the box as over=Pool(...)"
        )
    _check_domain(over, points)
    needed = bracket_bytes(*points.shape) + 8 * len(over) * (4 * len(over) + 3 * len(points))
    if len(over) > MAX_L2_POOL:
        raise ValueError(
            f"the L2 complexity on a pool of {len(over):,} points would need about "
            f"{needed / 2**30:,.1f} GB of memory, and the limit is {MAX_L2_POOL:,} points; pass "
            "a sample of the pool, or use the uniform complexity, which is at least as large"
        )
    require_memory(needed, f"the L2 complexity on a pool of {len(over):,} points")
    pool = _moved(over, _inputs(kernel, over.points, "the pool"))
    return pool_l2(Posterior(kernel, points, queries=pool.points), pool, eps, tolerance, progress)


def _pointwise(
    kernel: Kernel,
    points: Array,
    queries: Array,
    eps: float,
    kernel_error: float | None,
    progress: Progress,
) -> tuple[Posterior, PointwiseBounds]:
    if isinstance(kernel, SphereKernel):  # its series has remedies for a singular Gram matrix
        design = SphereDesign(kernel, points, kernel_error)
        return design.posterior, design.bounds(queries, eps, progress)
    posterior = Posterior(kernel, points, kernel_error, queries)
    return posterior, posterior.bounds(queries, eps, progress)


def _observed(kernel: Kernel, values: ArrayLike) -> Array:
    require_kernel(kernel)
    points = _inputs(kernel, values, "points")
    require_memory(bracket_bytes(*points.shape), f"a bracket for {len(points):,} points")
    return points


def _inputs(kernel: Kernel, values: ArrayLike, name: str, dim: int | None = None) -> Array:
    if isinstance(kernel, SphereKernel):
        return unit_points(values, name, kernel.spectrum.dim)
    return as_points(values, name, dim)


def _moved(pool: Pool, points: Array) -> Pool:
    return pool if points is pool.points else Pool(points, pool.weights)


def _on_sphere(kernel: Kernel, values: ArrayLike) -> tuple[SphereKernel, Array]:
    if not isinstance(kernel, SphereKernel):
        values = as_points(values, "points")
        try:
            unit_rows(values, values.shape[1])
        except ValueError as error:
            raise ValueError(
                f"{error}. Without a domain the worst case is over the whole sphere; "
                "over=Pool(points) takes any kernel, and over=Box(low, high) stationary ones"
            ) from None
        kernel = on_sphere(kernel, values.shape[1])
    return kernel, _observed(kernel, values)


def _check_domain(over: Pool | Box, points: Array) -> None:
    if not isinstance(over, Pool | Box):
        raise ValueError(
            "over must be Pool(points), Box(low, high) or None for the whole sphere, "
            f"got an object of type {type(over).__name__}"
        )
    if over.dim != points.shape[1]:
        raise ValueError(
            f"the points have {points.shape[1]} coordinates, "
            f"but the {type(over).__name__.lower()} has {over.dim}"
        )
