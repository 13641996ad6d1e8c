"""Validation of the config, and the plans that the shipped configs give."""

import subprocess
import sys

import pytest
import yaml
from checkout_kit import ROOT
from snakemake.utils import update_config

from rfdual.claims.registry import CLAIM_IDS
from rfdual.pipeline.config import refuse_repeated_keys, validate_config
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.planner import build_plan
from rfdual.protocol.settings import BUILT_IN_ACTIVATIONS
from rfdual.sphere.activations import ACTIVATIONS


def plan_of(text):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    update_config(config, yaml.safe_load(text))
    return build_plan(validate_config(config))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sead: 1", ["sead", "did you mean 'seed'", "memory_limit_mb"]),
        ("seed: -1", ["seed", "greater than or equal to 0"]),
        ("seed: yes", ["seed", "a number"]),
        ("format: 2", ["format", "reads format 1"]),
        ("claims: [theorem_13]", ["claims", "theorem_13", "corollary_21"]),
        ("claims: []", ["claims", "at least one"]),
        ("corollary_21:", ["corollary_21", "mapping", "dims"]),
        ("corollary_21: {dim: [3]}", ["corollary_21.dim", "did you mean 'dims'"]),
        ("corollary_21: {dims: [1]}", ["corollary_21.dims", "greater than or equal to 2"]),
        ("corollary_21: {dims: [2.5]}", ["corollary_21.dims", "integer"]),
        ("corollary_21: {dims: []}", ["corollary_21.dims", "at least one"]),
        ("corollary_21: {sizes: [-5]}", ["corollary_21.sizes", "-5"]),
        ("corollary_21: {activations: [rleu]}", ["corollary_21.activations", "rleu", "relu3"]),
        ("corollary_21: {sizes: [1e6]}", ["corollary_21.sizes", "MB", "memory_limit_mb"]),
        ("{claims: [lemma_17], corollary_21: {size: 1}}", ["corollary_21.size"]),
        ("activations: {relu: {function: 'a.py:f'}}", ["activations.relu", "not built in"]),
        ("activations: {a: {function: 'no.py:f'}}", ["activations.a.function", "no file no.py"]),
        ("activations: {a: {function: f}}", ["activations.a.function", "file.py:name"]),
        ("activations: {a: {function: 'a.py:f', kink: 0}}", ["activations.a.kink", "kinks"]),
    ],
)
def test_a_bad_config_is_refused_by_key(text, words):
    with pytest.raises(PipelineError) as refusal:
        plan_of(text)
    assert [word for word in words if word not in str(refusal.value)] == []


def test_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "c.yaml").write_text("a:\n  dims: [3]\n  dims: [4]\n")
    with pytest.raises(PipelineError, match=r"dims: given twice .* line 3"):
        refuse_repeated_keys(tmp_path / "c.yaml")


def test_snakemake_refuses_before_any_job(fresh):
    fresh.run("--config", "corollary_21={dims: [1]}", succeeds=False)
    assert "corollary_21.dims" in fresh.output
    assert "Traceback" not in fresh.output
    assert not (fresh / "results").exists()


def test_spellings_of_a_number_give_one_plan():
    texts = ("{noises: [1e-3, 2], dims: 3}", "{dims: ['3'], noises: [2.0, 0.001]}")
    first, second = (plan_of(f"corollary_21: {text}") for text in texts)
    assert first.steps.keys() == second.steps.keys()


@pytest.mark.parametrize("preset", ["config", "quick", "large"])
def test_a_shipped_config_plans_every_claim_and_stage(preset):
    plan = plan_of((ROOT / f"config/{preset}.yaml").read_text())
    assert plan.config["claims"] == list(CLAIM_IDS)
    assert len({step.stage for step in plan.steps.values()}) == 9
    # The canonical form, which the report shows, is itself a config for the same run.
    assert plan_of(yaml.safe_dump(plan.config)).steps.keys() == plan.steps.keys()


def test_claims_share_samples_and_spectra():
    shared = {step.stage for step in plan_of("{}").steps.values() if len(step.claims) > 1}
    assert {"sample", "spectrum"} <= shared


def test_no_numerical_step_depends_on_plotting_code():
    from rfdual.pipeline.sources import Sources

    sources = Sources()
    for step in plan_of("{}").steps.values():
        if step.stage not in ("figure", "notebook", "report"):
            names = {file.name for file in sources.closure(step.sources)}
            assert not names & {"plots.py", "figure.py", "figures.py", "headline.py"}, step.call


def test_requests_grow_with_size_and_attempt():
    def largest(n):
        plan = plan_of(f"{{claims: [corollary_21], corollary_21: {{sizes: [{n}]}}}}")
        return max(plan.steps.values(), key=lambda step: step.megabytes)

    small, large = largest(100), largest(4000)
    assert small.memory_request() < large.memory_request() < large.memory_request(attempt=2)
    assert small.runtime_request() < large.runtime_request() < large.runtime_request(attempt=2)


def test_planning_imports_no_numerical_or_plotting_library(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "snakemake", "--dry-run", "--quiet"]
    options = ["--snakefile", ROOT / "Snakefile", "--directory", tmp_path]
    run = subprocess.run([*command, *options], capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "rfdual.pipeline.planner" in imported
    assert not imported & {"scipy", "cvxpy", "sklearn", "mpmath", "matplotlib", "seaborn"}


def test_the_config_knows_the_librarys_activations():
    assert set(BUILT_IN_ACTIVATIONS) == set(ACTIVATIONS)
