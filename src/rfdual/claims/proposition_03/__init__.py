"""Proposition 3: the I-complexity is the noiseless minimax error, up to a factor 2."""
