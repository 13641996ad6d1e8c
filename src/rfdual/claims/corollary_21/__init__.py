"""Corollary 21: the spectral floor under every estimator's uniform error."""
