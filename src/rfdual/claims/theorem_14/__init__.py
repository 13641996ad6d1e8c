"""Theorem 14: the duality with noisy observations and regularised coefficients."""
