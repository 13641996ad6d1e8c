"""Theorem 22: the uniform error of least squares on the RKHS ball."""
