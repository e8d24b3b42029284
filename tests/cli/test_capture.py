import subprocess
import sys

import pytest

from pyport import base
from pyport.parity.capture.calls import CapturedCase
from pyport.parity.capture.r_side import capture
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


def test_right_ports_pass_and_their_tests_need_no_r(pyport, project, monkeypatch):
    status, output = pyport("capture", *BOTH, "--port", "ports", "--out", "tests")
    assert status == 0
    assert "trim.mean 4 3 trim_mean passes noisy 1 1 noisy passes" in output
    assert "1 left out, since they are duplicates" in output
    monkeypatch.setenv("R_HOME", str(project))
    command = [sys.executable, "-m", "pytest", "-q"]
    assert "4 passed" in subprocess.check_output(command, cwd=project / "tests", text=True)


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
    dput(capture.output(print(seen)), "seen.txt")
    """
    functions = calls_of(
        tmp_path, "set.seed(2)" + code, "lazy", "named", "quiet", "generic", "failing"
    )
    watched = (tmp_path / "seen.txt").read_text()
    subprocess.run(["Rscript", "a.R"], cwd=tmp_path, check=True)
    assert watched == (tmp_path / "seen.txt").read_text()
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
    status, output = pyport("capture", "--package", "tiny", "--port", "ports")
    assert status == 0
    assert "noisy 2 2 noisy passes unported 0 0 no port" in output
    assert "tiny's a.Rd stopped early: broken" in output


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
