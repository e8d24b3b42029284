"""The `pyport` command. Each subcommand is the function `run` of the module of its name."""

import importlib
import io
import sys

from pyport.cli.arguments import parse
from pyport.parity.bridge.rscript import ending_cleanly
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
    options = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        command = importlib.import_module(f"pyport.cli.{options.pop('command')}")
        with ending_cleanly():
            return int(command.run(**options))
    except _ERRORS as error:
        print(f"pyport: {error}", file=sys.stderr)
        return _FAILED
    except KeyboardInterrupt:
        return _INTERRUPTED
