"""The experiments. The first rule has the body that all others inherit.

Each rule fills one folder of the cache. RUN looks up a job's inputs and requests in the plan.
"""

ENTRY = "results/cache/{folder}/{job}.zip"


rule compute_spectrum:
    """Eigenvalues and tails of a kernel on the sphere."""
    input:
        RUN.inputs(ENTRY),
    output:
        ENTRY,
    log:
        "results/logs/{folder}/{job}.log",
    benchmark:
        "results/benchmarks/{folder}/{job}.tsv"
    wildcard_constraints:
        folder="spectrum",
    localrule: True  # it takes seconds, so it is not sent to a cluster
    conda:
        "../envs/rfdual.yaml"
    threads: 1  # more would change the last bits, and tables must not depend on --cores
    resources:
        **RUN.resources(ENTRY),
    params:
        python=RUN.python,
        description=RUN.of(ENTRY, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"


use rule compute_spectrum as sample_data with:
    """Random points, weights or finite models."""
    wildcard_constraints:
        folder="sample",
    localrule: True


use rule compute_spectrum as label_data with:
    """Targets, labels or features on sampled points."""
    wildcard_constraints:
        folder="label",
    localrule: True


use rule compute_spectrum as fit_estimator with:
    """A fitted estimator, or its errors."""
    wildcard_constraints:
        folder="fit",
    localrule: False
    group:
        RUN.of(ENTRY, "group")


use rule fit_estimator as compute_complexity with:
    """The estimation side of the duality: I-complexities and worst-case errors."""
    wildcard_constraints:
        folder="complexity",


use rule fit_estimator as compute_approximation with:
    """The approximation side of the duality: how well features approximate a unit ball."""
    wildcard_constraints:
        folder="approximation",
