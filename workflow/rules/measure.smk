"""The two sides of the duality. Neither rule reads a result of the other."""

COMPLEXITY = "results/cache/complexity/{job}.zip"


rule compute_complexity:
    """The estimation side: I-complexities and worst-case errors."""
    input:
        RUN.inputs(COMPLEXITY),
    output:
        COMPLEXITY,
    log:
        "results/logs/complexity/{job}.log",
    benchmark:
        "results/benchmarks/complexity/{job}.tsv"
    group:
        RUN.of(COMPLEXITY, "group")
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(COMPLEXITY),
    params:
        python=RUN.python,
        description=RUN.of(COMPLEXITY, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"


APPROXIMATION = "results/cache/approximation/{job}.zip"


rule compute_approximation:
    """The approximation side: how well features span a ball."""
    input:
        RUN.inputs(APPROXIMATION),
    output:
        APPROXIMATION,
    log:
        "results/logs/approximation/{job}.log",
    benchmark:
        "results/benchmarks/approximation/{job}.tsv"
    group:
        RUN.of(APPROXIMATION, "group")
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(APPROXIMATION),
    params:
        python=RUN.python,
        description=RUN.of(APPROXIMATION, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"
