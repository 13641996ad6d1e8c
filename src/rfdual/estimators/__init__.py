"""Solvers, and thin scikit-learn classes over them."""
