"""What several claims share: jobs, comparisons, table summaries and plot style."""
