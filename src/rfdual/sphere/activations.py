"""Activation functions: the built-in ones, and the type that carries a user's own."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from rfdual.expansions import analytic
from rfdual.expansions.cosine_function import CosineFunction, Function
from rfdual.expansions.harmonics import Levels, Method
from rfdual.expansions.powers import power_levels
from rfdual.expansions.quadrature import measured_levels
from rfdual.kernels.closed_forms import ArcCosine, Form
from rfdual.kernels.parameters import check_value
from rfdual.kernels.profiles import Profile
from rfdual.norms import Array


@dataclass(frozen=True)
class Activation(CosineFunction):
    """Your own activation σ, which stands for the kernel E_v[σ(v·x) σ(v·y)] over unit vectors v.

    σ is a neuron's response, not the kernel. If you have the kernel itself as a function of x·y,
    pass it as a ``Profile``: an ``Activation`` would square its eigenvalues, and give wrong bounds.

    Parameters
    ----------
    name : str
        What messages and tables call the activation.
    function : callable
        Takes an array of cosines between inputs and weights.
    kinks : tuple of float
        The points where the function or any of its derivatives jumps.
    slope : callable, optional
        The derivative; without it, central differences are used.

    Examples
    --------
    >>> import numpy as np
    >>> from rfdual import Activation
    >>> leaky = Activation("leaky", lambda t: np.maximum(t, t / 10), kinks=(0.0,))
    >>> leaky([-1.0, 1.0])
    array([-0.1,  1. ])
    """

    slope: Function | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.function, Profile):
            raise ValueError(f"{self.function.label} is a kernel already, not an activation")

    def derivative(self, t: ArrayLike) -> Array:
        """The derivative; its value at a kink is arbitrary."""
        t = np.asarray(t, dtype=float)
        if self.slope is not None:
            return np.asarray(self.slope(t), dtype=float)
        step = 1e-6
        return (self(t + step) - self(t - step)) / (2 * step)

    @property
    def method(self) -> Method:
        name, weight_norm = _unscaled(self)
        return Method(_POWERS[name], weight_norm ** _POWERS[name]) if name in _POWERS else Method()

    def _levels(self, dim: int) -> Levels:
        if self.method.power is not None:
            return power_levels(self.method.power, self.method.factor, dim)
        name, weight_norm = _unscaled(self)
        if name is not None and weight_norm <= analytic.MAX_WEIGHT_NORM:
            return Levels(analytic.analytic_amplitudes(name, dim, weight_norm))
        return measured_levels(self, dim)

    def _closed_form(self, dim: int, trace: float) -> Form | None:
        power = self.method.power
        return None if power is None else ArcCosine(power, self.method.factor, dim, trace)


@dataclass(frozen=True)
class _Scaled:
    """t ↦ σ(weight_norm t + bias), in a form that can be compared and pickled."""

    base: Activation
    weight_norm: float
    bias: float

    def __call__(self, t: Array) -> Array:
        return self.base(self.weight_norm * t + self.bias)


@dataclass(frozen=True)
class _ScaledSlope:
    of: _Scaled

    def __call__(self, t: Array) -> Array:
        return self.of.weight_norm * self.of.base.derivative(self.of.weight_norm * t + self.of.bias)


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


def scaled_activation(
    activation: str | Activation, weight_norm: float = 1.0, bias: float = 0.0
) -> Activation:
    """The activation t ↦ σ(weight_norm t + bias), of neurons whose weights have that norm.

    Weights of norm √d give pre-activations of variance 1, as in a network at initialisation.

    Parameters
    ----------
    activation : str or Activation
        σ, or the name of a built-in one, such as "tanh".
    weight_norm : float
        Between 1e-6 and 1e6.
    bias : float
        With a bias other than 0, the eigenvalues come from numerical integration, as for your own
        activation, and the smallest ones are out of reach.

    Returns
    -------
    Activation

    Examples
    --------
    >>> from rfdual import scaled_activation
    >>> scaled_activation("relu", weight_norm=2.0, bias=-1.0)([0.0, 1.0])
    array([0., 1.])
    """
    base = get_activation(activation)
    check_value("weight_norm", weight_norm)
    check_value("bias", bias)
    if weight_norm == 1 and bias == 0:
        return base
    scaled = _Scaled(base, float(weight_norm), float(bias))
    argument = ("t" if weight_norm == 1 else f"{weight_norm:g}t") + (f"{bias:+g}" if bias else "")
    kinks = tuple((kink - bias) / weight_norm for kink in base.kinks)
    return Activation(f"{base.name}({argument})", scaled, kinks, _ScaledSlope(scaled))


def _unscaled(activation: Activation) -> tuple[str | None, float]:
    """The name of σ and w if this is σ(w t) for a built-in σ; otherwise the name is None."""
    function, weight_norm = activation.function, 1.0
    if isinstance(function, _Scaled) and not function.bias:
        activation, weight_norm = function.base, function.weight_norm
    built_in = activation == ACTIVATIONS.get(activation.name)  # a user may reuse a built-in name
    return activation.name if built_in else None, weight_norm
