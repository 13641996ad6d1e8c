"""The I-complexity of an RKHS ball at listed points, for any kernel."""

from numpy.typing import ArrayLike

from rfdual.complexity.pointwise.gram import Kernel, Progress, as_points, as_tolerance, silent
from rfdual.complexity.pointwise.posterior import PointwiseBounds, Posterior
from rfdual.complexity.sphere.series import unit_points
from rfdual.complexity.sphere.singular import SphereDesign
from rfdual.sphere.kernels import SphereKernel


def pointwise_complexity(
    kernel: Kernel,
    points: ArrayLike,
    queries: ArrayLike,
    eps: float = 0.0,
    *,
    kernel_error: float | None = None,
    progress: Progress | None = None,
) -> PointwiseBounds:
    """Bracket sup |f(x)| over RKHS norm <= 1 and root mean square <= eps on the points.

    At eps = 0 this is the power function, or the posterior standard deviation.

    Args:
        kernel: ``kernel(X, Y)`` returns the matrix of values; scikit-learn's kernels do.
            A ``WhiteKernel`` term is refused: noise belongs in ``eps``.
        points: (n, dim) observed inputs. Repeats are allowed.
        queries: (q, dim) inputs x. Memory does not grow with q.
        eps: The fitting tolerance.
        kernel_error: A bound on the error of k(x, y) relative to sqrt(k(x, x) k(y, y)). The
            default is what the kernel states in ``.error``, or else 16 + dim roundings and
            what the parameters of a scikit-learn kernel add to them.
        progress: Called with a stage's name and the fraction done.

    Returns:
        The arrays ``lower`` and ``upper``, each (q,). A lower end of 0 says that the arithmetic
        could prove no more, not that the value is 0.
    """
    eps, progress = as_tolerance(eps), progress or silent
    if not isinstance(kernel, SphereKernel):
        points = as_points(points, "points")
        queries = as_points(queries, "queries", points.shape[1])
        return Posterior(kernel, points, kernel_error, queries).bounds(queries, eps, progress)
    points = unit_points(points, "points", kernel.spectrum.dim)
    queries = unit_points(queries, "queries", kernel.spectrum.dim)
    return SphereDesign(kernel, points, kernel_error).bounds(queries, eps, progress)
