# A study for a cluster; docs/clusters.md gives its size.
memory_limit_mb: 64000
