"""`python -m pipeline` and `tfidf`."""

import os
import signal
import sys


def main() -> None:
    # Only --learn uses BLAS, briefly. Its threads would slow start-up and rule out forking workers.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # As exceptions, these signals let temporary files be removed.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    try:
        from pipeline.cli.console import run

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
