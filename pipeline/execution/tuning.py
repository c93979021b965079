"""Settings of the garbage collector and the allocator."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def paused_collection() -> Iterator[None]:
    """While millions of rows are made, none of them garbage, the collector would scan them again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def tune_process() -> None:
    """For a process that is ours alone: the command line's, or a worker's. Each setting saves a tenth of a run."""
    gc.enable()
    gc.set_threshold(200_000, 50, 50)
    # Freeing one large block makes glibc reuse memory for arrays, where it would map fresh pages.
    bytes(30 << 20)
