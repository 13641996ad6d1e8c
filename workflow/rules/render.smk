"""What a reader sees. Asking for one file of a job brings the job's other files too."""

FIGURE = "figures/{figure}"


rule render_figure:
    """A claim's figures and their panels, drawn from its table alone."""
    input:
        RUN.inputs(FIGURE),
    output:
        update(FIGURE),
    log:
        "results/logs/figure/{figure}.log",
    benchmark:
        "results/benchmarks/figure/{figure}.tsv"
    wildcard_constraints:
        figure=RUN.names_in("figures"),
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(FIGURE),
    params:
        python=RUN.python,
        description=RUN.of(FIGURE, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"


NOTEBOOK = "results/notebooks/{notebook}"


rule execute_notebook:
    """A claim's notebook, run with papermill."""
    input:
        RUN.inputs(NOTEBOOK),
    output:
        update(NOTEBOOK),
    log:
        "results/logs/notebook/{notebook}.log",
    benchmark:
        "results/benchmarks/notebook/{notebook}.tsv"
    wildcard_constraints:
        notebook=RUN.names_in("results/notebooks"),
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(NOTEBOOK),
    params:
        python=RUN.python,
        description=RUN.of(NOTEBOOK, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"


PAGE = "results/report/{page}"


rule render_report:
    """The HTML report, with a copy of all that it links."""
    input:
        RUN.inputs(PAGE),
    output:
        update(PAGE),
    log:
        "results/logs/report/{page}.log",
    benchmark:
        "results/benchmarks/report/{page}.tsv"
    wildcard_constraints:
        page=RUN.names_in("results/report"),
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    threads: 1
    resources:
        **RUN.resources(PAGE),
    params:
        python=RUN.python,
        description=RUN.of(PAGE, "description"),
    message:
        "{params.description}"
    shell:
        "{params.python} rfdual.pipeline.worker {output:q} {log:q}"
