# Snakemake's Slurm executor. Memory and runtime come from each job's size; see docs/clusters.md.
executor: slurm
jobs: 100
latency-wait: 60

# One core for each submission, so that a group's members run in turn and their runtimes add up.
cores: 1
local-cores: 2
group-components: {short_fit: 10, short_complexity: 10, short_approximation: 10}

# squeue answers on clusters without accounting too, where sacct would be polled for ever.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
