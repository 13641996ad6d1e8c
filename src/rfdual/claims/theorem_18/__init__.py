"""Theorem 18: random features approximate a whole F_p ball."""
