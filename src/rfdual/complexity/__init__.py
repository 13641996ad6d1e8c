"""I-complexities of RKHS balls, and worst-case approximation errors."""
