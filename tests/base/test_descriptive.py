"""The descriptives' printing, their refusals, and the calls that R's help pages make of them."""

import warnings

import numpy as np
import pandas as pd
import pytest

from pyport import base, datasets
from pyport.parity.capture.calls import CapturedCase, python_name
from pyport.parity.capture.r_side import capture
from pyport.parity.compare.elements import Rules
from pyport.parity.scripts.sources import read_r
from pyport.parity.verdict import Criteria, judge

X = [1, 2, 2, 3, 5, 8]


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("density(x)", lambda: base.density(X)),
        ("hist(x, plot = FALSE)", lambda: base.hist(X)),
        ("summary(matrix(x, 3))", lambda: base.summary(np.reshape(X, (2, 3)).T)),
    ],
)
def test_a_result_prints_as_in_r(r, code, call):
    printed = f"trimws(capture.output(print({code})), 'right')"
    expected = r.eval(f"local({{x <- c(1, 2, 2, 3, 5, 8); {printed}}})")
    assert repr(call()).split("\n") == list(expected)


def test_the_summary_of_a_fit_is_its_own():
    fit = base.lm("mpg ~ weight", datasets.auto())
    assert repr(base.summary(fit)) == repr(fit.summary())


def test_a_column_named_summary_is_data():
    assert base.summary(pd.DataFrame({"summary": X}))["summary"]["Mean"] == 3.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.summary(pd.DataFrame({"day": pd.to_timedelta([1], "D")})), "column 'day'"),
        (lambda: base.density([1, None]), "missing in row 1"),
        (lambda: base.density([1]), "at least 2"),
        (lambda: base.density([1, 1, 1], "SJ"), "too few distinct"),
        (lambda: base.density(X, weights=[1]), "weights"),
        (lambda: base.density(X, bw=0), "must be positive"),
        (lambda: base.hist(X, [0, 4]), "take in all of x"),
        (lambda: base.hist(X, [1, 8], include_lowest=False), "take in all of x"),
        (lambda: base.hist([]), "at least one"),
        (lambda: base.pretty(X, 1e9), "n must"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_an_option_that_is_left_out_is_named():
    with pytest.raises(NotImplementedError, match="col"):
        base.hist(X, col="red")
    with pytest.raises(NotImplementedError, match="give_rkern"):
        base.density(X, give_rkern=True)


def density(*args, **options):
    if "from" in options:
        options["start"] = options.pop("from")
    return base.density(*args, **options)


PORTS = {"summary": base.summary, "pretty": base.pretty, "hist": base.hist, "density": density}


def help_page_calls(r, folder):
    """Capture the examples of the four functions' own pages. All of R's would take a minute."""
    pages = "c(summary = 'base', pretty = 'base', hist = 'graphics', density = 'stats')"
    lines = "example(name, pages[[name]], character.only = TRUE, give.lines = TRUE)"
    code = r.eval(f"local({{pages <- {pages}; unlist(lapply(names(pages), \\(name) {lines}))}})")
    script = folder / "examples.R"
    script.write_text("\n".join(code), encoding="utf-8")
    functions = capture(read_r(script), [], list(PORTS), direct=True).functions
    return [call for function in functions for call in function.calls]


def test_no_call_of_the_help_pages_gets_another_answer(r, tmp_path):
    agreed, refused = [], []
    for call in help_page_calls(r, tmp_path):
        name = python_name(call.function)
        # Two Fourier transforms round differently. The others are exact.
        rules = Rules(1e-10, 1e-13) if name == "density" else Rules()
        case = CapturedCase.of(call, getattr(base, name))
        with warnings.catch_warnings(action="ignore"):
            verdict = judge(case, PORTS[name], Criteria(rules, raises=ValueError))
        if isinstance(verdict.python_error, (ValueError, TypeError, NotImplementedError)):
            refused.append(f"{name}: {verdict.python_error}")
        else:
            assert not verdict.differences, call
            agreed.append(name)
    print(f"{len(agreed)} calls agree, and {len(refused)} are refused:", *refused, sep="\n")
    assert set(agreed) == set(PORTS)
    assert len(agreed) >= 0.8 * len(agreed + refused)
