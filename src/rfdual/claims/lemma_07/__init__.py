"""Lemmas 7 and 35: every RKHS is a random feature space with the same spectrum."""
