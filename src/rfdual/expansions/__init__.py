"""Expansions of functions of x·y in spherical harmonics, from which kernels get their spectra."""
