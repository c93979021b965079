"""Output files that appear whole or not at all."""

import contextlib
import os
import shutil
from collections.abc import Iterator

from pipeline.errors import PipelineError, cause


@contextlib.contextmanager
def replacing(path: str, folder: bool = False) -> Iterator[str]:
    """Yields an empty file or folder beside `path`, which takes its place if nothing goes wrong."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".tfidf-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(target) and not (os.path.isdir if folder else os.path.isfile)(target):
            raise PipelineError(f"{path}: it is not a {'folder' if folder else 'regular file'}")
        if folder:
            os.mkdir(draft)
        else:
            os.close(os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o666))
        if os.path.exists(target):
            shutil.copymode(target, draft)
        yield draft
        if not folder:
            with open(draft, "rb+") as file:
                os.fsync(file.fileno())
        elif os.path.exists(target):
            os.rename(target, f"{draft}.old")
        os.replace(draft, target)
        shutil.rmtree(f"{draft}.old", ignore_errors=True)
    except OSError as error:
        raise PipelineError(f"{path}: cannot write it: {cause(error)}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with contextlib.suppress(OSError):
            os.remove(draft)
