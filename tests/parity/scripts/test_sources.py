"""Each kind of file runs as it would by itself."""

import json
import subprocess
from pathlib import Path

import pytest

from pyport.parity import RSession, assert_scripts
from pyport.parity.scripts.observe.r_side import run_r
from pyport.parity.scripts.observe.stored import Vectors
from pyport.parity.scripts.options import Launch
from pyport.parity.scripts.sources import read_r

DOCUMENT = """
    ---
    title: "A: b"
    params:
      k: 3
    ---
    ```{r first-chunk, echo=FALSE}
    a <- params$k * 2
    ```
    ```{r, eval=FALSE}
    this is not R
    ```
    ```{r}
    #| eval: false
    stop()
    ```
    ```{r}
    ```
    ```{python}
    import nothing
    ```
    ```{r, error=TRUE}
    stop("as the text explains")
    b <- a + 1
    ```
    Half of that is `r b /
    2`.
"""


@pytest.mark.parametrize("file", ["a.Rmd", "a.qmd"])
def test_a_document_against_a_notebook(compare, file):
    cells = [
        {"cell_type": "markdown", "source": ["a = 0"]},
        {"cell_type": "code", "source": ["%matplotlib inline\n", "!ls\n", "a = 6"]},
        {"cell_type": "code", "source": ["b = a + 1\n", "b / 2"]},
    ]
    report = compare(DOCUMENT, json.dumps({"cells": cells}), file, "a.ipynb")
    assert report.exit_status == 0
    places = [(row.name, row.r_place.line, report.labels(row)[1]) for row in report.rows]
    assert places == [("a", 7, "1:3"), ("b", 23, "2:1"), ("b/2", 25, "2:2")]


AWKWARD = """
g <- function(a, b) { if (missing(b)) deparse(substitute(a)) else stop("lazy") }
g(1 + 2)
y <- scan()
1 2
3

sum(y)
.Last.value + 1
print.mine <- function(x, ...) cat("mine\\n")
structure(1, class = "mine")
for (i in 1:2) { v <- i; if (v > 1) break }
ls(all.names = TRUE)
who <- function() as.character(sys.call(-1)[[1]])
outer <- function() { name <- who(); c(name, who()) }
outer()
deep <- function(n) { if (n == 0) return(0); r <- 1 + deep(n - 1); r }
deep(600)
if (!length(sys.calls())) print("main")
if (sys.nframe() == 0) invisible(print(commandArgs(TRUE)))
"""


def printed_with_and_without(script, tmp_path):
    expected = subprocess.run(
        ["Rscript", script.name], cwd=tmp_path, capture_output=True, text=True
    )
    (tmp_path / "scratch").mkdir()
    run = run_r(read_r(script), Launch(), tmp_path / "scratch", Vectors(), None).run
    assert (expected.returncode, run.failure) == (0, None)
    return expected.stdout.splitlines(), run.output.splitlines()


@pytest.mark.parametrize("code", [AWKWARD, "f <- function(x) { x^2 }; D(body(f)[[2]], 'x') # \xe9"])
def test_an_awkward_script_prints_what_it_does_under_rscript(tmp_path, code):
    (tmp_path / "a.R").write_text(code, "latin-1")
    expected, found = printed_with_and_without(tmp_path / "a.R", tmp_path)
    assert found == expected


@pytest.mark.parametrize("chapter", ["ch02.R", "ch14.R", "ch16.R"])
def test_so_do_the_scripts_of_mass(r, tmp_path, chapter):
    folder = Path(r.eval("system.file('scripts', package = 'MASS')"))
    [file] = folder.glob(f"{chapter}*")
    lines = r.function("readLines")(str(file))
    (tmp_path / chapter).write_text("\n".join(lines) + "\n")
    expected, found = printed_with_and_without(tmp_path / chapter, tmp_path)
    assert found == expected


def test_a_script_under_pytest_replays_until_its_data_changes(pytester):
    pytester.makefile(".R", a="x <- scan('x.txt'); long <- rep(x, 2e4); again <- long; sum(again)")
    pytester.makefile(".txt", x="2")
    pytester.makepyfile(
        a="long = again = [2] * 20000; print(sum(long))",
        test_a="""
        from pyport.parity import assert_scripts
        def test_it(r):
            assert_scripts(r, "a.R", "a.py")
        """,
    )
    for mode in ("record", "replay"):
        pytester.runpytest_subprocess(f"--parity={mode}").assert_outcomes(passed=1)
    pytester.makepyfile(a="long = again = [3] * 20000; print(sum(long))")
    pytester.runpytest_subprocess("--parity=replay").stdout.fnmatch_lines(["*long: differs*"])
    pytester.makefile(".txt", x="3")
    pytester.runpytest_subprocess("--parity=replay").stdout.fnmatch_lines(["*x.txt has changed*"])


@pytest.mark.parametrize("slow", ["a.R", "a.py"])
def test_each_script_obeys_the_sessions_timeout(tmp_path, slow):
    codes = {"a.R": "Sys.sleep(600)", "a.py": "import time; time.sleep(600)"}
    for name, code in codes.items():
        (tmp_path / name).write_text(code if name == slow else "x = 1")
    with pytest.raises(AssertionError, match=rf"{slow} failed .* timeout of 4 seconds"):
        assert_scripts(RSession(timeout=4), tmp_path / "a.R", tmp_path / "a.py")
