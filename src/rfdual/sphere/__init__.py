"""Dot-product kernels on the sphere: activations, harmonics, spectra and zonal targets."""
