"""The `pyport` command."""

import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path


def _positive(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 1, not {text!r}")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("pyport", description="R's statistics in Python, with proof.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    check = command("check", "compare every port with R, or with recordings where there is no R")
    check.add_argument("names", nargs="*", metavar="NAME", help="only these functions")
    check.add_argument(
        "--cases", type=_positive, metavar="N", help="generated cases a function (100)"
    )
    check.add_argument("--seed", type=int, metavar="N", help="the seed of the generated cases (0)")
    check.add_argument("--live", action="store_true", help="fail if there is no R")
    check.add_argument(
        "--reference",
        type=Path,
        default=os.environ.get("PYPORT_R_REFERENCE") or None,
        metavar="PATH",
        help="take the R functions from this file or folder (default: $PYPORT_R_REFERENCE)",
    )
    examples = command("examples", "reproduce the published analyses, with figures and a web page")
    examples.add_argument(
        "names", nargs="*", metavar="NAME", help="only these, such as knn-cv or 41"
    )
    examples.add_argument(
        "--out",
        type=Path,
        default="pyport-examples",
        metavar="DIR",
        help="where to write (%(default)s)",
    )
    examples.add_argument(
        "--crime", type=Path, metavar="FILE", help="the book's crime.txt, for example 44"
    )
    for recorded in (check, examples):
        recorded.add_argument(
            "--record", action="store_true", help="renew the bundled recordings from R"
        )
    command("show", "print a function's R and Python side by side").add_argument(
        "name", metavar="NAME", help="R's or Python's name, such as knn.1 or knn_1"
    )
    return parser


def main(arguments: list[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    try:
        with tempfile.TemporaryDirectory() as scratch:
            from hypothesis.configuration import set_hypothesis_home_dir

            set_hypothesis_home_dir(scratch)  # Or it would litter the working directory.
            from pyport.parity import RecordingError, RError, RUnavailableError, RWorkerError

            try:
                return int(
                    importlib.import_module(f"pyport.cli.{options.pop('command')}").run(**options)
                )
            except (
                ValueError,
                OSError,
                RError,
                RUnavailableError,
                RWorkerError,
                RecordingError,
            ) as error:
                print(f"pyport: {error}", file=sys.stderr)
                return 2
            finally:
                set_hypothesis_home_dir(None)
    except KeyboardInterrupt:
        return 130
