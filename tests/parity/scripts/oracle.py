"""Says whether a change to a script changes what it puts out, with no help from pyport.parity."""

import contextlib
import enum
import multiprocessing
import os
import re
import runpy
import shutil
import sys
import tempfile
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

# A run is forked from a process that has done the slow imports.
PRELOADED = [__name__, "pandas", "scipy.stats", "statsmodels.formula.api", "pyport.base"]
# Past this many seconds, a script is taken to loop for ever.
PATIENCE = 20
NUMBER = re.compile(
    r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|-?\b(?:nan|inf)\b", re.IGNORECASE
)
# statsmodels puts the moment into its summary.
CLOCK = re.compile(r"\w{3}, \d\d \w{3} \d{4}|\d\d:\d\d:\d\d")
ROUNDING_ERROR = Decimal("1e-12")


class Change(enum.StrEnum):
    NONE = "changes nothing"
    CRASH = "crashes"
    FILES = "changes a file"
    NUMBERS = "changes a printed number"
    COUNT = "prints more or fewer numbers"


@dataclass
class Output:
    printed: str
    files: dict[str, str]


def _execute(script, printed):
    os.chdir(script.parent)
    with printed.open("w") as stream, open(os.devnull, "w") as nowhere:
        try:
            with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(nowhere):
                runpy.run_path(str(script), run_name="__main__")
        except Exception:
            sys.exit(1)


def output_of(code, inputs):
    """Run code in a scratch folder that holds the inputs. Return None if it does not finish."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(PRELOADED)
    with tempfile.TemporaryDirectory() as scratch:
        printed, folder = Path(scratch, "printed"), Path(scratch, "work")
        folder.mkdir()
        for file in inputs:
            shutil.copy(file, folder)
        script = folder / "port.py"
        script.write_text(code)
        process = context.Process(target=_execute, args=(script, printed))
        process.start()
        process.join(PATIENCE)
        process.kill()
        process.join()
        if process.exitcode != 0:
            return None
        script.unlink()
        files = {file.name: file.read_text() for file in folder.iterdir()}
        return Output(CLOCK.sub("", printed.read_text()), files)


def _agree(first, second):
    """Say whether two numbers are equal at the coarser of their precisions."""
    if not (first.is_finite() and second.is_finite()):
        return str(first) == str(second)
    last_place = max(first.as_tuple().exponent, second.as_tuple().exponent)
    half_unit = Decimal("0.5").scaleb(last_place)
    return abs(first - second) <= max(half_unit, ROUNDING_ERROR * abs(first))


def _change_in_numbers(before, after):
    old, new = ([Decimal(x) for x in NUMBER.findall(text)] for text in (before, after))
    if len(old) != len(new):
        return Change.COUNT
    return Change.NONE if all(map(_agree, old, new)) else Change.NUMBERS


def _is_same_text(before, after):
    old, new = ("".join(NUMBER.sub("#", text).split()) for text in (before, after))
    return old == new and _change_in_numbers(before, after) is Change.NONE


def change_between(before, after):
    if after is None:
        return Change.CRASH
    if before.files.keys() != after.files.keys():
        return Change.FILES
    if not all(_is_same_text(text, after.files[name]) for name, text in before.files.items()):
        return Change.FILES
    return _change_in_numbers(before.printed, after.printed)
