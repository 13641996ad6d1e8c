"""Each use of Snakemake's internals, on a workflow of two rules and in this process."""

import itertools
import json
import signal
from pathlib import Path

import pytest

from rfdual.cli import run_progress
from rfdual.pipeline.snakemake_adapter import run_snakemake

SNAKEFILE = """
import json
from pathlib import Path
from rfdual.pipeline.snakemake_adapter import WorkflowAdapter, ancient, logger

ADAPTER = WorkflowAdapter(workflow)

def probe(wildcards):
    seen = vars(ADAPTER) | {"_workflow": None}
    for name in ("runs_jobs", "is_local", "keeps_going", "targets_one_rule"):
        seen[name] = getattr(ADAPTER, name)()
    seen["only_make"] = ADAPTER.targets_only("make")
    seen["forces_file"] = ADAPTER.forces_file(["made.txt"])
    seen["forces_rule_of"] = ADAPTER.forces_rule_of("made.txt")
    if config.get("clear"):
        ADAPTER.clear_killed_run()
    if config.get("hide"):
        from snakemake.spawn_jobs import SpawnedJobArgsFactory
        jobs = SpawnedJobArgsFactory(workflow)
        def arguments():
            config = jobs.workflow_property_to_arg("config_settings.config_args", flag="--config")
            return jobs.get_configfiles_arg() + config
        before = arguments()
        ADAPTER.hide_config_from_jobs()
        seen["job_arguments"] = [before, arguments()]
    Path("seen.json").write_text(json.dumps(seen, default=str))
    return []

onstart:
    scheduled = ADAPTER.scheduled_outputs()
    Path("scheduled.json").write_text(json.dumps(list(scheduled.values())))
    for _ in range(2):
        logger.warning("Mind the gap")
    logger.info("Planned", extra={"job_seconds": dict.fromkeys(scheduled, 2.0)})

rule all:
    default_target: True
    input: "made.txt"

rule make:
    input: probe, ancient("source.txt")
    output: "made.txt"
    log: "made.log"
    params: status=config.get("status", 0)
    shell: "echo new > {output}; exit {params.status}"
"""


@pytest.fixture
def snakemake(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Snakefile").write_text(SNAKEFILE)
    Path("source.txt").touch()
    handler = signal.getsignal(signal.SIGTERM)

    def run(arguments="", plugin=None, status=0):
        with pytest.raises(SystemExit) as ended:
            run_snakemake(["--scheduler=greedy", "--cores=1", *arguments.split()], plugin)
        assert ended.value.code == status
        return json.loads(Path("seen.json").read_text())

    yield run
    signal.signal(signal.SIGTERM, handler)


def true_in(seen):
    return {name for name, value in seen.items() if value is True}


PLAIN = {"is_main_process", "is_local", "targets_one_rule"}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", PLAIN | {"runs_jobs"}),
        ("-n", PLAIN),
        ("--dag", PLAIN - {"is_local"}),
        ("-n --sdm conda", PLAIN | {"uses_conda"}),
        ("-n --keep-going", PLAIN | {"keeps_going"}),
        ("-n -R make", PLAIN - {"targets_one_rule"} | {"forces_rule_of"}),
        ("-n -f made.txt", PLAIN - {"targets_one_rule"} | {"forces_file"}),
        ("-n make", PLAIN | {"only_make"}),
        ("-n all make", PLAIN - {"targets_one_rule"}),
        ("-n --mode subprocess", PLAIN - {"is_main_process"}),
    ],
)
def test_the_options_are_seen(snakemake, arguments, expected):
    assert true_in(snakemake(arguments)) == expected


def test_a_cluster_is_not_local(snakemake):
    pytest.importorskip("snakemake_executor_plugin_cluster_generic")
    cluster = "--executor cluster-generic --cluster-generic-submit-cmd false --jobs 1"
    Path("made.txt").touch()  # so that nothing is submitted
    seen = snakemake(cluster)
    assert not seen["is_local"]


@pytest.mark.parametrize("prefix", ["", "    prefix: 'inner'\n"])
def test_a_module_and_its_prefix_are_seen(snakemake, prefix):
    Path("inner").mkdir()
    Path("inner/source.txt").touch()
    Path("Outer").write_text(f"module m:\n    snakefile: 'Snakefile'\n{prefix}use rule * from m\n")
    seen = snakemake("-n make --snakefile Outer")
    assert seen["is_module"] and seen["has_prefix"] == bool(prefix)


def test_config_files_are_seen_and_hidden_from_jobs(snakemake):
    Path("mine.yaml").write_text("a: 1")
    seen = snakemake("--configfile mine.yaml --config hide=1")
    assert [Path(file).name for file in seen["config_files"]] == ["mine.yaml"]
    before, after = seen["job_arguments"]
    assert "--configfiles" in before and "--config " in before and after == ""


def test_the_locks_of_a_killed_run_are_cleared(snakemake):
    Path(".snakemake/locks").mkdir(parents=True)
    Path(".snakemake/locks/0.output.lock").write_text("made.txt\n")
    snakemake(status=1)
    snakemake("--config clear=1")


def test_only_jobs_that_run_are_scheduled_and_an_ancient_input_starts_none(snakemake):
    snakemake()
    assert sorted(json.loads(Path("scheduled.json").read_text())) == [[], ["made.txt"]]
    Path("made.txt").write_text("old")
    Path("source.txt").write_text("newer")
    snakemake()
    assert Path("made.txt").read_text() == "old"


def test_the_bar_follows_the_log_events(snakemake, monkeypatch, capsys):
    steps = []
    monkeypatch.setattr(run_progress.tqdm, "update", lambda bar, seconds: steps.append(seconds))
    snakemake(plugin=run_progress)
    shown = capsys.readouterr().err
    assert steps == [2.0, 2.0] and "Finished" not in shown
    assert shown.count("Mind the gap") == 1
    snakemake("-F --config status=1", plugin=run_progress, status=1)
    assert "A job of make failed.\nrfdual:   See made.log\n" in capsys.readouterr().err


def test_in_a_log_each_update_of_the_bar_has_a_line(snakemake, monkeypatch, capsys):
    clock = itertools.count(step=60)  # so that no update is skipped as too soon after the last
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("LINES", "24")
    monkeypatch.setattr("tqdm.std.time", lambda: next(clock))
    snakemake(plugin=run_progress)
    bars = [line for line in capsys.readouterr().err.split("\n") if "%" in line]
    assert {line.count("%") for line in bars} == {1}
    assert {int(line.partition("%")[0]) for line in bars} == {0, 50, 100}
