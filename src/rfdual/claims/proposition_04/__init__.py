"""Proposition 4: the I-complexity bounds the minimax risk under noise from below."""
