"""The arguments of each subcommand."""

import functools
import os
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any


def _positive(text: str) -> int:
    if not text.isdigit() or int(text) < 1:
        raise ArgumentTypeError(f"must be a whole number of at least 1, not {text!r}")
    return int(text)


def _pair(text: str) -> tuple[str, str]:
    r_name, _, python_name = text.rpartition("=")
    if not (r_name and python_name):
        raise ArgumentTypeError(f"must be two names, as in train.X=features, not {text!r}")
    return r_name, python_name


def _compare(parser: ArgumentParser) -> None:
    """run an R script and its Python port, and compare them value by value"""
    add = parser.add_argument
    add("r_file", type=Path, metavar="R_FILE", help="an .R, .Rmd or .qmd file")
    add("python_file", type=Path, metavar="PYTHON_FILE", help="a .py or .ipynb file")
    repeated = functools.partial(add, action="append", default=[], metavar="NAME")
    repeated("--pair", type=_pair, metavar="R=PYTHON", help="compare variables of unlike names")
    repeated("--take", help="give Python R's value of this variable, and R's random stream")
    repeated("--ignore", help="excuse a value, by its R variable, printed code, line or file")
    repeated("--ignore-python", metavar="LINE", help="excuse what Python prints here, or a file")
    repeated("--only", help="prove only this value or file")
    repeated("--positions", help="this value counts from 0 in Python and from 1 in R")
    add("--rtol", type=float, metavar="X", help="the relative tolerance (1.5e-8)")
    add("--atol", type=float, metavar="X", help="the absolute tolerance")
    add("--seed", type=int, metavar="N", help="seed both sides before they start")
    add("--cwd", type=Path, metavar="DIR", help="start both in a copy of this folder")
    repeated("--share", type=Path, metavar="PATH", help="link this large input, and do not copy it")
    add("--fresh", action="store_true", help="run R again, even if its last run could be reused")
    add("--keep", type=Path, metavar="DIR", help="save the files that each side wrote")
    add("--html", type=Path, metavar="FILE", help="write a page with the scripts side by side")
    add("--json", type=Path, metavar="FILE", help="write the rows as JSON")
    parser.epilog = "Arguments after -- go to both scripts."


def _capture(parser: ArgumentParser) -> None:
    """record the calls that R code makes, and replay them on a Python port"""
    add = parser.add_argument
    add("r_file", nargs="?", type=Path, metavar="R_FILE", help="an .R, .Rmd or .qmd file to run")
    repeated = functools.partial(add, action="append", default=[], metavar="NAME")
    repeated("--package", help="run this package's examples and tests; a name or a source folder")
    repeated("--function", help="record this function, such as boot::inv.logit (a package's all)")
    repeated("--port", metavar="MODULE[:NAME]", help="replay on this function, or by like name")
    repeated("--exclude", help="this function needs no port and no test")
    add("--out", type=Path, metavar="DIR", help="write a pytest file and its recordings")
    add("--json", type=Path, metavar="FILE", help="write what was found as JSON")
    repeated("--share", type=Path, metavar="PATH", help="link this large input, and do not copy it")
    add("--direct", action="store_true", help="leave out the calls that packages' functions make")
    add("--limit", type=_positive, default=100, metavar="N", help="calls kept a function (100)")
    add("--rtol", type=float, default=0, metavar="X", help="the relative tolerance (0)")
    add("--atol", type=float, default=0, metavar="X", help="the absolute tolerance (0)")
    add("--nan-is-na", action="store_true", help="let NaN stand for R's NA")
    add("--raises", metavar="ERROR", help="what Python may raise where R stops, as ValueError")
    add("--positions", action="store_true", help="results count from 0 in Python and from 1 in R")
    repeated("--only", help="compare only this part of each result")
    repeated("--ignore", help="leave out this part of each result")


def _check(parser: ArgumentParser) -> None:
    """compare every port with R, or with recordings where there is no R"""
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="only these functions")
    add("--cases", type=_positive, metavar="N", help="generated cases a function (100)")
    add("--seed", type=int, metavar="N", help="the seed of the generated cases (0)")
    add("--live", action="store_true", help="fail if there is no R")
    add("--record", action="store_true", help="renew the bundled recordings from R")
    _add_reference(parser)


def _add_reference(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reference",
        type=Path,
        default=os.environ.get("PYPORT_R_REFERENCE") or None,
        metavar="PATH",
        help="take the published R from this file or folder (default: $PYPORT_R_REFERENCE)",
    )


def _examples(parser: ArgumentParser) -> None:
    """reproduce the published analyses, with figures and a web page"""
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="only these, such as knn-cv or 41")
    add("--out", type=Path, default="pyport-examples", metavar="DIR", help="where to write")
    add("--crime", type=Path, metavar="FILE", help="the book's crime.txt, for example 44")
    add("--record", action="store_true", help="renew the bundled recordings from R")


def _data(parser: ArgumentParser) -> None:
    """save a data set of an R package as an .rds file, for base.read_rds"""
    parser.add_argument("name", metavar="PACKAGE::NAME", help="such as MASS::Boston or mtcars")
    parser.add_argument("--out", type=Path, metavar="FILE", help="where to save it (NAME.rds)")


def _show(parser: ArgumentParser) -> None:
    """say what to write in Python for an R function, or for each one that a script calls"""
    add = parser.add_argument
    add("name", metavar="NAME", help="a function, an .R, .Rmd or .qmd file, or a folder of them")
    add("--json", type=Path, nargs="?", const="-", metavar="FILE", help="print JSON, or write it")
    _add_reference(parser)


_COMMANDS = {
    "compare": _compare,
    "capture": _capture,
    "check": _check,
    "data": _data,
    "examples": _examples,
    "show": _show,
}


def parse(words: list[str]) -> dict[str, Any]:
    """Return the options. What follows `--` is for the scripts that `compare` runs."""
    if words[:1] != ["compare"]:
        return vars(make_parser().parse_args(words))
    end = words.index("--") if "--" in words else len(words)
    return vars(make_parser().parse_args(words[:end])) | {"arguments": tuple(words[end + 1 :])}


def make_parser() -> ArgumentParser:
    parser = ArgumentParser("pyport", description="R's statistics in Python, with proof.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, add_arguments in _COMMANDS.items():
        purpose = add_arguments.__doc__
        add_arguments(commands.add_parser(name, help=purpose, description=purpose))
    return parser
