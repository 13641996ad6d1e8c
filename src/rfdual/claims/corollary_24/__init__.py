"""Corollary 24: powers of ReLU suffer the curse of dimension in uniform learning."""
