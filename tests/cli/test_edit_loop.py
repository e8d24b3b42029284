"""`pyport compare` reuses R's run only while nothing that it depends on has changed."""

import json
import os
import re
import stat
from pathlib import Path

import pytest

from pyport.parity.scripts import cache, runner
from pyport.parity.scripts.observe import r_side
from pyport.parity.scripts.observe.events import Run
from pyport.parity.scripts.options import Launch
from pyport.parity.scripts.sources import read_python, read_r

PAGE = Path(__file__).parents[2] / "docs" / "agents.md"


@pytest.fixture(autouse=True)
def project(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PYPORT_RUNS_DIR", str(tmp_path_factory.mktemp("cache") / "runs"))
    monkeypatch.chdir(tmp_path)
    write({"a.py": ""})


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)


@pytest.fixture
def compare(monkeypatch):
    """Compares a.R with a Python script that does nothing."""
    monkeypatch.setattr(runner, "run_python", lambda *arguments: Run([]))

    def run(caching=runner.Caching.REUSE, **launch):
        scripts = read_r(Path("a.R").absolute()), read_python(Path("a.py").absolute())
        return runner.ScriptComparison(*scripts, launch=Launch(**launch), caching=caching).run()

    return run


class StartsR(Exception):
    pass


def forbid_r(monkeypatch):
    def refuse(*arguments):
        raise StartsR

    monkeypatch.setattr(r_side, "run_rscript", refuse)


def test_a_reused_run_gives_the_same_report(pyport, monkeypatch):
    r_code = """here <- getwd()
long <- as.numeric(1:20000)
total <- 0
for (i in 1:3) total <- total + i
writeLines("made", "out.txt")
"""
    python_code = """import os
here = os.getcwd()
long = [float(i) for i in range(1, 20001)]
total = 0
for i in (1, 2, 3):
    total = total + i * i
assert not os.path.exists("out.txt")
open("out.txt", "w").write("made\\n")
"""
    write({"a.R": r_code, "a.py": python_code, "out.txt": "old"})
    pyport("compare", "a.R", "a.py", "--json", "first.json")
    forbid_r(monkeypatch)
    status, output = pyport("compare", "a.R", "a.py", "--json", "next.json", "--keep", "kept")
    first, second = (json.loads(Path(name).read_text()) for name in ("first.json", "next.json"))
    assert (status, first["r_reused"], second["r_reused"]) == (1, False, True)
    assert first["rows"] == second["rows"]
    [fault] = [row for row in second["rows"] if row["fails"]]
    assert (fault["origin"]["r"]["line"], fault["origin"]["python"]["line"]) == (4, 6)
    assert [(float(x["r"]), float(x["python"])) for x in fault["differences"]] == [(6, 14)]
    assert fault["excuse"] == ["--ignore", "total"]
    assert "R's earlier run was reused" in output
    assert "here depends on getwd()" in output
    assert Path("kept/r/out.txt").read_text() == "made\n"
    assert {*second, *fault} <= set(re.findall(r"`(\w+)`", PAGE.read_text()))
    assert stat.S_IMODE(cache.folder().stat().st_mode) == 0o700


def test_any_change_to_what_r_depended_on_runs_it_again(compare, monkeypatch):
    code = """source("lib.R")
d <- read.csv("d.csv")
has <- c(file.exists("absent"), dir.exists("nowhere"))
names <- c(list.files("tree", recursive = TRUE), Sys.glob("*/*.dat"))
level <- Sys.getenv("LEVEL")
set.seed(1)
u <- runif(1)
"""
    write({"a.R": code, "lib.R": "k <- 1", "d.csv": "a\n1\n", "tree/x": "", "tree/in/x": ""})
    write({"other/x": ""})
    compare()
    forbid_r(monkeypatch)
    write({"notes.csv": "", "a.py": "x = 1"})
    monkeypatch.setenv("UNREAD", "1")
    assert compare().is_r_reused
    [entry] = cache.folder().iterdir()
    content = entry.read_bytes()

    def check_runs_again(**arguments):
        with pytest.raises(StartsR):
            compare(**arguments)
        entry.write_bytes(content)

    for name in ("absent", "nowhere/x", "tree/in/y", "other/y.dat", ".Renviron"):
        write({name: ""})
        check_runs_again()
        Path(name).unlink()
        if name == "nowhere/x":
            Path("nowhere").rmdir()
        assert compare().is_r_reused
    for name in ("LEVEL", "TZ", "R_LIBS"):
        with monkeypatch.context() as patch:
            patch.setenv(name, "other")
            check_runs_again()
    check_runs_again(seed=1)
    check_runs_again(cwd=Path("tree"))
    check_runs_again(caching=runner.Caching.FRESH)
    for damaged in (b"", content[:-50], content.replace(b"runif", b"rnorm")):
        entry.write_bytes(damaged)
        check_runs_again()
    assert compare().is_r_reused
    entry.chmod(0o666)
    check_runs_again()
    assert compare().is_r_reused
    before = os.stat("lib.R")
    write({"lib.R": "k <- 2"})
    os.utime("lib.R", ns=(before.st_atime_ns, before.st_mtime_ns))
    check_runs_again()


def test_a_pattern_with_brackets_finds_a_new_file(compare, monkeypatch):
    write({"run [1]/a.dat": "", "a.R": "setwd('run [1]')\nx <- Sys.glob('[[:alpha:]].dat')"})
    compare()
    assert compare().is_r_reused
    write({"run [1]/b.dat": ""})
    forbid_r(monkeypatch)
    with pytest.raises(StartsR):
        compare()


def test_a_file_that_compiled_code_may_read_counts(compare, monkeypatch):
    write({"a.R": "library(MASS)\nx <- parallel::detectCores()", "beside.dbf": "1"})
    compare()
    assert compare().is_r_reused
    write({"beside.dbf": "2"})
    forbid_r(monkeypatch)
    with pytest.raises(StartsR):
        compare()


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        # The connection is never opened.
        ("close(url(paste0('http:', '//127.0.0.1')))", "uses the network"),
        ("try(download.file('file:///absent', 'x'))", "uses the network"),
        ("x <- system('true')", "runs another program"),
        ("x <- Sys.Date()", "reads the clock"),
        ("x <- {u <- runif(624); set.seed(1); u}", "without a seed"),
        ("stop('no')", "failed"),
    ],
)
def test_a_run_that_may_go_otherwise_is_not_kept(compare, code, reason):
    write({"a.R": code})
    assert reason in compare().conclusion()
    assert list(cache.folder().glob("*")) == []


def test_a_file_that_changes_during_the_run_keeps_it_out(compare):
    write({"a.R": "x <- readLines('d.csv')"})
    start_ns = os.stat("a.R").st_ctime_ns
    write({"d.csv": "1\n"})
    compare(start_ns=start_ns)
    assert list(cache.folder().glob("*")) == []


def test_the_run_that_was_used_longest_ago_goes(compare, monkeypatch):
    write({"a.R": "x <- 1"})
    compare(seed=1)
    [first] = cache.folder().iterdir()
    monkeypatch.setattr(cache, "MOST_BYTES", 2.5 * first.stat().st_size)
    compare(seed=2)
    compare(seed=1)
    compare(seed=3)
    assert first.exists()
    assert len(list(cache.folder().iterdir())) == 2


def test_the_json_places_a_failure(pyport):
    write({"a.R": "f <- function() {\n  stop('no data')\n}\nx <- f()\n"})
    pyport("compare", "a.R", "a.py", "--json", "a.json")
    failure = json.loads(Path("a.json").read_text())["failure"]
    assert (failure["side"], failure["message"]) == ("r", "no data")
    assert failure["place"] == {"file": "a.R", "line": 2, "code": "stop('no data')"}
    assert [place["line"] for place in failure["callers"]] == [4]


def test_recording_warns_of_what_depends_on_the_machine(pytester):
    pytester.makefile(".R", a="home <- Sys.getenv('HOME')\nn <- nchar(home)\nk <- 1")
    pytester.makepyfile(
        a="import os\nhome = os.environ['HOME']\nn = len(home)\nk = 1",
        test_a="""from pyport.parity import assert_scripts
def test_a(r):
    assert_scripts(r, "a.R", "a.py", ignore=["home"])
""",
    )
    result = pytester.runpytest_subprocess("--parity=record")
    result.assert_outcomes(passed=1, warnings=1)
    assert re.findall(r"(\w+) depends on Sys.getenv.*(ignore=.*)\.", result.stdout.str()) == [
        ("n", "ignore=['n']")
    ]
    assert not cache.folder().exists()
