"""The API reference: a list of the public names, and their whole entries for the built manual."""

import inspect
import typing
from collections.abc import Iterator
from typing import Any

from markdown_tables import table

import rfdual

API_GROUPS = {
    "Predict from your data, with intervals": [
        "CalibratedRegressor",
        "error_bars",
        "ErrorBars",
        "RefutedError",
    ],
    "Choose where to measure": ["greedy_design", "greedy_points"],
    "Count the samples or features that an error needs": [
        "necessary_samples",
        "typical_samples",
        "sufficient_samples",
    ],
    "Bound the worst error on your points": [
        "pointwise_complexity",
        "uniform_complexity",
        "l2_complexity",
        "population_complexity",
        "Pool",
        "Box",
        "Bracket",
    ],
    "Define a kernel, and get its eigenvalues": [
        "as_kernel",
        "Kernel",
        "named_kernel",
        "Activation",
        "scaled_activation",
        "Profile",
        "Eigenvalues",
        "Spectrum",
        "SphereKernel",
        "sample_sphere",
    ],
    "Fit a model": [
        "KernelBallRegressor",
        "RandomFeatureRegressor",
        "TwoLayerRegressor",
        "solve_lp_ball",
        "solve_lp_path",
        "PoorFitWarning",
    ],
    "Compute both sides of the duality": [
        "FiniteModel",
        "i_complexity",
        "approximation_error",
        "function_norm",
        "recheck",
    ],
    "Use the study's results": ["load_outcome", "claim_figure"],
}


def _summary(name: str) -> str:
    first_paragraph = inspect.getdoc(getattr(rfdual, name)).split("\n\n")[0]
    return " ".join(first_paragraph.split()).replace("``", "`")


def api_tables() -> str:
    sections = []
    for heading, names in API_GROUPS.items():
        names_table = table(["Name", "Gives"], [[f"`{name}`", _summary(name)] for name in names])
        sections += [f"## {heading}", names_table.replace(r"\vert ", r"\|")]
    return "\n\n".join(sections)


def _classes_in(annotation: Any) -> Iterator[type]:
    found = typing.get_origin(annotation) or annotation
    if isinstance(found, type) and found.__module__.startswith("rfdual."):
        yield found
    for argument in typing.get_args(annotation):
        yield from _classes_in(argument)


def _handed_out(item: Any) -> Iterator[type]:
    """Our classes that a function returns, or that a class's methods and fields give."""
    if not isinstance(item, type):
        yield from _classes_in(getattr(item, "__annotations__", {}).get("return"))
        return
    for name, member in vars(item).items():
        if not name.startswith("_") and not isinstance(member, type):
            yield from _handed_out(getattr(member, "fget", getattr(member, "func", member)))
    for name, annotation in inspect.get_annotations(item).items():
        if not name.startswith("_"):
            yield from _classes_in(annotation)


def result_types() -> list[type]:
    """The classes that users receive from the public API, but do not import."""
    public = [getattr(rfdual, name) for name in rfdual.__all__]
    reached = list(public)
    for item in reached:
        reached += [found for found in dict.fromkeys(_handed_out(item)) if found not in reached]
    return sorted(reached[len(public) :], key=lambda found: found.__name__)


def _entry(item: Any, path: str) -> str:
    directive = "autofunction:: {}" if inspect.isroutine(item) else "autoclass:: {}\n   :members:"
    return f"```{{eval-rst}}\n.. {directive.format(path)}\n```"


def entries() -> str:
    """Empty parentheses after a class hide a constructor that users do not call."""
    parts = []
    for heading, names in API_GROUPS.items():
        parts.append(f"## {heading}")
        for name in names:
            path = f"rfdual.{name}()" if name == "ErrorBars" else f"rfdual.{name}"
            parts.append(_entry(getattr(rfdual, name), path))
    parts += ["## Results", "The functions above return these types. You need not import them."]
    parts += [_entry(item, f"{item.__module__}.{item.__name__}()") for item in result_types()]
    return "\n\n".join(parts)
