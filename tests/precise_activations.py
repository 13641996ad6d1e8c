"""The smooth built-in activations in mpmath."""

import mpmath as mp

PRECISE = {
    "sigmoid": mp.sigmoid,
    "softplus": lambda t: mp.log(1 + mp.exp(t)),
    "arctan": mp.atan,
    "gelu": lambda t: t * mp.ncdf(t),
    "silu": lambda t: t * mp.sigmoid(t),
    "tanh": mp.tanh,
    "erf": mp.erf,
}
