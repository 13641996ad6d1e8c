"""Forwards to ``worst_case``."""

from rfdual.complexity.worst_case import pointwise_complexity as pointwise_complexity
