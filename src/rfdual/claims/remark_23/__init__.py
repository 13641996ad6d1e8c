"""Remark 23: the true rate under noise, and densities that are not uniform."""
