"""The kernels of infinitely wide ReLU networks without biases."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rfdual.expansions.harmonics import Levels
from rfdual.expansions.network_masses import network_levels
from rfdual.kernels.angles import CLOSE, matrix_from_angles, slope_in_cosine
from rfdual.kernels.base import NamedKernel
from rfdual.kernels.rows import as_rows, directions, require_matrix_memory
from rfdual.norms import MACHINE_EPS, Array


@dataclass(frozen=True)
class NetworkKernel(NamedKernel):
    """``ntk`` or ``nngp`` with ``depth`` hidden layers; ``named_kernel`` builds it.

    It is ‖x‖ ‖y‖ times a function of the angle that is 1 at angle 0.
    """

    family: str
    depth: int

    homogeneous = True

    @property
    def name(self) -> str:
        return f"{self.family}(depth={self.depth})"

    def __call__(self, X: ArrayLike, Y: ArrayLike | None = None) -> Array:
        (left, left_lengths), (right, right_lengths) = map(directions, as_rows(X, Y))
        require_matrix_memory(left, right, copies=2)
        matrix = matrix_from_angles(left, right, self.profile, self.of_angle)
        matrix *= left_lengths[:, None]
        matrix *= right_lengths
        return matrix

    def diag(self, X: ArrayLike) -> Array:
        return np.linalg.norm(as_rows(X)[0], axis=1) ** 2

    def relative_error(self, dim: int) -> float:
        steepest = float(slope_in_cosine(self.of_angle, np.array(CLOSE)))
        # Each layer adds a few roundings to the angle, which every later layer inherits.
        layers = self.depth + 1
        return (4 * layers**2 + (dim + 4) * (layers + steepest)) * MACHINE_EPS

    def of_angle(self, angles: Array) -> Array:
        return self._through_layers(angles, np.cos(angles), np.sin(angles))

    def profile(self, cosines: Array) -> Array:
        sines = np.sqrt((1 - cosines) * (1 + cosines))
        return self._through_layers(np.arccos(cosines), cosines, sines)

    def _levels(self, dim: int) -> Levels:
        return network_levels(self.family, self.depth, dim)

    def _through_layers(self, angle: Array, cosine: Array, sine: Array) -> Array:
        tangent, half_chord = cosine, np.sin(angle / 2) if self.depth > 1 else 0.0
        for remaining in reversed(range(self.depth)):
            gain = (sine - angle * cosine) / math.pi
            cosine = cosine + gain
            tangent = tangent * (1 - angle / math.pi) + cosine
            if remaining:  # the next angle comes from its chord, not from its cosine
                square = np.maximum(half_chord**2 - gain / 2, 0.0)
                half_chord = np.sqrt(square)
                angle, sine = 2 * np.arcsin(half_chord), 2 * half_chord * np.sqrt(1 - square)
        return tangent / (self.depth + 1) if self.family == "ntk" else cosine
