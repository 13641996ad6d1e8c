"""From measurements to verdicts. update() keeps a published file in place until its successor is whole."""

TABLE = "results/tables/{table}"


rule aggregate_statistics:
    """A claim's tidy table, with its checks and verdict."""
    input:
        RUN.inputs(TABLE),
    output:
        update(TABLE),
    log:
        "results/logs/aggregate/{table}.log",
    benchmark:
        "results/benchmarks/aggregate/{table}.tsv"
    wildcard_constraints:
        table=RUN.names_in("results/tables"),
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(TABLE),
    params:
        python=RUN.python,
        description=RUN.of(TABLE, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"


rule collect_verdicts:
    """Every verdict in one file. Each table adds its own as it is made."""
    input:
        RUN.target("aggregate"),
    output:
        update("results/verdicts.json"),
    log:
        "results/logs/verdicts.log",
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    params:
        python=RUN.python,
    shell:
        "{params.python} rfdual.pipeline.publish 2> {log:q}"
