"""A user's own function k(X, Y), with its output checked and its rounding error estimated."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rfdual.kernels.base import Kernel, require_finite
from rfdual.kernels.precision import rounding_step, type_rounding
from rfdual.kernels.rows import as_rows
from rfdual.norms import MACHINE_EPS, Array

_DIAGONAL_BLOCK = 64
_PROBES = 48
_SAFETY = 8  # the largest error anywhere, in units of the largest one seen at the probes
_STEP_SAFETY = 64  # the same for steps, where each is only one of the many roundings in a value
_MAX_STEP_ERROR = 1e-2


class CallableKernel(Kernel):
    """``function(X, Y)``. Its ``diag``, ``relative_error`` or ``error`` is used if it has one."""

    def __init__(self, function: Callable[..., Any]) -> None:
        if _takes_one_argument(function):
            raise ValueError(
                f"{function!r} takes one argument, but a kernel k(X, Y) takes two. Pass "
                "Profile(name, function) if it is the kernel as a function of x·y, or "
                "Activation(name, function) if it is a neuron's activation"
            )
        self.original = function

    def __repr__(self) -> str:
        return repr(self.original)

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        left, right = as_rows(X, Y)
        # An object with ``diag`` gets one argument, so that it can make the diagonal exact.
        alone = Y is None and hasattr(self.original, "diag")
        values = np.array(self._evaluate(left) if alone else self._evaluate(left, right), float)
        if values.shape != (len(left), len(right)):
            raise ValueError(
                f"kernel(X, Y) must have shape {(len(left), len(right))}, got {values.shape}"
            )
        require_finite(values)
        return values

    def _evaluate(self, *rows: Array) -> Any:
        return self.original(*rows)

    def diag(self, X: ArrayLike) -> Array:
        points = as_rows(X)[0]
        if hasattr(self.original, "diag"):
            return np.array(self.original.diag(points), dtype=float)
        return self._diagonal_of_values(points)

    def check_diagonal(self, points: Array) -> None:
        if not hasattr(self.original, "diag") or self._own_error(points) is not None:
            return
        stated, values = self.diag(points), self._diagonal_of_values(points)
        if np.array_equal(stated, values):
            return
        error = self.rounding_error(points) + 8 * MACHINE_EPS
        if (np.abs(stated - values) > 2 * error * np.abs(stated)).any():
            raise ValueError(
                "kernel.diag(X) differs from the diagonal of kernel(X, X), as with a WhiteKernel: "
                "leave the noise term out and allow for noise with eps. If the difference is an "
                "error of computation, state it in kernel_error"
            )

    def _diagonal_of_values(self, points: Array) -> Array:
        blocks = np.split(points, range(_DIAGONAL_BLOCK, len(points), _DIAGONAL_BLOCK))
        return np.concatenate([np.diag(self(block, block)) for block in blocks])

    def _default_error(self, points: Array, queries: Array) -> float:
        if (own := self._own_error(points)) is not None:
            return own
        rows = np.vstack([_probes(points, _PROBES // 2), _probes(queries, _PROBES // 2)])
        # Inputs that fill a double keep an exact kernel's values from being short by chance.
        with np.errstate(all="ignore"):
            unit = type_rounding(self._evaluate(rows * (1 + 4 * MACHINE_EPS), rows))
        counted = (16 + points.shape[1] + self._extra_roundings(points, queries)) * unit
        error = max(counted, self._measured_error(points), self._measured_error(queries))
        return max(error, self._step_error(rows, error))

    def _step_error(self, rows: Array, known_error: float) -> float:
        """The error of lower precision inside the function."""
        step = rounding_step(self._evaluate, rows, known_error)
        if _STEP_SAFETY * step > _MAX_STEP_ERROR:
            raise ValueError(
                f"the kernel {self.name} changes in jumps of {step:.0e} times its size, as if it "
                "rounded its inputs or used half precision. Compute in double precision, or state "
                "the relative error of its values: pass kernel_error, or give it a method "
                "relative_error(dim). State 0 if the jumps are part of the kernel"
            )
        return _STEP_SAFETY * step

    def _own_error(self, points: Array) -> float | None:
        if hasattr(self.original, "relative_error"):
            return float(self.original.relative_error(points.shape[1]))
        if hasattr(self.original, "error"):
            return float(self.original.error / self.diag(points[:1])[0])
        return None

    def _extra_roundings(self, points: Array, queries: Array) -> float:
        """How many more roundings the kernel's parameters are known to cost."""
        return 0.0

    def _measured_error(self, points: Array) -> float:
        """The rounding that second differences show, over steps too short for any curvature.

        Each probe is paired with itself too, where an arccosine loses the most.
        """
        probes = _probes(points, _PROBES)
        jumps = np.random.default_rng(0).integers(-8, 9, probes.shape)
        steps = np.where(probes == 0, 0.0, jumps * np.spacing(probes))
        with np.errstate(all="ignore"):  # values that are not finite are left out below
            values = np.array([self._evaluate(probes + i * steps, probes) for i in range(4)], float)
            roots = np.sqrt(np.diag(values[0]))
            jitter = np.abs(np.diff(values[1:], 2, axis=0)) / np.outer(roots, roots)
        return _SAFETY * float(jitter.max(initial=0.0, where=np.isfinite(jitter)))


def _probes(rows: Array, count: int) -> Array:
    return rows[np.linspace(0, len(rows) - 1, count).round().astype(int)]


def _takes_one_argument(function: Callable[..., Any]) -> bool:
    if isinstance(function, np.ufunc):  # it would take Y for ``out``, and overwrite it
        return function.nin == 1
    try:
        kinds = [parameter.kind for parameter in inspect.signature(function).parameters.values()]
    except (TypeError, ValueError):  # compiled without a signature
        return False
    return len(kinds) == 1 and kinds[0] != inspect.Parameter.VAR_POSITIONAL
