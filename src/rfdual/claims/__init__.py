"""One package for each statement of the paper: its jobs, its checks and its figure."""
