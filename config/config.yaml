# The default study. Another config file changes only the keys that it names.
# README.md in this folder explains every key.
format: 1
seed: 0
memory_limit_mb: 4000
# claims: [corollary_21, corollary_24]   # a selection; without it, every claim runs
