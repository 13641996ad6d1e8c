"""The reference is complete, its examples run as pasted, and its ranges are the enforced ones."""

import dataclasses
import doctest
import inspect
import re

import pytest
import yaml
from api_reference import API_GROUPS, result_types
from config_reference import DEFAULTS, settings_tables
from pydantic import ValidationError

import rfdual
from rfdual.claims.registry import CLAIM_IDS, get_claim

ENTRIES = {name: getattr(rfdual, name) for name in rfdual.__all__}
ENTRIES |= {found.__name__: found for found in result_types()}


def test_every_public_name_is_listed_once():
    assert sorted(name for names in API_GROUPS.values() for name in names) == sorted(rfdual.__all__)


@pytest.mark.parametrize("name", ENTRIES)
def test_examples_run_in_an_empty_namespace(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tests = doctest.DocTestFinder().find(ENTRIES[name], name, globs={})
    assert any(test.examples for test in tests) or name not in rfdual.__all__
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for test in tests:
        assert set(test.globs) <= {"__name__"}
        # The copy button would take a line of output that begins like a prompt.
        assert not any(re.search(r"(?m)^\.\.\.", example.want) for example in test.examples)
        assert not runner.run(test).failed


def test_the_types_that_functions_return_explain_each_field():
    assert {"LpFit", "UniformComplexity", "Certified", "EstimationWitness"} <= ENTRIES.keys()
    for found in filter(dataclasses.is_dataclass, result_types()):
        explained = re.findall(r"\w+", " ".join(re.findall(r"(?m)^(.+) :", inspect.getdoc(found))))
        fields = {field.name for field in dataclasses.fields(found) if field.name[0] != "_"}
        assert fields <= set(explained), found.__name__


def documented_keys(claim):
    table = settings_tables().partition(f"### `{claim}`")[2].partition("###")[0]
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\| (.*) \| (.*) \|$", table)
    return {key: (default, allowed) for key, default, allowed in rows}


def refuses(claim, key, value):
    """Whether the key's own rule refuses the value; rules across keys have no location."""
    try:
        get_claim(claim).settings.model_validate(DEFAULTS[claim] | {key: value})
    except ValidationError as error:
        return any(cause["loc"][:1] == (key,) for cause in error.errors())
    return False


@pytest.mark.parametrize("claim", CLAIM_IDS)
def test_the_documented_defaults_and_ranges_are_the_real_ones(claim):
    model, keys = get_claim(claim).settings, documented_keys(claim)
    defaults = {
        key: None if text == "none" else yaml.safe_load(text.strip("`"))
        for key, (text, _) in keys.items()
    }
    assert defaults.keys() == model.model_fields.keys()
    assert model.model_validate(defaults) == model.model_validate(DEFAULTS[claim])
    for key, (_, allowed) in keys.items():
        for word, text in re.findall(r"(from|to|[<>≤≥]) ([-\d.e/]+)", allowed):
            end, outward = 1 / 3 if text == "1/3" else float(text), -1 if word in "from>≥" else 1
            step = outward * (1 if "whole" in allowed else 1e-3 * (abs(end) or 1))
            inside, outside = (end - step, end) if word in "<>" else (end, end + step)
            assert not refuses(claim, key, inside) and refuses(claim, key, outside), (key, text)
