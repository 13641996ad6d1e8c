"""Finite models, and the two sides of the duality on them."""
