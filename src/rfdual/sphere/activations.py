"""Activation functions: the built-in ones, and the type that carries a user's own."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rfdual.norms import Array

Function = Callable[[Array], Array]


@dataclass(frozen=True)
class Activation:
    """A function of the cosine between an input and a weight, applied elementwise.

    ``kinks`` lists the points where the function or any of its derivatives jumps.
    ``slope`` is the derivative; without it, central differences are used.
    """

    name: str
    function: Function
    kinks: tuple[float, ...] = ()
    slope: Function | None = None

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ValueError(f"activation {self.name!r}: {self.function!r} is not a function")
        try:
            kinks = np.unique(np.asarray(self.kinks, dtype=float))
        except (TypeError, ValueError):
            kinks = np.array([math.nan])
        if not np.isfinite(kinks).all():
            raise ValueError(
                f"activation {self.name!r}: kinks must be finite numbers, got {self.kinks!r}"
            )
        object.__setattr__(self, "kinks", tuple(kinks.tolist()))

    def __call__(self, t: ArrayLike) -> Array:
        t = np.asarray(t, dtype=float)
        values = np.asarray(self.function(t), dtype=float)
        if values.shape != t.shape:
            raise ValueError(
                f"activation {self.name!r} must act elementwise, "
                f"but it turned shape {t.shape} into {values.shape}"
            )
        return values

    def derivative(self, t: ArrayLike) -> Array:
        """The derivative; its value at a kink is arbitrary."""
        t = np.asarray(t, dtype=float)
        if self.slope is not None:
            return np.asarray(self.slope(t), dtype=float)
        step = 1e-6
        return (self(t + step) - self(t - step)) / (2 * step)

    @property
    def kink_angles(self) -> Array:
        """The angles in (0, π) whose cosines are kinks, in increasing order."""
        return np.arccos([kink for kink in reversed(self.kinks) if abs(kink) < 1])


# Named functions rather than lambdas, so that a fitted estimator can be pickled.
def _step(t: Array) -> Array:
    return np.heaviside(t, 0.0)


def _relu(t: Array) -> Array:
    return np.maximum(t, 0.0)


def _relu2(t: Array) -> Array:
    return _relu(t) ** 2


def _relu2_slope(t: Array) -> Array:
    return 2 * _relu(t)


def _relu3(t: Array) -> Array:
    return _relu2(t) * np.abs(t)


def _relu3_slope(t: Array) -> Array:
    return 3 * _relu2(t)


def _sigmoid_slope(t: Array) -> Array:
    return special.expit(t) * special.expit(-t)


def _softplus(t: Array) -> Array:
    return np.logaddexp(0.0, t)


def _arctan_slope(t: Array) -> Array:
    return 1 / (1 + t * t)


def _gelu(t: Array) -> Array:
    return t * special.ndtr(t)


def _gelu_slope(t: Array) -> Array:
    return special.ndtr(t) + t * np.exp(-t * t / 2) / math.sqrt(2 * math.pi)


def _silu(t: Array) -> Array:
    return t * special.expit(t)


def _silu_slope(t: Array) -> Array:
    return special.expit(t) + t * _sigmoid_slope(t)


def _tanh_slope(t: Array) -> Array:
    return 1 - np.tanh(t) ** 2


def _erf_slope(t: Array) -> Array:
    return 2 * np.exp(-t * t) / math.sqrt(math.pi)


ACTIVATIONS: dict[str, Activation] = {
    activation.name: activation
    for activation in (
        Activation("step", _step, (0.0,), np.zeros_like),
        Activation("relu", _relu, (0.0,), _step),
        Activation("relu2", _relu2, (0.0,), _relu2_slope),
        Activation("relu3", _relu3, (0.0,), _relu3_slope),
        Activation("sigmoid", special.expit, (), _sigmoid_slope),
        Activation("softplus", _softplus, (), special.expit),
        Activation("arctan", np.arctan, (), _arctan_slope),
        Activation("gelu", _gelu, (), _gelu_slope),
        Activation("silu", _silu, (), _silu_slope),
        Activation("tanh", np.tanh, (), _tanh_slope),
        Activation("erf", special.erf, (), _erf_slope),
    )
}

_POWERS = {"step": 0, "relu": 1, "relu2": 2, "relu3": 3}


def get_activation(activation: str | Activation) -> Activation:
    """The built-in activation of that name; an ``Activation`` passes through."""
    if isinstance(activation, Activation):
        return activation
    if not isinstance(activation, str) or activation not in ACTIVATIONS:
        raise ValueError(
            f"unknown activation {activation!r}; the built-in ones are {', '.join(ACTIVATIONS)}"
        )
    return ACTIVATIONS[activation]


def is_built_in(activation: Activation) -> bool:
    """Whether closed forms apply: a user's function may borrow a built-in name."""
    return activation == ACTIVATIONS.get(activation.name)


def relu_power(activation: Activation) -> int | None:
    """α if this is the built-in max(0, t)^α, and None otherwise."""
    return _POWERS.get(activation.name) if is_built_in(activation) else None
