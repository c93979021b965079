"""Starting worker processes that never outlive their job."""

import os
import signal
import threading
import time
from concurrent.futures import Executor
from functools import cache

from pipeline.execution.scratch import remove_folder
from pipeline.execution.tuning import tune_process


@cache
def usable_cores() -> int:
    """The cores that this process may use, within a container's quota."""
    from loky import cpu_count

    return int(cpu_count())


def start_pool(workers: int, folder: str) -> Executor:
    settings = (os.getpid(), folder)
    # Forking saves each worker its imports, but is safe only while there is one thread.
    if os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) == 1:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        return ProcessPoolExecutor(workers, get_context("fork"), _start_worker, settings)
    # Unlike the standard library, loky spawns without running the user's script again.
    import loky

    environment = {"OPENBLAS_NUM_THREADS": "1", "LOKY_MAX_MEMORY_LEAK_SIZE": str(1 << 40)}
    pool: Executor = loky.ProcessPoolExecutor(workers, initializer=_start_worker, initargs=settings, env=environment)
    return pool


def _start_worker(parent: int, folder: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    tune_process()
    threading.Thread(target=_watch, args=(parent, folder), daemon=True).start()


def _watch(parent: int, folder: str) -> None:
    """Leave when the parent has given up or been killed, and clean up after it."""
    parent_is_visible = os.getppid() == parent  # on Windows a launcher stands in between
    while os.path.isdir(folder) and (os.getppid() == parent or not parent_is_visible):
        time.sleep(0.2)
    remove_folder(folder)
    os._exit(0)
