"""Worst cases over the whole sphere, from a kernel's spectrum."""
