"""Config, plan, cache and job entry point behind the Snakemake rules."""
