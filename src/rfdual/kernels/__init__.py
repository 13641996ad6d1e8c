"""Kernels as functions of two points, apart from any domain or spectrum."""
