"""Settings for a process that is ours alone: the command line's, or a worker's."""

import gc


def tune_process() -> None:
    gc.set_threshold(200_000, 50, 50)
    # Freeing one large block makes glibc reuse memory for arrays, where it would map fresh pages.
    bytes(30 << 20)
