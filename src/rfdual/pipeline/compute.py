"""Calling one experiment, and joining the tables of many: all that decides a result's numbers."""

import importlib
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np


def resolve(target: str) -> Callable[..., Any]:
    """The function named ``module:name``."""
    module, name = target.split(":")
    function: Callable[..., Any] = getattr(importlib.import_module(module), name)
    return function


def call_experiment(
    target: str,
    params: Mapping[str, Any],
    inputs: Mapping[str, Any],
    seed: str | None,
    definitions: Mapping[str, Mapping[str, Any]],
) -> Any:
    """Run an experiment; ``definitions`` holds the config's own activations and kernels."""
    arguments = json.loads(json.dumps(params))
    for role in arguments.keys() & {"activation", "kernel"}:
        load = resolve(f"rfdual.pipeline.definitions:load_{role}")
        arguments[role] = load(arguments[role], definitions)
    if seed is not None:
        arguments["rng"] = np.random.default_rng(int(seed, 16))
    return resolve(target)(**arguments, **inputs)


def join_tables(labelled: Iterable[tuple[Mapping[str, Any], Any]]) -> Any:
    """Stack jobs' tables, each with its job's parameters as further columns."""
    import pandas as pd  # only here, so that jobs without tables start faster

    tables = [
        table.assign(**{name: value for name, value in labels.items() if name not in table})
        for labels, table in labelled
    ]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
