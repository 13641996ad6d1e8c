"""From the name of an activation or kernel in the config to the thing itself."""

from collections.abc import Mapping
from typing import Any

from rfdual.sphere.activations import ACTIVATIONS, Activation, get_activation
from rfdual.user_code import load_object

Definitions = Mapping[str, Mapping[str, Any]]


def load_activation(name: str, definitions: Definitions) -> Activation:
    """A built-in activation, or the one that the config defines by its function and kinks."""
    if name not in definitions:
        return get_activation(name)
    definition = definitions[name]
    return Activation(name, load_object(definition["function"]), tuple(definition["kinks"]))


def load_kernel(name: str, definitions: Definitions) -> Any:
    """What ``Spectrum`` takes as its first argument."""
    definition = dict(definitions.get(name, {"family": name}))
    if name in ACTIVATIONS or "kinks" in definition:
        return load_activation(name, definitions)
    if "activation" in definition:
        from rfdual.sphere.activations import scaled_activation

        activation = load_activation(definition.pop("activation"), definitions)
        return scaled_activation(activation, **definition)
    if "family" not in definition:
        from rfdual.kernels.profiles import Eigenvalues, Profile

        if "function" in definition:
            return Profile(name, load_object(definition["function"]))
        return Eigenvalues(name, definition["eigenvalues"])
    from rfdual.kernels.families import named_kernel

    return named_kernel(**definition)
