"""Lemma 17: Rademacher complexities of the conjugate balls."""
