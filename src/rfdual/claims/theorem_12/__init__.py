"""Theorem 12: estimation equals approximation in the interpolation regime."""
