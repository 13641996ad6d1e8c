"""Validation of the config, and the plans that the shipped configs give."""

import json
import subprocess
import sys

import pytest
import yaml
from checkout_kit import CLAIM, CLAIM_FOLDER, ROOT

from rfdual.claims.registry import CLAIM_IDS
from rfdual.kernels.parameters import ACTIVATION_NAMES
from rfdual.pipeline.config import validate_config, with_defaults
from rfdual.pipeline.config_file import check_config_file
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.planner import LEVELS, build_plan
from rfdual.pipeline.tasks import share_processes
from rfdual.sphere.activations import ACTIVATIONS

LONG = list(range(2, 302))


def plan_of(text):
    return build_plan(validate_config(with_defaults(yaml.safe_load(text))))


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
        ("corollary_21: {repetitions: 1e9}", ["corollary_21.repetitions", "10000000"]),
        (f"corollary_21: {{dims: {LONG}, sizes: {LONG}}}", ["corollary_21.dims", "at most 250"]),
        (
            f"corollary_21: {{dims: {LONG[:200]}, sizes: {LONG[:200]}}}",
            ["corollary_21", "50,000 jobs", "dims (200 values)"],
        ),
        ("corollary_21: {kernels: [nkt]}", ["corollary_21.kernels", "ntk", "relu"]),
        ("kernels: {a: {depth: 2}}", ["kernels.a", "exactly one of"]),
        ("kernels: {a: {family: ntk, nu: 2}}", ["kernels.a", "nu does not apply to ntk"]),
        ("kernels: {a: {family: ntk, dept: 2}}", ["kernels.a.dept", "did you mean 'depth'"]),
        ("kernels: {a: {family: matern, nu: 0.01}}", ["kernels.a.nu", "between 0.1 and 100"]),
        ("kernels: {a: {family: ntk, depth: 5000}}", ["kernels.a.depth", "from 1 to 1000"]),
        ("kernels: {a: {family: laplace, scale: 1e9}}", ["kernels.a.scale", "1e6"]),
        ("kernels: {a: {activation: tanh, weight_norm: 1e9}}", ["kernels.a.weight_norm"]),
        ("kernels: {a: {family: rbf}}", ["kernels.a", "gaussian"]),
        ("kernels: {a: {eigenvalues: [0, 0]}}", ["kernels.a", "above 0"]),
        ("kernels: {ntk: {family: ntk}}", ["kernels.ntk", "not built in"]),
        ("kernels: {a: {activation: rleu}}", ["kernels.a.activation", "relu"]),
        ("kernels: {a: {eigenvalues: [1, -1]}}", ["kernels.a.eigenvalues", "-1"]),
        ("figures: {widht: 3}", ["figures.widht", "did you mean 'width'"]),
    ],
)
def test_a_bad_config_is_refused_by_key(text, words):
    with pytest.raises(PipelineError) as refusal:
        plan_of(text)
    assert [word for word in words if word not in str(refusal.value)] == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"a:\n  dims: [3]\n  dims: [4]\n", r"dims: given twice .* line 3"),
        (b"a: " + 600 * b"[" + 600 * b"]", "more than 20 levels"),
        (b"a:\n\tdims: [3]\n", "line 2: this is not YAML.*spaces, not tabs"),
        (b"# caf\xe9\nseed: 1\n", "UTF-8"),
        (2**21 * b"#", "limit of 1 MB"),
        ("seed: 1\n".encode("utf-16"), "UTF-8"),
        (b"# seed: 1\n", "holds no settings"),
        (b"- seed: 1\n", "holds no settings"),
        (b"seed: 1\na: {sizes: [8, 050]}\n", "line 2: YAML would read 050 as an octal"),
        (b"a:\n  sizes:\n  - 0100\n", "line 3: YAML would read 0100"),
        (b"seed: 1:30\n", "line 1: YAML would read 1:30 as one number in base 60"),
        (b"a: {noises: 0:1:0.5}\n", "base 60"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(content, words, tmp_path):
    (tmp_path / "c.yaml").write_bytes(content)
    with pytest.raises(PipelineError, match=words):
        check_config_file(tmp_path / "c.yaml")


@pytest.mark.parametrize("text", ["0", "007", "08", "'050'", "0.050", "050.5", "1_000", "1e-03"])
def test_a_number_that_is_accepted_has_its_decimal_value(text, tmp_path):
    (tmp_path / "c.yaml").write_text(content := f"corollary_21: {{noises: [{text}]}}")
    check_config_file(tmp_path / "c.yaml")
    if number := float(text.strip("'")):
        assert plan_of(content).config["corollary_21"]["noises"] == [number]


def test_a_retired_key_is_named_and_has_no_effect(capsys):
    assert plan_of("remark_23: {sizes: [5]}").config == plan_of("{}").config
    assert "no longer used, and can be deleted: remark_23.sizes" in capsys.readouterr().err


def test_a_misspelt_job_function_is_refused_at_planning(fresh):
    fresh.edit(f"{CLAIM_FOLDER}/plan.py", ":squared_cosines", ":squared_cosine")
    fresh.run("--dry-run", succeeds=False)
    assert "does not define squared_cosine (did you mean 'squared_cosines'?)" in fresh.output
    assert "Traceback" not in fresh.output


def test_snakemake_refuses_before_any_job(fresh):
    fresh.run("--config", f"{CLAIM}={{dims: [1]}}", succeeds=False)
    assert f"{CLAIM}.dims" in fresh.output
    assert "Traceback" not in fresh.output
    assert not (fresh / "results").exists()


def test_spellings_of_a_number_give_one_plan():
    texts = ("{noises: [1e-3, 2], dims: 3}", "{dims: ['3'], noises: [2.0, 0.001]}")
    first, second = (plan_of(f"corollary_21: {text}") for text in texts)
    assert first.steps.keys() == second.steps.keys()


def test_the_large_record_has_the_shipped_settings_and_the_default_verdicts():
    large, default = (
        json.loads((ROOT / name).read_bytes())
        for name in ("benchmarks/large_verdicts.json", "results/verdicts.json")
    )
    config = plan_of((ROOT / "config/large.yaml").read_text()).config
    for ours, usual in zip(large["claims"], default["claims"], strict=True):
        assert (ours["id"], ours["verdict"]) == (usual["id"], usual["verdict"])
        assert ours["config"][ours["id"]].items() <= config[ours["id"]].items()


@pytest.mark.parametrize("preset", ["config", "quick", "large"])
def test_a_shipped_config_plans_every_claim_and_stage(preset):
    plan = plan_of((ROOT / f"config/{preset}.yaml").read_text())
    assert plan.config["claims"] == list(CLAIM_IDS)
    assert len({step.stage for step in plan.steps.values()}) == 9
    # The rule graph runs one way.
    for step in plan.steps.values():
        if step.folder in LEVELS:
            assert step.level == LEVELS[step.folder], step.description
    # The canonical form, which the report shows, is itself a config for the same run.
    assert plan_of(yaml.safe_dump(plan.config)).steps.keys() == plan.steps.keys()


def test_claims_share_samples_and_spectra():
    shared = {step.stage for step in plan_of("{}").steps.values() if len(step.claims) > 1}
    assert {"sample", "spectrum"} <= shared


def test_no_numerical_step_depends_on_plotting_code():
    from rfdual.pipeline.source_code import Sources

    sources = Sources()
    for step in plan_of("{}").steps.values():
        if step.stage not in ("figure", "notebook", "report"):
            names = {file.name for file in sources.closure(step.sources)}
            assert not names & {"plots.py", "figure.py", "figures.py", "headline.py"}, step.call


def test_requests_grow_with_size_and_attempt():
    def largest(n):
        plan = plan_of(f"{{claims: [corollary_21], corollary_21: {{sizes: [{n}]}}}}")
        return max(share_processes(plan), key=lambda task: task.memory_request())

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
    assert set(ACTIVATION_NAMES) == set(ACTIVATIONS)
