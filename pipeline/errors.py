"""What can go wrong, in words meant for the user."""

from importlib import import_module
from pathlib import Path
from types import ModuleType


class PipelineError(Exception):
    """The job cannot be done. The message is one line that names the cause."""


class UsageError(PipelineError, ValueError):
    """The call itself is wrong."""


class NothingToRead(PipelineError):
    """No source gave a document."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__("; ".join(problems[:3]) or "there are no documents")


class PipelineWarning(UserWarning):
    """Part of the input was left out or may be misjudged, and the job went on."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        root = Path(__file__).parent.parent
        clone = f'pip install "{root}[{extra}]"'
        command = clone if (root / "pyproject.toml").exists() else f'pip install "tfidf-pipeline[{extra}]"'
        raise PipelineError(f"this needs the '{extra}' extra ({error}); install it with: {command}") from None


def cause(error: BaseException) -> str:
    """An exception as the end of a one-line message."""
    text = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return " ".join(text.split()) or type(error).__name__
