"""Hashes of parameters, and the seeds that derive from them."""

import hashlib
import json
from typing import Any

from rfdual.protocol.job import Job


def _canonical(value: Any) -> Any:
    """2 and 2.0 hash alike, and so do a list and a tuple."""
    if isinstance(value, dict):
        return {key: _canonical(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def digest(value: Any) -> str:
    """A 96-bit hash of a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(_canonical(value), sort_keys=True).encode()).hexdigest()[:24]


def identity(job: Job, *, placed: bool = True) -> str:
    """What a job computes, leaving out its code and, unless ``placed``, its function's module."""
    inputs = {name: identity(source, placed=placed) for name, source in job.inputs.items()}
    function = job.target if placed else job.target.partition(":")[2]
    return digest([function, dict(job.params), inputs])


def job_seed(job: Job, root_seed: int) -> str | None:
    """The seed of a random job, in hexadecimal. Editing or moving its function keeps it."""
    return digest([root_seed, identity(job, placed=False)]) if job.random else None
