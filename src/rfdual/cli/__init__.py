"""The rfdual command: one module for each subcommand."""
