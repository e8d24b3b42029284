"""Each kind of file runs as it would by itself."""

import re
import subprocess
from pathlib import Path

import nbformat
import pytest

from pyport.parity import RSession, assert_scripts
from pyport.parity.scripts.observe.r_side import run_r
from pyport.parity.scripts.observe.stored import Vectors
from pyport.parity.scripts.options import Launch
from pyport.parity.scripts.sources import read_python, read_r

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
    ```{verbatim}
    not R either
    ```
    ```{r, error=TRUE}
    stop("as the text explains")
    b <- a + 1
    ```
    Half of that is `r b /
    2`.
"""


def notebook(*sources):
    cells = [nbformat.v4.new_markdown_cell("a = 0"), *map(nbformat.v4.new_code_cell, sources)]
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells))


@pytest.mark.parametrize("file", ["a.Rmd", "a.qmd"])
def test_a_document_against_a_notebook(compare, file):
    cells = notebook("%matplotlib inline\n!ls\na = 6", "b = a + 1\nb / 2")
    report = compare(DOCUMENT, cells, file, "a.ipynb")
    assert report.exit_status == 0
    places = [(row.name, row.r_place.line, report.labels(row)[1]) for row in report.rows]
    assert places == [("a", 7, "1:3"), ("b", 23, "2:1"), ("b/2", 25, "2:2")]


def chunk(options, *lines):
    return "\n".join([f"```{{r {options}}}", *lines, "```\n"])


def run_document(folder, files):
    """Run the first of `files`, a document."""
    for name, text in files.items():
        (folder / "work" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "work" / name).write_text(text, "utf-8")
    (folder / "scratch").mkdir()
    script = read_r(folder / "work" / next(iter(files)))
    return run_r(script, Launch(), folder / "scratch", Vectors(), None)


SHOW = "cat('@', x, '\\n')"
PROJECT = {
    "a.Rmd": "---\nparams:\n  a: 1\n\n  b: !r 2 + 3\ndate: '`r cat(\"@ today\")`'\n---\n"
    + chunk("", "x <- params$a + params$b; s <- 'é'; knitr::read_chunk('parts.R')")
    + chunk("twice, eval=FALSE", "x <- x * 2")
    + chunk("ref.label='twice'")
    + chunk("", "<<twice>>")
    + chunk("second")
    + chunk("code=readLines('more.R')")
    + chunk("child='sub/child.Rmd'")
    + chunk("eval=-1, cache=TRUE", "x <- 0", "plot(x)")
    + chunk("", "#| eval: !expr x < 0", "x <- 0")
    + chunk("include=FALSE", SHOW, "setwd('sub')")
    + chunk("", "x <- x + scan('d.txt', quiet = TRUE)", SHOW, "knitr::knit_exit()")
    + chunk("", SHOW),
    "parts.R": "## ---- first\nx <- x + 5\n## ---- second\nx <- x + 5\nx <- x * 3\n",
    "more.R": "\nx <- x - 1\n",
    "sub/child.Rmd": "Text\n" + chunk("", "x <- x * scan('d.txt', quiet = TRUE)"),
    "sub/d.txt": "7\n",
    "d.txt": "11\n",
}
KNIT = """
params <- lapply(knitr::knit_params(readLines("a.Rmd")), `[[`, "value")
knitr::opts_chunk$set(error = FALSE, echo = FALSE, comment = "")
knitr::knit("a.Rmd", quiet = TRUE)
"""


def test_a_document_runs_as_under_knitr(tmp_path):
    result = run_document(tmp_path, PROJECT)
    work = tmp_path / "work"
    assert (result.run.failure, result.run.files) == (None, {})
    assert {x.relative_to(work).as_posix() for x in work.rglob("*.*")} == PROJECT.keys()
    assert {Path(x).name for x in result.provenance.files} >= {"parts.R", "more.R", "child.Rmd"}
    places = [f"{x.place.file}:{x.place.line}" for x in result.run.statements]
    assert places[4:10] == [
        "a.Rmd:12", "a.Rmd:12", "parts.R:4", "parts.R:5", "more.R:2", "sub/child.Rmd:3",
    ]  # fmt: skip
    subprocess.run(["Rscript", "-e", KNIT], cwd=work, capture_output=True, check=True)
    [shown] = re.findall("(?m)^@.*", (work / "a.md").read_text("utf-8"))
    assert result.run.output.strip() == shown.strip()


@pytest.mark.parametrize(
    ("child", "line", "message"),
    [
        (chunk("", "1", "1 +* 2"), 3, "unexpected '*'"),
        (chunk("error=TRUE", "stop('shown')") + chunk("", "stop('fatal')"), 5, "fatal"),
        ("Text\n" + chunk("file='absent.R'"), 2, "absent.R"),
    ],
)
def test_an_error_stops_a_document_at_its_place(tmp_path, child, line, message):
    files = {"a.Rmd": chunk("child='b.Rmd'"), "b.Rmd": child}
    failure = run_document(tmp_path, files).run.failure
    assert failure.place == ("b.Rmd", line)
    assert message in failure.message


def test_quartos_own_options_hold(tmp_path):
    document = (
        "---\nformat: pdf\nexecute:\n  eval: false\n---\n"
        + chunk("", "stop()")
        + "{{< include _b.qmd >}}\nIt is `{r} x * 2`.\n"
    )
    lines = "#| eval: true", "#| output: false", "(x <- 2 + knitr::is_latex_output())"
    run = run_document(tmp_path, {"a.qmd": document, "_b.qmd": chunk("", *lines)}).run
    assert run.output.strip() == "[1] 6"


def test_a_notebook_runs_as_under_ipython(compare):
    cells = notebook(
        '\n! pip install \\\n  x\nif True:\n    !ls\nlen?\ns = len("""\n!a\n%b\n""")',
        "%%time\ny = s * 2\ny",
        "%%capture out\nprint(99)\n98",
        "y + 5;",
        "",
        "%%bash\nexit 1",
        "%env N=31\nimport os\ndisplay(len(out.stdout))\n%time int(os.environ['N'])",
    )
    report = compare("s <- 7\ny <- s * 2\ny\n1 + 2\n30 + 1", cells, "a.R", "a.ipynb")
    assert report.exit_status == 0
    assert [report.labels(row)[1] for row in report.rows[:5]] == ["1:7", "2:2", "2:3", "7:3", "7:4"]


@pytest.mark.parametrize(
    ("text", "message"),
    [("[1]", "not a Jupyter notebook"), (notebook("x = !ls"), "Cell 1 .* shell command")],
    ids=["not a notebook", "shell output"],
)
def test_a_notebook_that_cannot_run_is_refused(tmp_path, text, message):
    (tmp_path / "a.ipynb").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_python(tmp_path / "a.ipynb")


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
