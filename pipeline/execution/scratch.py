"""A private temporary folder where batches wait between passes."""

import contextlib
import os
import pickle
import shutil
import tempfile
from dataclasses import dataclass
from functools import lru_cache
from typing import Any


@dataclass(frozen=True)
class Spilled:
    path: str

    @classmethod
    def of(cls, value: object, folder: str) -> "Spilled":
        handle, path = tempfile.mkstemp(dir=folder)
        with open(handle, "wb") as file:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
        return cls(path)

    def load(self) -> Any:
        with open(self.path, "rb") as file:
            return pickle.load(file)


class Shared(Spilled):
    """Read once per process, since every job needs it."""

    def load(self) -> Any:
        return _load_once(self.path)


@lru_cache(2)  # frequencies and a tagger
def _load_once(path: str) -> Any:
    return Spilled(path).load()


def remove_folder(folder: str) -> None:
    # Renamed first, so that a worker that is still running cannot add a file meanwhile.
    with contextlib.suppress(OSError):
        os.rename(folder, f"{folder}-done")
        folder = f"{folder}-done"
    shutil.rmtree(folder, ignore_errors=True)
