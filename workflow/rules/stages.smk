"""One rule for each stage. A job's key names its inputs, parameters and code, so its output is
never out of date: inputs are ancient, and a change leads to another key."""


wildcard_constraints:
    key="[0-9a-f]{24}",


# These take seconds, so on a cluster they run where Snakemake does.
localrules:
    sample_data,
    compute_spectrum,
    aggregate_statistics,
    render_figure,
    execute_notebook,
    render_report,


STAGES = {
    "sample_data": "sample",
    "fit_estimator": "fit",
    "compute_spectrum": "spectrum",
    "compute_complexity": "complexity",
    "compute_approximation": "approximation",
    "aggregate_statistics": "aggregate",
    "render_figure": "figure",
    "execute_notebook": "notebook",
    "render_report": "report",
}

for rule_name, stage in STAGES.items():

    rule:
        name:
            rule_name
        input:
            lambda wildcards: ancient(RUN.inputs(wildcards)),
        output:
            f"results/cache/{stage}/{{key}}.zip",
        log:
            f"results/logs/{stage}/{{key}}.log",
        benchmark:
            f"results/benchmarks/{stage}/{{key}}.tsv"
        params:
            description=lambda wildcards: RUN.step(wildcards).description,
        message:
            "{params.description}"
        group:
            RUN.group if stage in ("fit", "complexity", "approximation") else None
        # More BLAS threads would change the last bits, and tables must not depend on --cores.
        threads: 1
        resources:
            mem_mb=lambda wildcards, attempt: RUN.step(wildcards).memory_request(attempt),
            runtime=lambda wildcards, attempt: RUN.step(wildcards).runtime_request(attempt),
        shell:
            "{PYTHON:q} rfdual.pipeline.job {wildcards.key} {log:q}"
