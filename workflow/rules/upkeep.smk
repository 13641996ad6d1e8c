"""The only rules that remove results.
"""

rule clean_cache:
    """Delete the cache entries that neither the config nor an existing output needs."""
    input:
        RUN.target(),
    log:
        "results/logs/clean_cache.log",
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    params:
        python=RUN.python,
    shell:
        "{params.python} rfdual.pipeline.upkeep cache 2>&1 | tee {log:q}"


rule clean_stale:
    """Move the files made with another config or code to results/replaced."""
    input:
        RUN.target(),
    log:
        "results/logs/clean_stale.log",
    localrule: True
    conda:
        "../envs/rfdual.yaml"
    params:
        python=RUN.python,
    shell:
        "{params.python} rfdual.pipeline.upkeep stale 2>&1 | tee {log:q}"
