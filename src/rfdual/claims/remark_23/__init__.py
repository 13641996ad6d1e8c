"""Remark 23: the best rate under noise, and densities that are not uniform."""
