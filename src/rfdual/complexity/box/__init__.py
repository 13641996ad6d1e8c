"""Worst cases over a box, for stationary kernels."""
