"""The I-complexity of an RKHS ball: at listed points, in L2 and uniformly, on every domain.

These public functions check their inputs, refuse oversize work and pick the method.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rfdual.arrays import as_nonnegative, column_names, column_order, match_columns
from rfdual.bracket import Bracket
from rfdual.complexity.box import box_uniform
from rfdual.complexity.domains import Box, Pool
from rfdual.complexity.pointwise.gram import Progress, silent
from rfdual.complexity.pointwise.posterior import TIGHT, PointwiseBounds, Posterior
from rfdual.complexity.pointwise.precise import precise_solver, recomputed
from rfdual.complexity.pool import pool_l2, pool_uniform
from rfdual.complexity.results import UniformComplexity
from rfdual.complexity.sphere import l2 as sphere_l2
from rfdual.complexity.sphere import stated_error
from rfdual.complexity.sphere import uniform as sphere_uniform
from rfdual.complexity.sphere.at_points import SphereDesign
from rfdual.complexity.worst_function import WorstFunction
from rfdual.kernels.base import Kernel
from rfdual.kernels.rows import as_points
from rfdual.limits import bracket_bytes, require_memory
from rfdual.norms import MACHINE_EPS, Array
from rfdual.sphere.convert import as_kernel, on_sphere
from rfdual.sphere.kernels import SphereKernel
from rfdual.sphere.sampling import Seed
from rfdual.sphere.unit_vectors import UNIT_TOLERANCE, unit_rows

MAX_L2_POOL = 10_000


def pointwise_complexity(
    kernel: Any,
    points: ArrayLike,
    queries: ArrayLike,
    eps: float = 0.0,
    *,
    kernel_error: float | None = None,
    progress: Progress | None = None,
) -> PointwiseBounds:
    """Bound how large a function can be at each query if it is small at the observed points.

    The value at x is the largest |f(x)| over all f whose norm in the kernel's reproducing kernel
    Hilbert space (RKHS) is at most 1, and whose root mean square over the points is at most eps.
    At eps = 0 this is the power function, or a Gaussian process's posterior standard deviation.

    Parameters
    ----------
    kernel : kernel
        Anything that ``as_kernel`` takes. A ``WhiteKernel`` is refused: noise belongs in ``eps``.
    points : array_like of shape (n, dim)
        The observed inputs. Repeats are allowed.
    queries : array_like of shape (size, dim)
        The inputs x. They are handled in blocks, so there can be millions.
    eps : float
        The bound on the root mean square of f over the points.
    kernel_error : float, optional
        The relative error of the kernel's values, as in ``as_kernel``.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    PointwiseBounds
        It unpacks as ``lower, upper``, each of shape (size,).

    Examples
    --------
    Brownian motion that is observed at time 1 has a standard deviation of 1/2 at time 1/2.

    >>> import numpy as np
    >>> from rfdual import pointwise_complexity
    >>> lower, upper = pointwise_complexity(lambda X, Y: np.minimum(X, Y.T), [[1.0]], [[0.5]])
    >>> print(lower.round(6), upper.round(6))
    [0.5] [0.5]
    """
    queries = match_columns(queries, points, "queries")
    eps = as_nonnegative(eps, "eps")
    kernel, points = _kernel_and_points(kernel, points, kernel_error)
    queries = kernel.inputs(queries, "queries", points.shape[1])
    posterior = Posterior(kernel, points, queries)
    return _tightened(posterior, queries, posterior.bounds(queries, eps, progress or silent), eps)


def uniform_complexity(
    kernel: Any,
    points: ArrayLike,
    eps: float = 0.0,
    seed: Seed = 0,
    progress: Progress | None = None,
    *,
    over: Pool | Box | None = None,
    kernel_error: float | None = None,
) -> UniformComplexity:
    """Bound how large a function can be anywhere in a domain if it is small at the points.

    The value is the largest |f(x)| over all x in the domain, and all f whose RKHS norm is at most 1
    and whose root mean square over the points is at most eps.

    Parameters
    ----------
    kernel : kernel
        Anything that ``as_kernel`` takes. The whole sphere needs a kernel with a spectrum, and a
        box a stationary one.
    points : array_like of shape (n, dim)
        The observed inputs, inside the domain or not. Repeats are allowed.
    eps : float
        The bound on the root mean square of f over the points.
    seed : int or numpy.random.Generator
        The seed of the search for the worst point. The upper bound does not depend on it.
    progress : callable, optional
        Called with a stage's name and the fraction done.
    over : Pool or Box, optional
        The domain; the whole unit sphere by default.
    kernel_error : float, optional
        The relative error of the kernel's values, as in ``as_kernel``.

    Returns
    -------
    UniformComplexity
        A lower and an upper bound, with the worst point and the worst function that were found.

    Examples
    --------
    >>> from sklearn.gaussian_process.kernels import Matern
    >>> from rfdual import Box, uniform_complexity
    >>> found = uniform_complexity(Matern(0.5), [[0.0], [1.0]], over=Box(0, 1))
    >>> print(found.worst_point, round(found.lower, 2), round(found.upper, 1))
    [0.5] 0.77 0.8
    >>> print(abs(found.worst_function([[0.0], [0.25], [0.5], [1.0]])).round(2))
    [0.   0.44 0.77 0.  ]
    """
    eps, progress = as_nonnegative(eps, "eps"), progress or silent
    rng = np.random.default_rng(seed)
    over, columns = _with_columns_of(points, over), column_names(points)
    kernel, points = _kernel_and_points(kernel, points, kernel_error)
    found = _uniform(kernel, points, eps, over, rng, progress)
    worst = WorstFunction(kernel, points, found.worst_point, eps, columns)
    return replace(found, worst_function=worst)


def _uniform(
    kernel: Kernel,
    points: Array,
    eps: float,
    over: Pool | Box | None,
    rng: np.random.Generator,
    progress: Progress,
) -> UniformComplexity:
    if over is None:
        method = stated_error if kernel.stated_error else sphere_uniform
        return method.uniform_complexity(*_on_sphere(kernel, points), eps, rng, progress)
    _check_domain(over, points)
    if isinstance(over, Box):
        kernel.interpolation_variance(over.high - over.low)  # refuses other kernels before any work
        posterior = Posterior(kernel, points, np.stack([over.low, over.high]))
        return box_uniform(posterior, over, eps, rng, progress)
    pool = _in_domain(kernel, over)
    posterior = Posterior(kernel, points, pool.points)
    lower, upper = bounds = posterior.bounds(pool.points, eps, progress)
    if lower.max() < TIGHT * upper.max():
        order = np.argsort(-upper)  # high precision goes to the first queries
        ranked = PointwiseBounds(lower[order], upper[order])
        ranked = _tightened(posterior, pool.points[order], ranked, eps)
        lower[order], upper[order] = ranked
        bounds = PointwiseBounds(lower, upper, ranked.notes)
    return pool_uniform(posterior, pool, bounds, eps, progress)


def l2_complexity(
    kernel: Any,
    points: ArrayLike,
    eps: float = 0.0,
    *,
    over: Pool | None = None,
    tol: float = 2e-4,
    kernel_error: float | None = None,
    progress: Progress | None = None,
) -> Bracket:
    """Bound the L2 norm that a function can have on a domain if it is small at the points.

    The value is the largest L2 norm of an f whose RKHS norm is at most 1, and whose root mean
    square over the points is at most eps.

    Parameters
    ----------
    kernel : kernel
        Anything that ``as_kernel`` takes. The whole sphere needs a kernel with a spectrum.
    points : array_like of shape (n, dim)
        The observed inputs. Repeats are allowed.
    eps : float
        The bound on the root mean square of f over the points.
    over : Pool, optional
        The measure of the L2 norm, on up to 10,000 points; uniform on the sphere by default.
    tol : float
        The relative gap between the bounds to aim for, at least 1e-5. Rounding or slowly decaying
        eigenvalues can leave a larger gap.
    kernel_error : float, optional
        The relative error of the kernel's values, as in ``as_kernel``.
    progress : callable, optional
        Called with a stage's name and the fraction done.

    Returns
    -------
    Bracket

    Examples
    --------
    >>> import numpy as np
    >>> from rfdual import Pool, l2_complexity
    >>> pool = Pool([[0.5], [1.0]], weights=[1, 3])
    >>> round(l2_complexity(lambda X, Y: np.minimum(X, Y.T), [[1.0]], over=pool).upper, 6)
    0.25
    """
    eps, progress = as_nonnegative(eps, "eps"), progress or silent
    if not 1e-5 <= tol < 1:
        raise ValueError(f"tol must lie in [1e-5, 1), got {tol}")
    over = _with_columns_of(points, over)
    kernel, points = _kernel_and_points(kernel, points, kernel_error)
    if over is None:
        design = _on_sphere(kernel, points)
        method = stated_error if kernel.stated_error else sphere_l2
        return method.l2_complexity(*design, eps, tolerance=tol, progress=progress)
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
    pool = _in_domain(kernel, over)
    return pool_l2(Posterior(kernel, points, pool.points), pool, eps, tol, progress)


def _tightened(
    posterior: Posterior, queries: Array, bounds: PointwiseBounds, eps: float
) -> PointwiseBounds:
    """Brackets that rounding left wide, improved in every way that the kernel allows."""
    kernel, dim = posterior.kernel, queries.shape[1]
    if kernel.stated_error:  # extra precision cannot remove the stated error
        return bounds
    if solver := precise_solver(posterior, eps):
        bounds = recomputed(solver, posterior, queries, bounds)
    if kernel.sphere_only:
        return SphereDesign(on_sphere(kernel, dim), posterior).tightened(queries, bounds, eps)
    if not (posterior.nearly_singular and posterior.wide_rows(queries, bounds).size):
        return bounds

    # At unit vectors any kernel gets what its restriction to the sphere would.
    offset = max(np.abs(np.linalg.norm(x, axis=1) - 1).max() for x in (posterior.points, queries))
    if offset > (UNIT_TOLERANCE if kernel.homogeneous else 4 * MACHINE_EPS):
        return bounds
    try:
        restricted = on_sphere(kernel, dim)
    except ValueError:  # it has no spectrum
        return bounds
    points, units = (restricted.inputs(x, "points") for x in (posterior.points, queries))
    design = SphereDesign(restricted, Posterior(restricted, points))
    lower, upper = found = design.tightened(units, bounds, eps)
    # A query's length enters a homogeneous kernel's bounds with a power of at most 3.
    lower = np.maximum(bounds.lower, lower * (1 - 4 * offset))
    return PointwiseBounds(lower, np.minimum(bounds.upper, upper * (1 + 4 * offset)), found.notes)


def _kernel_and_points(
    given: Any, values: ArrayLike, kernel_error: float | None
) -> tuple[Kernel, Array]:
    points = as_points(values, "points")
    require_memory(bracket_bytes(*points.shape), f"bounds for {len(points):,} points")
    kernel = as_kernel(given, points.shape[1], kernel_error)
    return kernel, kernel.inputs(points, "points")


def _with_columns_of(points: ArrayLike, over: Any) -> Any:
    """A pool made from a data frame, with its columns in the order of those of ``points``."""
    order = column_order(over, points, "the pool") if isinstance(over, Pool) else None
    return over if order is None else Pool(over.points[:, order], over.weights)


def _in_domain(kernel: Kernel, pool: Pool) -> Pool:
    points = kernel.inputs(pool.points, "the pool")
    return pool if points is pool.points else Pool(points, pool.weights)


def _on_sphere(kernel: Kernel, points: Array) -> tuple[SphereKernel, Array]:
    try:
        unit_rows(points, points.shape[1])
    except ValueError as error:
        raise ValueError(
            f"{error}. By default the worst case is taken over the unit sphere. For other points, "
            "pass over=Pool(points), or over=Box(low, high) if the kernel is stationary"
        ) from None
    restricted = on_sphere(kernel, points.shape[1])
    return restricted, points if kernel.sphere_only else restricted.inputs(points, "points")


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
