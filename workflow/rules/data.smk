"""Spectra and random data. They take seconds, so on a cluster they run where Snakemake does.

Every rule has one thread: more would change the last bits, and tables must not depend on --cores.
"""

SPECTRUM = "results/cache/spectrum/{job}.zip"


rule compute_spectrum:
    """Eigenvalues and tails of a kernel on the sphere."""
    input:
        RUN.inputs(SPECTRUM),
    output:
        SPECTRUM,
    log:
        "results/logs/spectrum/{job}.log",
    benchmark:
        "results/benchmarks/spectrum/{job}.tsv"
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(SPECTRUM),
    params:
        python=RUN.python,
        description=RUN.of(SPECTRUM, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"


SAMPLE = "results/cache/sample/{job}.zip"


rule sample_data:
    """Random points, weights or finite models."""
    input:
        RUN.inputs(SAMPLE),
    output:
        SAMPLE,
    log:
        "results/logs/sample/{job}.log",
    benchmark:
        "results/benchmarks/sample/{job}.tsv"
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(SAMPLE),
    params:
        python=RUN.python,
        description=RUN.of(SAMPLE, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"


LABELS = "results/cache/label/{job}.zip"


rule label_data:
    """Targets, labels or features on sampled points."""
    input:
        RUN.inputs(LABELS),
    output:
        LABELS,
    log:
        "results/logs/label/{job}.log",
    benchmark:
        "results/benchmarks/label/{job}.tsv"
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(LABELS),
    params:
        python=RUN.python,
        description=RUN.of(LABELS, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"
