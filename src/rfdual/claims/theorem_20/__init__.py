"""Theorem 20: the dual kernel's spectral tail bounds the uniform minimax error from below."""
