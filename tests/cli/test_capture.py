import json
import subprocess
import sys

import pytest

from pyport import base
from pyport.parity import Opaque, assert_captured, captured_calls
from pyport.parity.capture.calls import CapturedCase
from pyport.parity.capture.file import is_tested
from pyport.parity.capture.r_side import capture
from pyport.parity.errors import RecordingError
from pyport.parity.recording.lines import write_lines
from pyport.parity.scripts.sources import read_r
from pyport.parity.verdict import Criteria, judge

DRIVER = """
trim.mean <- function(x, trim = 0.1, verbose = FALSE, ...) {
  if (!is.numeric(x)) stop("x must be numeric")
  x <- sort(x)
  k <- floor(length(x) * trim)
  mean(x[(k + 1):(length(x) - k)])
}
noisy <- function(x) x + rnorm(length(x))
outer.one <- function() trim.mean(c(1, 5, 2, 100), tr = 0.25)
outer.one()
outer.one()
trim.mean(rnorm(15), verbose = stop("never evaluated"))
try(trim.mean("a"))
noisy(runif(3))
"""
PORTS = """
import numpy as np
from pyport import base

def trim_mean(x, trim=0.1, verbose=False):
    if isinstance(x, str):
        raise ValueError
    k = int(np.floor(len(x) * trim))
    return base.mean(np.sort(x)[k : len(x) - k])

def noisy(x):
    return x + base.rnorm(len(x))
"""
BOTH = "driver.R", "--function", "trim.mean", "--function", "noisy", "--raises", "ValueError"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "driver.R").write_text(DRIVER)
    (tmp_path / "ports.py").write_text(PORTS)
    yield tmp_path
    sys.modules.pop("ports", None)


def calls_of(tmp_path, code, *functions, **options):
    (tmp_path / "a.R").write_text(code)
    return capture(read_r(tmp_path / "a.R"), [], functions, **options).functions


def pytest_output(*options):
    command = [sys.executable, "-m", "pytest", "-q", "tests", *options]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def test_right_ports_pass_and_their_tests_need_no_r(pyport, project, monkeypatch):
    status, output = pyport("capture", *BOTH, "--port", "ports", "--out", "tests")
    assert status == 0
    assert "trim.mean 4 3 trim_mean passes noisy 1 1 noisy passes" in output
    assert "1 left out, since they are duplicates" in output
    monkeypatch.setenv("R_HOME", str(project))
    command = [sys.executable, "-m", "pytest", "-q"]
    assert "5 passed" in subprocess.check_output(command, cwd=project / "tests", text=True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("np.floor", "np.ceil", "First diverging variable: k R driver.R line 5"),
        ("base.rnorm(len(x))", "base.rnorm(len(x) + 1)[:-1]", "R took 6 draws, Python took 8"),
        ("raise ValueError", "return 0", "R raised 'x must be numeric'"),
    ],
)
def test_a_wrong_port_fails(pyport, project, old, new, message):
    (project / "ports.py").write_text(PORTS.replace(old, new))
    status, output = pyport("capture", *BOTH, "--port", "ports")
    assert status == 1
    assert message in output


@pytest.mark.parametrize(
    ("function", "message"),
    [("nothing", "none is called 'nothing'"), ("boot::logit", "No call was captured")],
)
def test_no_calls_are_no_pass(pyport, project, function, message):
    status, output = pyport("capture", "driver.R", "--function", function, "--port", "ports:noisy")
    assert status == 2
    assert message in output


def test_watching_changes_nothing_that_the_code_does(tmp_path):
    code = """
    log <- character()
    note <- function(text) log <<- c(log, text)
    lazy <- function(a, b, c = a) { note("in"); on.exit(note("out")); if (missing(c)) b else a }
    named <- function(x) list(deparse(substitute(x)), sys.call(), ls(), parent.frame())
    quiet <- function(x) invisible(x)
    generic <- function(x, ...) UseMethod("generic")
    generic.default <- function(x, ...) list(...)
    failing <- function(x) stop("no")
    seen <- list(lazy(stop("a"), note("b")), log, named(1 + 2), withVisible(quiet(1)),
                 generic(1, k = 2), tryCatch(failing(1), error = identity), runif(1))
    shown <- capture.output(print(seen))
    """
    (tmp_path / "plain.R").write_text(f"set.seed(2){code}dput(shown, 'seen.txt')")
    subprocess.run(["Rscript", "plain.R"], cwd=tmp_path, check=True)
    watched = f"set.seed(2){code}stopifnot(identical(shown, dget('seen.txt')))"
    functions = calls_of(tmp_path, watched, "lazy", "named", "quiet", "generic", "failing")
    assert [len(function.calls) for function in functions] == [0, 0, 1, 1, 1]
    assert functions[0].left_out == {"R never evaluated an argument": 1}


def test_rare_calls_are_kept_from_among_many(tmp_path):
    code = "f <- function(x) sum(x)\nfor (i in 1:3000) f(i)\nf(c(1, NA)); f(-0.5); f(1:2e5)"
    [function] = calls_of(tmp_path, code, "f", limit=20)
    assert (function.seen, len(function.calls)) == (3003, 20)
    assert list(map(repr, function.calls[-2:])) == ["f(c(1, NA_real_))", "f(-0.5)"]
    assert sum(function.left_out.values()) == 2983


def test_calls_from_inside_packages_and_of_primitives(tmp_path):
    code = "sd(1:3); var(1:4); cumsum(1:2)"
    assert [x.seen for x in calls_of(tmp_path, code, "stats::var", "base::cumsum")] == [2, 1]
    assert [x.seen for x in calls_of(tmp_path, code, "stats::var", direct=True)] == [1]


def test_a_source_folders_examples_and_tests(pyport, project):
    files = {
        "DESCRIPTION": "Package: tiny\nVersion: 1.0\nTitle: T\nDescription: D.\nLicense: MIT\n",
        "NAMESPACE": "export(noisy, unported)\n",
        "R/a.R": "noisy <- function(x) x + stats::rnorm(length(x))\nunported <- function() 1\n",
        "man/a.Rd": "\\name{a}\\alias{a}\\title{A}\\examples{noisy(1:2); stop('broken')}\n",
        "tests/testthat/test-a.R": "test_that('it', expect_length(noisy(1:3), 3))\n",
    }
    for name, text in files.items():
        (project / "tiny" / name).parent.mkdir(parents=True, exist_ok=True)
        (project / "tiny" / name).write_text(text)
    command = "capture", "--package", "tiny", "--port", "ports", "--out", "tests"
    status, output = pyport(*command)
    assert status == 1
    assert "noisy 2 2 noisy passes unported 0 0 no port" in output
    assert "tiny's a.Rd stopped early: broken" in output
    assert "No test covers R's unported." in pytest_output("--parity=replay")
    assert pyport(*command, "--exclude", "unported")[0] == 0
    assert "3 passed" in pytest_output("--parity=replay")
    (project / "tiny/R/b.R").write_text("noisy <- identity")
    with pytest.raises(RecordingError, match="stale: tiny has changed"):
        assert_captured(captured_calls("tests/captured/noisy.jsonl")[0], print)


def test_each_call_is_kept_as_it_was_made(tmp_path):
    code = """
    bump <- function(d) { d[, a := a + 1]; sum(d$a) }
    bump(data.table::data.table(a = c(1, 2)))
    k <- 2
    times <- function(x) x * k
    times(1); k <- 3; times(1)
    x <- 1:3; sum(x, x * 2)
    """
    total, bump, times = calls_of(tmp_path, code, "bump", "times", "sum")
    assert bump.calls[0].arguments[0].value.data[0].elements.tolist() == [1, 2]
    assert [call.answer.value.elements[0] for call in times.calls] == [2, 3]
    assert "sum(c(1L, 2L, 3L), c(2, 4, 6))" in map(repr, total.calls)


def test_the_draws_of_a_generics_argument_are_not_its_own(tmp_path):
    code = """
    shake <- function(x, by) UseMethod("shake")
    shake.default <- function(x, by) x + by * runif(1)
    mean(rexp(10))
    shake(rnorm(1), 2)
    shake(1, rnorm(1))
    """
    mean, shake = calls_of(tmp_path, code, "mean", "shake", direct=True)
    assert [call.random_seed for call in mean.calls] == [()]
    [call] = shake.calls
    case = CapturedCase.of(call, lambda x, by: None)
    assert judge(case, lambda x, by: x + by * base.runif(1)[0], Criteria()).differences == []
    assert list(shake.left_out) == ["the draws of an argument cannot be told from the function's"]


def test_the_tests_follow_a_change_in_a_sourced_file(pyport, project):
    (project / "driver.R").write_text("source('scale.R')\ngrow(1.5)\nwriteLines('a', 'made.txt')")
    (project / "scale.R").write_text("grow <- function(x) 2 * x")
    (project / "ports.py").write_text("def grow(x): return 2 * x")
    assert pyport("capture", "driver.R", "--function", "grow", "--out", "tests")[0] == 0
    assert not (project / "made.txt").exists()
    (project / "scale.R").write_text("grow <- function(x) 3 * x")
    assert "stale: scale.R has changed" in pytest_output("--parity=replay")
    assert "R 4.5, Python 3" in pytest_output("--parity=live")
    (project / "ports.py").write_text("def grow(x): return x * 3.0")
    assert "2 passed" in pytest_output("--parity=record")
    [call] = captured_calls("tests/captured/grow.jsonl")
    assert_captured(call, lambda x: 3 * x)


def test_a_function_that_is_captured_later_gets_a_test(pyport, project):
    command = "capture", "driver.R", "--out", "tests", "--raises", "ValueError"
    pyport(*command, "--function", "trim.mean")
    assert "added tests of outer.one" in pyport(*command, "--function", "outer.one")[1]
    assert "1 failed, 4 passed" in pytest_output("--parity=replay")
    file = project / "tests/test_driver.py"
    file.write_text(file.read_text().replace("@pytest", "# @pytest", 1))
    assert not is_tested(project / "tests/captured/trim_mean.jsonl")


def test_a_second_driver_keeps_the_first_ones_calls(pyport, project):
    for driver, x in [("first.R", 1), ("second.R", 2), ("second.R", 3)]:
        (project / driver).write_text(f"grow <- function(x) 2 * x\ngrow({x})")
        pyport("capture", driver, "--function", "grow", "--out", "tests")
    recordings = sorted(project.glob("tests/captured/*"))
    assert [repr(captured_calls(file)) for file in recordings] == ["[grow(1)]", "[grow(3)]"]
    assert all(map(is_tested, recordings))


CHOSEN_TESTS = """
import pytest
from pyport.parity import assert_captured, captured_calls
from pyport.parity.capture.checks import pytest_generate_tests

@pytest.mark.parametrize("call", captured_calls("tests/captured/grow.jsonl")[:1])
def test_chosen(call):
    assert_captured(call, lambda x: 2 * x)

@pytest.mark.parametrize("call", captured_calls("f.jsonl"))
def test_older(call):
    assert_captured(call, lambda x: 2 * x)
"""


def test_a_live_run_replays_nothing(pyport, project, monkeypatch):
    (project / "a.R").write_text("grow <- function(x) x * nchar(Sys.getenv('BY'))\ngrow(1.5)")
    monkeypatch.setenv("BY", "ab")
    pyport("capture", "a.R", "--function", "grow", "--out", "tests")
    monkeypatch.setenv("BY", "abc")
    write_format_2(project / "f.jsonl")
    (project / "tests/test_a.py").write_text(CHOSEN_TESTS)
    output = pytest_output("--parity=live")
    assert "R 4.5, Python 3" in output
    assert "f.jsonl does not name its R code" in output
    assert "2 failed" in output


def write_format_2(file):
    header = {"format": 2, "captured": "f", "r": "4.4.1", "platform": "", "packages": {}}
    entry = {"inputs": [["x", False, {"double": [1.5]}]], "value": {"double": [3.0]}}
    write_lines(file, [header, entry])


def test_a_recording_of_format_2_replays(tmp_path):
    write_format_2(tmp_path / "f.jsonl")
    [call] = captured_calls(tmp_path / "f.jsonl")
    assert_captured(call, lambda x: 2 * x)
    with pytest.raises(AssertionError):
        assert_captured(call, lambda x: 3 * x)


def test_a_function_within_an_argument_is_opaque(tmp_path):
    code = """
    size <- function(fit) length(fit$y)
    size(list(y = 1:2, link = exp)); size(list(y = 3:4, link = exp)); try(size(exp))
    """
    [size] = calls_of(tmp_path, code, "size")
    assert size.left_out == {"an argument is an R function, which Python cannot be given": 1}
    assert len(size.calls) == 2
    assert_captured(size.calls[0], lambda fit: len(fit["y"]) * isinstance(fit["link"], Opaque))
    with pytest.raises(AssertionError, match=r"(?s)R 2, Python 0.*its Opaque part"):
        assert_captured(size.calls[0], lambda fit: 0)


def test_what_a_call_itself_prints_counts(tmp_path):
    code = """
    tell <- function(x) { cat("before\\n"); cat("x is", x, "\\n"); x }
    print(0); tell({ print("not its own"); 1 }); capture.output(tell(2))
    """
    [tell] = calls_of(tmp_path, code, "tell")
    assert [call.answer.printed for call in tell.calls] == ["before\nx is 1 \n", None]
    with pytest.raises(AssertionError, match="printed"):
        assert_captured(tell.calls[0], lambda x: x)


def test_the_lines_that_no_kept_call_reached(pyport, project):
    code = """# The first line.
    f <- function(x, how = "a", ...) {
      if (x < 0) stop("negative")
      y <- switch(how, b = , a = 1,
        c = 2)
      if (x > 10) {
        y <- y + 1
        y <- y + 2
      } else NULL
      y
    }
    f(1); f(20, "c", exp)
    """
    (project / "driver.R").write_text(code)
    _, output = pyport("capture", "driver.R", "--function", "f", "--json", "found.json")
    assert 'lines of driver.R: 3: if (x < 0) stop("negative") 5: c = 2) 7-8: y <- y + 1' in output
    [found] = json.loads((project / "found.json").read_text())["functions"]
    assert [(x["first"], x["last"]) for x in found["unreached"]] == [(3, 3), (5, 5), (7, 8)]
