"""Keeps an import that the manual of release 0.1.0 shows."""

from rfdual.claims.theorem_18.worst_approximation import FeatureSpan as FeatureSpan
