"""B_k = sup |σ^(k)| over the real line, for the paper's five smooth activations, and tanh."""

import math
from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial
from scipy.special import eval_hermitenorm, ndtr, zeta

from rfdual.bracket import Bracket
from rfdual.norms import Array, gaussian_norm

MAX_ORDER = 16  # beyond it, the sigmoid's derivatives are lost in rounding
_ROUNDING = 1e-9
_PEAK = 1 / math.sqrt(2 * math.pi)


def _sigmoid(k: int, t: Array) -> Array:
    # Each derivative is a polynomial in u = tanh(t/2), since u' = (1 - u²)/2.
    polynomial = Polynomial([0.5, 0.5])
    for _ in range(k):
        polynomial = polynomial.deriv() * Polynomial([0.5, 0.0, -0.5])
    return polynomial(np.tanh(t / 2))


def _gelu(k: int, t: Array) -> Array:
    density = _PEAK * np.exp(-t * t / 2)
    if k == 1:
        return ndtr(t) + t * density
    return (-1) ** k * (eval_hermitenorm(k - 2, t) - eval_hermitenorm(k, t)) * density


def _sigmoid_bound(k: int) -> float:
    """The integral of ω^k / sinh(πω) over ω > 0, which is the L¹ norm of a Fourier transform."""
    if k == 0:
        return 1.0
    return float((2 - 0.5**k) * zeta(k + 1) * math.factorial(k) / math.pi ** (k + 1))


def _gelu_bound(k: int) -> float:
    if k == 1:
        return 1 + _PEAK * math.exp(-0.5)
    return _PEAK * sum(gaussian_norm(j) ** j if j else 1.0 for j in (k - 2, k))


# The k-th derivative for k >= 1, and a proved bound on its size.
_FORMULAS: dict[str, tuple[Callable[[int, Array], Array], Callable[[int], float]]] = {
    "sigmoid": (_sigmoid, _sigmoid_bound),
    "softplus": (lambda k, t: _sigmoid(k - 1, t), lambda k: _sigmoid_bound(k - 1)),
    "arctan": (
        lambda k, t: math.factorial(k - 1) * (1j ** (k - 1) / (1 - 1j * t) ** k).real,
        lambda k: math.factorial(k - 1),
    ),
    "tanh": (
        lambda k, t: 2 ** (k + 1) * _sigmoid(k, 2 * t),
        lambda k: 2 ** (k + 1) * _sigmoid_bound(k),
    ),
    "gelu": (_gelu, _gelu_bound),
    "silu": (
        lambda k, t: t * _sigmoid(k, t) + k * _sigmoid(k - 1, t),
        lambda k: 2 * math.factorial(k) / math.pi**k + k * _sigmoid_bound(k - 1),
    ),
}


def derivative_peak(name: str, order: int) -> Bracket:
    """B_k: the lower bound is found on a grid, and the upper bound is proved for the whole line."""
    if name not in _FORMULAS or not 1 <= order <= MAX_ORDER:
        raise ValueError(
            f"derivatives are known for {', '.join(_FORMULAS)} and orders 1 to {MAX_ORDER}, "
            f"got {name!r} and {order}"
        )
    derivative, bound = _FORMULAS[name]
    found = np.abs(derivative(order, np.sinh(np.linspace(-4, 4, 8001)))).max()
    return Bracket(found * (1 - _ROUNDING), bound(order) * (1 + _ROUNDING))


def derivative_peaks(*, names: list[str], max_order: int) -> pd.DataFrame:
    """Brackets on B_k / k!."""
    rows = []
    for name, order in product(names, range(1, max_order + 1)):
        peak, factorial = derivative_peak(name, order), math.factorial(order)
        rows.append((name, order, peak.lower / factorial, peak.upper / factorial))
    return pd.DataFrame(rows, columns=["activation", "order", "lower", "upper"])
