# Snakemake reads this on every run, and it overrides --profile, so it sets no resources.
# Results are the same without it, as in a module, but runs are slower and print more.

# Cache keys decide what reruns, not Snakemake's record of earlier parameters and code.
rerun-triggers: [mtime]
# Files are written atomically, and the workflow has its own lock, which a killed run does not keep.
ignore-incomplete: true
nolock: true
keep-incomplete: true  # else one failure in a cluster group deletes its finished members
scheduler: greedy
quiet: [reason]  # the reasons would be long lists of cache files
