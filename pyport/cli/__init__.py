"""The `pyport` command. Each subcommand is the function `run` of the module of its name."""

import importlib
import io
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from pyport.cli.arguments import make_parser
from pyport.parity.errors import RecordingError, RError, RUnavailableError, RWorkerError

_ERRORS = ValueError, OSError, RError, RUnavailableError, RWorkerError, RecordingError
_FAILED = 2
_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        # Redirected on Windows, a stream takes only the characters of a code page.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = vars(make_parser().parse_args(arguments))
    try:
        with _hypothesis_elsewhere():
            command = importlib.import_module(f"pyport.cli.{options.pop('command')}")
            return int(command.run(**options))
    except _ERRORS as error:
        print(f"pyport: {error}", file=sys.stderr)
        return _FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED


@contextmanager
def _hypothesis_elsewhere() -> Iterator[None]:
    """Keep hypothesis from littering the working directory."""
    from hypothesis.configuration import set_hypothesis_home_dir

    with tempfile.TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
