"""Lemma 9: the Barron norm is the least F_p norm over all weight distributions."""
