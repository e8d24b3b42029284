"""The descriptives' printing and their refusals."""

import numpy as np
import pandas as pd
import pytest

from pyport import base, datasets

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
    with pytest.raises(NotImplementedError, match="nclass"):
        base.hist(X, nclass=2)
    with pytest.raises(NotImplementedError, match="window"):
        base.density(X, window="cosine")


def test_an_option_for_drawing_is_named_and_changes_nothing():
    with pytest.warns(UserWarning, match="no use of col"):
        assert repr(base.hist(X, col="red")) == repr(base.hist(X))
