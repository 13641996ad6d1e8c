"""Corollary 26: smooth activations make uniform learning tractable."""
