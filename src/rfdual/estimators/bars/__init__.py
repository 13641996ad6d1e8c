"""Error bars from labels; docs/methods/error-bars.md has the proofs."""
