"""Theorem 19: the l_p-constrained random feature fit learns F_p."""
