rule clean_cache:
    """Remove the cache entries that the current config does not use."""
    localrule: True
    log:
        "results/logs/clean_cache.log",
    threads: 1
    resources:
        mem_mb=200,
        runtime=5,
    shell:
        "{PYTHON:q} rfdual.pipeline.upkeep 2>&1 | tee {log:q}"
