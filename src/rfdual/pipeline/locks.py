"""File locks, which the system releases when their holder dies, however it dies."""

import fcntl
from typing import IO

from rfdual.pipeline.errors import PipelineError, notify
from rfdual.pipeline.locations import RESULTS


def lock(name: str, *, wait: bool) -> IO[str]:
    """Hold a lock on this folder for as long as the returned file stays open."""
    RESULTS.resolve().mkdir(exist_ok=True)  # it may be a link to scratch space
    file = (RESULTS / f".{name}.lock").open("a")
    try:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        file.close()
        raise PipelineError(
            f"Another run is under way in {RESULTS.absolute().parent}. "
            "Wait for it, stop it, or use another --directory."
        ) from None
    except OSError as error:
        notify(f"Cannot lock this folder ({error.strerror}): start no second run.")
    return file
