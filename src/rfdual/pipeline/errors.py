"""Failures whose message says all that a user needs."""


class PipelineError(ValueError):
    """Shown as its message alone, without a traceback."""
