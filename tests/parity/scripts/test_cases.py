"""`pyport compare` judges every case in cases/*.txt rightly.

A case starts with `=== NAME STATUS [ARGUMENTS]`, where STATUS is `pass` or `fail`. R's a.R comes
next, and Python's a.py after a line `---`. Any other file starts with `--- PATH`, and has `~~~` for
`---`. `#%%` parts a notebook's cells. The report must match each line `??? REGEX`. a.py gets the
usual imports on a first line of their own, and mt.csv holds R's mtcars.
"""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest

from pyport.cli import main

CASE_FILES = sorted(Path(__file__).with_name("cases").glob("*.txt"))
EXPECTATION = re.compile(r"(?m)^\?\?\? (.*)\n")
IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "stats": "from scipy import stats",
    "sm": "import statsmodels.api as sm",
    "smf": "import statsmodels.formula.api as smf",
    "base": "from pyport import base",
}


@dataclass
class Case:
    name: str
    is_right: bool
    arguments: list[str]
    files: dict[str, str]
    patterns: list[str]


def with_imports(code):
    needed = [line for name, line in IMPORTS.items() if re.search(rf"(?<![\w.]){name}\.", code)]
    return "; ".join(needed) + "\n" + code


def as_notebook(code):
    cells = [
        {"cell_type": "code", "source": x, "metadata": {}, "outputs": [], "execution_count": None}
        for x in code.split("#%%\n")
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def read_files(body):
    r_code, *sections = re.split(r"(?m)^--- ?(\S*)\n", body)
    files = {"a.R": r_code} if r_code.strip() else {}
    for path, text in zip(sections[::2], sections[1::2], strict=True):
        if not path:
            text = with_imports(text)
        elif path.endswith(".ipynb"):
            text = as_notebook(text)
        files[path or "a.py"] = text.replace("~~~\n", "---\n")
    return files


def read_case(text):
    heading, body = text.split("\n", 1)
    name, status, *arguments = shlex.split(heading)
    is_right = {"pass": True, "fail": False}[status]
    files = read_files(EXPECTATION.sub("", body))
    if not arguments or arguments[0].startswith("-"):
        r_file = next(path for path in ("a.R", "a.Rmd", "a.qmd") if path in files)
        python_file = next(path for path in ("a.py", "a.ipynb") if path in files)
        arguments = [r_file, python_file, *arguments]
    return Case(name, is_right, arguments, files, EXPECTATION.findall(body))


def all_cases():
    for file in CASE_FILES:
        for text in re.split(r"(?m)^=== ", file.read_text())[1:]:
            case = read_case(text)
            yield pytest.param(case, id=f"{file.stem}-{case.name}")


@pytest.fixture(scope="module")
def mtcars(r):
    return "\n".join(r.eval("capture.output(write.csv(mtcars, row.names = FALSE))")) + "\n"


@pytest.mark.parametrize("case", list(all_cases()))
def test_the_verdict(case, mtcars, tmp_path, monkeypatch, capfd):
    files = dict(case.files)
    if any("mt.csv" in text for text in files.values()):
        files["mt.csv"] = mtcars
    monkeypatch.chdir(tmp_path)
    for path, text in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)

    status = main(["compare", *case.arguments])

    report = "".join(capfd.readouterr())
    if case.is_right:
        assert status == 0, report
    else:
        # A wrong port may also stop with an error of its own, but R and pyport may not.
        assert status == 1 or (status == 2 and re.search(r"\.py.* failed", report)), report
    assert {path: Path(path).read_text() for path in files} == files
    assert [pattern for pattern in case.patterns if not re.search(pattern, report)] == [], report
