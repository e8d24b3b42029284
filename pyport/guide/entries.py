"""The entries of the reference: for each R function, its calls and the Python for each.

A test holds every form to live R, on arguments that are drawn from their kinds.
"""

import ast
import enum
import functools
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent

# Forms and the examples in docstrings may use these names without importing them.
IMPORTS = {
    **{name: f"import {name}" for name in ("functools", "itertools", "math", "os", "re", "scipy")},
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "pyport": "import pyport",
    **{name: f"from pyport import {name}" for name in ("base", "cran", "datasets", "faithful")},
}


class Holder(enum.StrEnum):
    """What a Python program keeps one of R's vectors in."""

    ARRAY = "array"
    SERIES = "series"
    # The numbers rounded up, in a Series as `read_csv` gives it: of the type Int64 if it has NA.
    INTEGERS = "integers"


@dataclass(frozen=True)
class Kind:
    """What an argument may be. The fields after `means` say how to make one."""

    means: str
    # R code for the `data`, given a size `n`.
    draw: str = "NULL"
    holders: list[Holder] = field(default_factory=list)
    # The argument in each language, given the `data`.
    r: str = "data"
    python: str = "data"


@dataclass(frozen=True)
class Form:
    """One way to call a function. The last line of each piece of code is its value."""

    r: str
    python: str
    given: Mapping[str, Kind]
    note: str = ""
    # The Python that suggests itself, and gives another answer.
    wrong: str = ""
    # Whether the value is positions, which count from 1 in R and from 0 in Python.
    positions: bool = False
    # Whether the caller makes up the names of the arguments, as in `mutate(d, total = x + y)`.
    free_names: bool = False
    # The `--rtol` that `pyport compare` needs, where a library stops iterating elsewhere than R.
    rtol: float | None = None

    @property
    def imports(self) -> list[str]:
        return imports_for(self.python)

    @property
    def notes(self) -> list[str]:
        notes = [self.note] if self.note else []
        if self.positions:
            notes.append("The positions count from 0.")
        if self.rtol:
            notes.append(f"Compare it with --rtol {self.rtol:g}.")
        return notes


@dataclass(frozen=True)
class Entry:
    """`package` is empty for the packages that R loads when it starts."""

    package: str
    name: str
    topic: str
    forms: list[Form]

    @property
    def title(self) -> str:
        return join_title(self.package, self.name)


def join_title(package: str, name: str) -> str:
    return f"{package}::{name}" if package else name


def split_title(title: str) -> tuple[str, str]:
    """Return the package, which may be empty, and the name. A name may be an operator: `:=`."""
    package, colons, name = title.partition("::")
    return (package, name) if colons and package and name else ("", title)


def imports_for(code: str) -> list[str]:
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    return [line for name, line in IMPORTS.items() if name in used]


def read_table(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / name).read_text("utf-8"))


def tables_in(folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for file in sorted((_FOLDER / folder).glob("*.toml")):
        yield file.stem, read_table(f"{folder}/{file.name}")


@functools.cache
def all_kinds() -> dict[str, Kind]:
    tables = (table for _, table in tables_in("kind_files"))
    return {name: Kind(**fields) for table in tables for name, fields in table.items()}


def _form(fields: dict[str, Any]) -> Form:
    given = {name: all_kinds()[kind] for name, kind in fields.pop("given", {}).items()}
    code = {key: fields.pop(key).strip() for key in ("r", "python")}
    return Form(given=given, **code, **fields)


@functools.cache
def all_entries() -> list[Entry]:
    entries = []
    for topic, table in tables_in("entry_files"):
        for title, forms in table.items():
            package, name = split_title(title)
            entries.append(Entry(package, name, topic, [_form(fields) for fields in forms]))
    return entries
