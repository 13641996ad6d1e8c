"""Replicates arXiv:2305.05642v1. The rules are in workflow/rules; docs/architecture.md explains."""

import os
import sys
from pathlib import Path

HERE = Path(workflow.basedir)
if (HERE / "src" / "rfdual").is_dir():
    # A checkout runs its own sources, here and in its jobs, whatever is installed.
    sys.path.insert(0, str(HERE / "src"))
    os.environ["PYTHONPATH"] = os.pathsep.join(
        filter(None, [str(HERE / "src"), os.environ.get("PYTHONPATH")])
    )

from rfdual.claims.registry import CLAIM_IDS
from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.publish import publish
from rfdual.pipeline.run import Run

PYTHON = [sys.executable, "-P", "-m"]


def plainly(action, *arguments, **options):
    """Snakemake would add a traceback to any other exception."""
    try:
        return action(*arguments, **options)
    except PipelineError as error:
        sys.exit(str(error))


if workflow.is_main_process:

    configfile: str(HERE / "config" / "config.yaml")

    RUN = plainly(Run.from_config, config, workflow.configfiles)
else:
    RUN = Run.under_way()


onstart:
    plainly(RUN.start)
    # Cluster jobs read the frozen plan. Were they handed the config, an edit could crash them.
    workflow.config_settings.configfiles = []
    workflow.config_settings.config_args = None


onerror:
    print(plainly(publish, RUN.plan))


report: "workflow/report/workflow.rst"


TARGETS = {
    # The marked files are those that `snakemake --report` shows.
    "all": RUN.entries() + [report(path, **details) for path, details in RUN.exhibits()],
    "report": RUN.entries(),
    "notebooks": RUN.entries(without=["report"]),
    "figures": RUN.entries(without=["notebook", "report"]),
    "tables": RUN.entries(without=["figure", "notebook", "report"]),
} | {claim: lambda _, claim=claim: plainly(RUN.entries, claim=claim) for claim in CLAIM_IDS}

# Having no output, a target always runs: it copies what differs from the cache to the fixed paths.
# Snakemake would count a benchmark file as an output, so only the stages have one.
for target, entries in TARGETS.items():

    rule:
        name:
            target
        localrule: True
        input:
            entries,
        log:
            f"results/logs/{target}.log",
        message:
            f"Publishing {target}"
        threads: 1
        resources:
            mem_mb=200,
            runtime=5,
        shell:
            "{PYTHON:q} rfdual.pipeline.publish 2>&1 | tee {log:q}"


include: "workflow/rules/stages.smk"
include: "workflow/rules/upkeep.smk"
