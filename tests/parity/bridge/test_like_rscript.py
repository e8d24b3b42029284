"""A script behaves as it does under Rscript, and what it does reaches no other source or test."""

import subprocess

import pytest

from pyport.parity import RError, RSession

FILES = {
    "helper.R": "helped <- 'yes'",
    "sub/data.txt": "in sub",
    "sub/inner.R": "inner <- readLines('data.txt')",
}
SCRIPTS = {
    "an S3 method that base R calls": """
        mean.trimmed <- function(x, ...) mean(unclass(x), trim = 0.25)
        f <- function() sapply(list(structure(c(1, 2, 3, 100), class = 'trimmed')), mean)""",
    "an S3 method for format": """
        format.money <- function(x, ...) 'much'
        f <- function() format(data.frame(x = I(1)))$x |>
            paste(format(structure(1, class = 'money')))""",
    "S4": """
        setClass('P', representation(x = 'numeric'))
        setGeneric('size', function(p) standardGeneric('size'))
        setMethod('size', 'P', function(p) p@x)
        f <- function() size(new('P', x = 3))""",
    "source into an environment": """
        e <- new.env()
        source('helper.R', local = e)
        f <- function() c(exists('helped'), e$helped)""",
    "source with chdir": "source('sub/inner.R', chdir = TRUE); f <- function() inner",
    "source in a function": "f <- function() { source('helper.R', local = TRUE); ls() }",
    "setwd": "setwd('sub'); f <- function() readLines('data.txt')",
    "RNGkind": """RNGkind("L'Ecuyer-CMRG"); f <- function() { set.seed(1); runif(1) }""",
    "a seed at the top": "set.seed(1); f <- function() runif(1)",
    "no seed": "f <- function() exists('.Random.seed')",
    "interactive": "f <- function() c(interactive(), readline(), readLines(file('stdin')))",
    "commandArgs": "f <- function() c(commandArgs(TRUE), sum(grepl('--file=', commandArgs())))",
    "globals": "n <- 1; f <- function() { assign('m', 2, .GlobalEnv); n <<- n + m; .GlobalEnv$n }",
    "a formula that looks outside": "k <- 2; f <- function() coef(lm('mpg ~ poly(wt, k)', mtcars))",
    "options": "options(digits = 3); f <- function() c(format(pi), getOption('keep.source'))",
    "warnings as errors": "options(warn = 2); f <- function() class(try(as.integer('x'), TRUE))",
    "masked base functions": "list <- c <- function(...) 'masked'; f <- function() c(1)",
    "rm": "x <- 1; rm(list = ls()); f <- function() ls(globalenv())",
    "attach": "attach(mtcars); f <- function() mean(mpg)",
    "runaway recursion": """
        options(expressions = 5e5)
        g <- function() sapply(1, function(i) g())
        f <- function() tryCatch(g(), error = function(error) 'stopped')""",
    "the search path": "f <- function() search()",
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_an_awkward_script(r, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    for file, text in {**FILES, "f.R": SCRIPTS[name]}.items():
        (tmp_path / file).write_text(text + "\n")
    (tmp_path / "run.R").write_text(SCRIPTS[name] + "\ncat('\\n', deparse1(f()))")
    printed = subprocess.check_output(["Rscript", "run.R"], stdin=subprocess.DEVNULL, text=True)
    assert r.source("f.R").eval("deparse1(f())") == printed.splitlines()[-1].strip()


def test_runaway_recursion_is_an_error(r):
    with pytest.raises(RError, match=r"stack|nested too deeply"):
        r.eval("options(expressions = 5e5); g <- function() sapply(1, function(i) g()); g()")


def test_no_profile_leaks_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".Rprofile").write_text("leaked <- 1; Sys.setenv(LEAKED = 'yes')\n")
    with RSession() as session:
        assert session.eval("exists('leaked') || nzchar(Sys.getenv('LEAKED'))") is False


@pytest.mark.parametrize(
    "leak",
    [
        "library(dplyr)",
        "options(leaked = TRUE)",
        "attach(list(leaked = TRUE))",
        "(function() leaked <<- TRUE)()",
        "Sys.setenv(LEAKED = 'yes')",
        "file.create(file.path(tempdir(), 'leaked'))",
    ],
)
def test_nothing_reaches_another_source_or_a_later_test(r, tmp_path, leak):
    state = """function() c(environmentName(environment(lag)), getOption('leaked'),
        exists('leaked'),
                            Sys.getenv('LEAKED'), dir(tempdir()))"""
    (tmp_path / "leaky.R").write_text(leak)
    (tmp_path / "plain.R").write_text(f"state <- {state}")
    clean = ["stats", "FALSE", ""]
    plain = r.source(tmp_path / "plain.R")
    r.source(tmp_path / "leaky.R").eval("NULL")
    assert list(plain["state"]()) == list(r.function(state)()) == clean
    plain.eval(f"{leak}; NULL")
    assert list(plain["state"]()) != clean
    r.reset()
    assert list(plain["state"]()) == clean


def test_a_script_is_loaded_again_when_a_file_that_it_read_has_changed(r, tmp_path):
    (tmp_path / "f.R").write_text("source('helper.R')")
    for value in (1, 22):
        (tmp_path / "helper.R").write_text(f"x <- {value}\n")
        assert r.source(tmp_path / "f.R").eval("x") == value
        r.reset()


def test_a_callback_may_come_from_another_script(r, tmp_path):
    (tmp_path / "a.R").write_text("k <- 2; apply.it <- function(f) f() * k")
    (tmp_path / "b.R").write_text("k <- 10; give <- function() k")
    assert r.source(tmp_path / "a.R")["apply.it"](r.source(tmp_path / "b.R")["give"]) == 20
