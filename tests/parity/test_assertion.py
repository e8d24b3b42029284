import subprocess
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest

from pyport import base
from pyport.parity import NA, Pair, Positions, assert_parity

X = np.array([3.0, 1.0, 2.5, 9.0])


def failure(*args, **options):
    with pytest.raises(AssertionError) as raised:
        assert_parity(*args, **options)
    return str(raised.value)


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("1L", 1.0),
        ("c(a = 1, b = 2)", [1, 2]),
        ("c(a = 1, b = 2)", {"b": 2, "a": 1}),
        ("list(std.err = 1, n = 2:3)", {"n": [2, 3], "std_err": 1}),
        ("list(1, 'a')", (1, "a")),
        ("matrix(1:3)", [1, 2, 3]),
        ("cbind(x = 1:2, y = 3:4)", pd.DataFrame({"x": [1, 2], "y": [3, 4]})),
        ("factor(c('b', 'a'))", ["b", "a"]),
        ("c(NA, NaN, -Inf)", [NA, np.nan, -np.inf]),
        ("NA", NA),
        ("NULL", None),
    ],
)
def test_the_same_answer_in_another_container_agrees(r, code, value):
    assert_parity(r.function(f"function() {code}"), lambda: value)


@pytest.mark.parametrize(
    ("code", "value", "expected"),
    [
        ("0.1 + 0.2", 0.3, "result: R 0.30000000000000004, Python 0.3\nLikely cause: rounding"),
        ("TRUE", 1, "result: R TRUE, Python 1"),
        ("'1'", 1, 'result: R "1", Python 1'),
        ("NULL", [], "result: R NULL"),
        ("list(a = list(b = c(1, 5)))", {"a": {"b": [1, 7]}}, "result$a$b[2]: R 5.0, Python 7"),
        ("list(a = 1, b = 2)", {"a": 1}, "result$b: R 2, Python absent"),
        ("list(a = 1)", {"a": 1, "b": 2.0}, "result$b: R absent, Python 2"),
        ("c(a = 1)", pd.Series([1], ["b"]), 'names(result): R "a", Python "b"'),
        ("diag(2)", np.array([[1, 0], [7, 1]]), "result[2, 1]: R 0.0, Python 7"),
        ("1:30", np.zeros(30), "R 20 more values"),
        ("c(2L, 5L)", [1, 4], "off by one: R counts from 1"),
        ("1:5", range(1, 5), "off by one: R's ranges include both ends"),
        ("matrix(1:6, 2)", np.arange(1, 7).reshape(3, 2), "Likely cause: transposed"),
        ("matrix(1:4, 2)", np.arange(1, 5).reshape(2, 2), "Likely cause: transposed"),
        ("matrix(1:6, 2)", np.arange(1, 7).reshape(2, 3), "filled by row"),
        ("var(c(3, 1, 2.5, 9))", X.var(), "n against n - 1, if n is 4"),
        ("sd(c(3, 1, 2.5, 9))", X.std(), "n against n - 1, if n is 4"),
        ("NA_real_", np.nan, "NA against NaN"),
        ("factor(c('B', 'a'))", pd.Categorical(["B", "a"]), "level order"),
        ("factor(1:11)", pd.Categorical(map(str, range(1, 12))), '[2]: R "2", Python "10"'),
    ],
)
def test_a_difference_is_reported_by_path_with_its_likely_cause(r, code, value, expected):
    assert expected in failure(r.function(f"function() {code}"), lambda: value)


def test_a_tolerance_holds_for_each_element(r):
    ones = r.function("function() rep(1, 1000)")
    off = np.r_[np.ones(999), 1 + 1e-7]
    assert_parity(ones, lambda: off, rtol=2e-7)
    assert_parity(ones, lambda: off, atol=2e-7)
    assert "result[1000]" in failure(ones, lambda: off, rtol=1e-8)
    assert "Inf" in failure(r.function("function() Inf"), lambda: 1e308, rtol=1)


def test_nan_stands_for_na_only_on_request(r):
    assert_parity(r.function("function() c(NA, 1)"), lambda: [np.nan, 1], nan_is_na=True)
    assert failure(r.function("function() c(NA, 1)"), lambda: [0, 1], nan_is_na=True)


def test_raising_agrees_only_on_request(r):
    stops = r.function("function() stop('no')")
    assert_parity(stops, lambda: 1 / 0, raises=ArithmeticError)
    assert "pass raises=ZeroDivisionError" in failure(stops, lambda: 1 / 0)
    assert failure(stops, lambda: 1 / 0, raises=ValueError)
    assert "R raised 'no', Python returned" in failure(stops, lambda: 1, raises=ValueError)
    message = failure(r.function("function() 1"), lambda: 1 / 0, raises=ArithmeticError)
    assert "R returned 1, Python raised ZeroDivisionError" in message


@pytest.mark.parametrize(
    "code",
    ["meen(1)", "absent", "library(absent)", "absent::f()", "stats::absent", "sd(1, 2, 3)",
     "read.csv('absent.csv')", "dplyr::mutate(iris, y = absent)"],
)  # fmt: skip
def test_r_code_that_cannot_run_never_agrees(r, code):
    message = failure(r.function(f"function() {code}"), lambda: int("x"), raises=ValueError)
    assert "the R code cannot run here" in message


def test_a_port_that_cannot_run_never_agrees(r):
    stops = r.function("function() stop('no')")
    assert "port itself is broken" in failure(stops, lambda: np.meen, raises=Exception)


def test_a_function_that_r_lacks_is_no_agreement_in_raising(r):
    with pytest.raises(KeyError, match="stats defines no 'varr'"):
        r.package("stats")["varr"]
    with pytest.raises(TypeError, match="gives no R function"):
        assert_parity(r.function("varr"), lambda: 1 / 0)


def test_streams_must_end_at_the_same_place(r):
    first = r.function("function() runif(3)[1]")
    assert_parity(first, lambda: base.runif(3)[0], seed=1)
    assert "R took 3 draws, Python took 1" in failure(first, lambda: base.runif(1)[0], seed=1)
    assert "pass seed=" in failure(first, lambda: base.runif(3)[0])


def test_a_seed_leaves_the_callers_stream_alone(r):
    base.set_seed(5)
    assert_parity(r.package("base")["sample"], base.sample, 9, seed=1, sample_kind="Rounding")
    assert base.sample(99).tolist() == base.sample(99, rng=base.RNG(5)).tolist()
    assert r.eval("RNGkind()[3]") == "Rejection"


def test_named_arguments_positions_and_callbacks(r):
    in_r = r.package("base")
    assert_parity(in_r["max"], lambda x, na_rm: np.nanmax(x), [1, NA], na_rm=True)
    assert_parity(r.function("function(seed) seed"), lambda seed: seed, kwargs={"seed": 3})
    assert_parity(in_r["which.max"], np.argmax, X, positions=True)
    assert_parity(in_r["["], np.take, X, Positions([3, 0]))
    assert_parity(in_r["sapply"], lambda x, f: f(x), X, Pair(in_r["sqrt"], np.sqrt))


def test_a_port_that_changes_its_input_fails_and_the_input_survives(r):
    x = X.copy()
    message = failure(r.package("base")["sort"], lambda x: x.sort() or x, x, known="anything")
    assert "argument 1: R left it alone, Python changed it" in message
    assert np.array_equal(x, X)


def test_a_known_difference_must_differ_there_and_nowhere_else(r):
    in_r, known = r.function("function() list(a = 1, ab = 2)"), {"result$a": "R is wrong"}
    assert_parity(in_r, lambda: {"a": 0, "ab": 2}, known=known)
    assert "Python raised" in failure(in_r, lambda: 1 / 0, known="only values are excused")
    assert "Python raised" in failure(in_r, lambda: 1 / 0, known={"result": "the same"})
    assert "result$ab" in failure(in_r, lambda: {"a": 0, "ab": 0}, known=known)
    assert "now agree at result$a" in failure(in_r, lambda: {"a": 1, "ab": 2}, known=known)


def test_the_snippets_reproduce_both_values_when_pasted(r, tmp_path, monkeypatch):
    (script := tmp_path / 'it\'s "here".R').write_text(
        "noisy.sum <- function(d, na.rm) sum(d$x[d$g == 'a'], na.rm = na.rm) + runif(1)"
    )
    (tmp_path / "pasted_port.py").write_text(
        "from pyport.base import runif\ndef noisy_sum(d, na_rm): return d.x.sum() + runif(1)[0]"
    )
    monkeypatch.syspath_prepend(tmp_path)
    from pasted_port import noisy_sum

    frame = pd.DataFrame({"x": [0.1, NA, 3], "g": pd.Categorical(["a", "a", '"); quit("'])})
    message = failure(r.source(script)["noisy.sum"], noisy_sum, frame, na_rm=True, seed=4)
    report, snippets = message.split("Reproduce in R:\n")
    in_r, in_python = map(textwrap.dedent, snippets.split("Reproduce in Python:\n"))
    printed = [
        subprocess.check_output(command, input=code, cwd=tmp_path, text=True).split()[-1]
        for command, code in [
            (["R", "--no-echo"], f"options(digits = 17)\n{in_r}"),
            ([sys.executable], "{}\nprint({})".format(*in_python.rsplit("\n", 1))),
        ]
    ]
    assert "result: R {!r}, Python {!r}".format(*map(float, printed)) in report


def test_only_the_named_elements_count(r):
    test = r.function("function() list(t = 1, t.df = 2, p.value = c(a = 0.5))")
    partial = {"t": 1, "t_df": 3, "extra": 0}
    assert "only= and ignore=" in failure(test, lambda: partial)
    assert_parity(test, lambda: partial, only=["t"])
    assert "result$t.df: R 2.0, Python 3" in failure(test, lambda: partial, only=["t", "t.df"])
    assert "Python absent" in failure(test, lambda: partial, only=["p.value"])
    assert "Python raised" in failure(test, lambda: 1 / 0, only=["t"])
    assert "length(result)" in failure(test, lambda: 1, only=["t"])
    for names in ([], ["p"], "t"):
        with pytest.raises(ValueError, match="only must"):
            assert_parity(test, lambda: partial, only=names)


def test_parts_can_be_ignored_at_any_depth(r):
    fit = r.function("function() list(call = quote(f(x)), inner = list(a = 1, f = sum))")
    ours = {"inner": {"a": 1, "f": len}, "mine": 0}
    assert "result$call" not in failure(fit, lambda: {"call": "f(x)"})
    assert_parity(fit, lambda: ours, ignore=["call", "inner$f", "mine"])
    assert_parity(fit, lambda: ours, only=[("inner", "a")])
    assert "inner$a: R 1.0" in failure(fit, lambda: {"inner": {"a": 2}}, only=["inner$a"])
    assert failure(fit, lambda: {"call": 1, "inner": ours["inner"]}, known="no excuse")
    with pytest.raises(ValueError, match="leave some part"):
        assert_parity(fit, lambda: ours, ignore=["call", "inner"])


def test_only_takes_a_data_frames_columns(r):
    frame = r.function("function() data.frame(a = 1:2, b = 3:4, c = 5:6)")
    assert_parity(frame, lambda: pd.DataFrame({"z": 0, "b": [3, 4]}), only=["b"])
    assert "result$b[1]" in failure(frame, lambda: pd.DataFrame({"b": [4, 4]}), only=["b"])
    assert "nrow(result)" in failure(frame, lambda: pd.DataFrame({"b": [3]}), only=["b"])


def test_positions_shift_only_the_parts_named(r):
    found = r.function("function() list(at = c(2L, 5L), count = 2L)")
    assert_parity(found, lambda: {"at": [1, 4], "count": 2}, positions=["at"])
    assert "result$count" in failure(found, lambda: {"at": [1, 4], "count": 1}, positions=["at"])


@pytest.mark.parametrize(
    "code",
    [
        "function(x, ...) { inner <- function(x, n_iter = 1, ...) x * n_iter; inner(x, ...) }",
        "function(x, ...) { inner <- function(x, n.iter = 1, ...) x * n.iter; inner(x, ...) }",
        "function(x, ...) x * c(list(...)$n.iter, 1)[1]",
        "function(x, ...) sapply(x, function(x, n_iter = 1, ...) x * n_iter, ...)",
    ],
)
def test_a_named_argument_reaches_an_inner_function(r, code):
    assert_parity(r.function(code), lambda x, n_iter: x * n_iter, 2.0, n_iter=3)
    assert failure(r.function(code), lambda x, n_iter: x, 2.0, n_iter=3)


def test_an_argument_that_r_never_uses_is_no_agreement(r):
    message = failure(r.package("base")["mean"], lambda x, weights: x.mean(), X, weights=X)
    assert "weights: R never used it" in message


@pytest.mark.parametrize(
    ("code", "value", "cause"),
    [
        ("table(c('a', NA), useNA = 'ifany')", pd.Series({"a": 1}), "a dropped NA group"),
        ("data.frame(g = c('a', NA), n = 1)", pd.DataFrame({"g": ["a"], "n": 1}), "NA group"),
        ("c(3, 8, 1)", [3, 8], None),
        ("3L", 2, "one lower; if this is a position"),
        ("4", 2.0, None),
        ("data.frame(a = 1, b = 2)", pd.DataFrame({"a": [1]}), "the column b is missing"),
        ("data.frame(a = 1)", pd.DataFrame({"a": [1], "z": 0}), "the column z is extra"),
    ],
)
def test_a_likely_cause_does_not_mislead(r, code, value, cause):
    message = failure(r.function(f"function() {code}"), lambda: value)
    assert "off by one" not in message
    assert cause in message if cause else "Likely cause" not in message
