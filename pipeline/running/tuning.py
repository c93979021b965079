"""Settings of the garbage collector and the allocator."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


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
    """For a process that is ours alone: the command line's, or a worker's."""
    gc.enable()
    gc.set_threshold(200_000, 50, 50)
    # Freeing one large block makes glibc reuse memory for arrays, where it would map fresh pages.
    bytes(30 << 20)


@cache
def prepare_heap() -> object:
    """Have Linux back a worker's heap with huge pages, which halves its page faults. It follows `tune_process`.

    NumPy asks for them under every large array, and the request outlasts the array. The last block is kept,
    and never touched, so that glibc does not hand back those below it.
    """
    import numpy as np

    blocks = [np.empty(28 << 20, np.uint8) for _ in range(5)]
    return blocks[-1]
