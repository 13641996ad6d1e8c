"""Estimators on the sampled data."""

FIT = "results/cache/fit/{job}.zip"


rule fit_estimator:
    """A fitted estimator, or its errors."""
    input:
        RUN.inputs(FIT),
    output:
        FIT,
    log:
        "results/logs/fit/{job}.log",
    benchmark:
        "results/benchmarks/fit/{job}.tsv"
    group:
        RUN.of(FIT, "group")
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(FIT),
    params:
        python=RUN.python,
        description=RUN.of(FIT, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"
