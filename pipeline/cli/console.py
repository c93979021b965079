"""Running a command: messages, progress and the exit status."""

import gc
import io
import sys
from collections.abc import Iterable

import click

from pipeline.cli.commands import commands
from pipeline.errors import NothingToRead, PipelineError, UsageError, cause
from pipeline.execution.tuning import tune_process
from pipeline.output.escaping import one_line, without_passwords
from pipeline.reporting import Reporter, T


def say(message: str) -> None:
    print(f"tfidf: {one_line(without_passwords(message))}", file=sys.stderr, flush=True)


class Console(Reporter):
    def show_warning(self, message: str) -> None:
        say(message)

    def announce(self, message: str) -> None:
        say(message)

    def track(self, steps: Iterable[T], total: int, label: str) -> Iterable[T]:
        # A bar would break up results that are going to the same terminal.
        if total < 4 or not sys.stderr.isatty() or (label in ("scoring", "comparing") and sys.stdout.isatty()):
            return steps
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # its thread would rule out forking workers
        return tqdm(steps, label, total, leave=False, bar_format="{desc} {percentage:3.0f}% {bar} {remaining}")


def run(arguments: list[str]) -> int:
    tune_process()
    console = Console()
    if not arguments:
        arguments = ["--help"]
    if arguments[0] not in (*commands.commands, "--help", "-h", "--version"):
        arguments = ["keywords", *arguments]
    if sys.stderr.encoding.lower() in ("ascii", "ansi_x3.4-1968") and isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        commands.main(arguments, "tfidf", standalone_mode=False, obj=console)
    except (click.UsageError, UsageError) as error:
        say(error.format_message() if isinstance(error, click.UsageError) else str(error))
        return 2
    except click.Abort:
        return 130
    except NothingToRead as error:
        if not console.problems:
            say(str(error))
        return 1
    except (PipelineError, OSError, MemoryError) as error:
        say("there is not enough memory for this job" if isinstance(error, MemoryError) else cause(error))
        return 1
    finally:
        gc.freeze()  # spares the interpreter a last sweep through every dictionary
    return 1 if console.problems else 0
