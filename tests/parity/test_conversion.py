"""Nothing is lost between the languages: to_r, from_r, the codec and R source."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyport.parity import NA, Attributed, ConversionError, Pair, Positions, strategies
from pyport.parity.values.python_code import as_source
from pyport.parity.values.python_code import decode
from pyport.parity.values.python_code import encode
from pyport.parity.values.r_code import r_code
from pyport.parity.values.to_r import to_r

# R's vectors of length one are Python's scalars.
SIZE = (2, 6)
TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=5)
LEAVES = st.one_of(
    st.none() | st.booleans() | st.integers(-(2**31) + 1, 2**31 - 1) | TEXT,
    st.floats(allow_nan=False) | st.sampled_from([NA, np.nan]),
    strategies.numeric(SIZE, na=True, nan=True, inf=True),
    strategies.integer(SIZE),
    strategies.integer(SIZE, na=True).filter(lambda x: x.isna().any()),
    strategies.logical(SIZE),
    strategies.logical(SIZE, na=True).filter(lambda x: x.isna().any()),
    strategies.character(SIZE, na=True),
    strategies.factors(SIZE, na=True),
    strategies.matrices(na=True),
)
VALUES = st.recursive(
    LEAVES,
    lambda items: (
        st.lists(items, max_size=3).map(tuple)
        | st.dictionaries(TEXT.filter(bool), items, min_size=1, max_size=3)
    ),
    max_leaves=5,
)
FRAMES = strategies.data_frames(rows=(0, 5), na=True)
R_VALUES = [
    "c(NA, NaN, Inf, -0, 5e-324, 0.1 + 0.2)", "NA", "NA_integer_", "NA_real_", "NA_character_",
    "c('NA', NA, '')", "integer()", "character()", "logical()", "list()", "NULL", "list(NULL)",
    "c(a = 1L, a = NA, 3L)", "c(a = 'x')", "list(a = 1, 2)", "list(a = 1, a = 2)", "list(1, 2)",
    "factor(c('b', NA), c('b', 'z', 'a'))", "ordered(2:1)", "addNA(factor(c(1, NA)))",
    "matrix(c(1L, NA, 3L, 4L, 5L, 6L), 2)", "matrix(c(TRUE, NA), 1)", "matrix(letters[1:4], 2)",
    "matrix(0, 0, 3)", "array(1:24, 2:4)", "array(1:2)", "matrix(list(1, 'a'), 1)", "state.x77",
    "table(c(1, 1, 2))", "Titanic", "AirPassengers", "as.Date('2027-01-02')", "iris", "mtcars",
    "iris[c(9, 3), ]", "iris[0, ]", "iris[0]", "airquality", "data.frame(x = I(list(1, 2:3)))",
    "data.frame(a = 1, a = 'x', check.names = FALSE)", "iconv('é', 'UTF-8', 'latin1')",
]  # fmt: skip


def written(value):
    """It tells apart what `==` does not: types, NA from NaN, and 0 from -0."""
    return json.dumps(encode(value))


@settings(max_examples=300)
@given(VALUES)
def test_a_python_value_comes_back_from_r(r, value):
    assert written(r.package("base")["identity"](value)) == written(value)


@given(FRAMES)
def test_a_data_frame_comes_back_from_r(r, frame):
    assert to_r(r.package("base")["identity"](frame)) == to_r(frame)


@pytest.mark.parametrize("code", R_VALUES)
def test_an_r_value_comes_back_from_python_and_from_a_recording(r, code):
    is_same = r.function(f"function(x) identical(x, {code}, num.eq = FALSE)")
    assert is_same(r.eval(code))
    assert is_same(decode(json.loads(written(r.eval(code)))))


@given(VALUES | FRAMES)
def test_a_value_written_as_source_is_the_same_value(r, value):
    assert r.function(f"function(x) identical(x, {r_code(to_r(value))})")(value)
    names = {"np": np, "pd": pd, "NA": NA}
    assert written(eval(as_source(encode(value)), names)) == written(value)


@pytest.mark.parametrize(
    ("value", "code"),
    [
        ([1, None], "c(1L, NA)"),
        ([1.5, np.nan, NA, None], "c(1.5, NaN, NA, NA)"),
        ((1, "a"), "list(1L, 'a')"),
        (2**31, "2^31"),
        (np.arange(6.0).reshape(2, 3), "rbind(c(0, 1, 2), c(3, 4, 5))"),
        (pd.Series([1.0, 2], ["a", "b"]), "c(a = 1, b = 2)"),
        (pd.DataFrame({"x": [True, False]}), "data.frame(x = c(TRUE, FALSE))"),
        (Positions([0, 2]), "c(1L, 3L)"),
        (Pair("in R", "in Python"), "'in R'"),
        (Attributed(1.0, {"class": "Date"}), "as.Date('1970-01-02')"),
    ],
)
def test_r_sees_what_a_person_would_expect(r, value, code):
    assert r.function(f"function(x) identical(x, {code})")(value)


def nested(depth):
    return (nested(depth - 1),) if depth else 1


def test_nesting_works_up_to_the_limit(r):
    assert r.package("base")["identity"](nested(50)) == nested(50)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"f": len}, r"argument 1\$f is a builtin_function_or_method.*Pair"),
        (np.array([1j]), "complex128"),
        (2**53 + 1, "cannot hold exactly"),
        ("a\0", "NUL"),
        (nested(51), "nested more than 50 deep"),
        ((0,) * 100_001, "100,000 list items"),
        (range(10**12), "50,000,000 elements"),
    ],
    ids=lambda x: x if isinstance(x, str) and "\0" not in x else "",
)
def test_a_python_value_without_an_r_form_is_refused_by_name(r, value, message):
    with pytest.raises(ConversionError, match=message):
        r.package("base")["identity"](value)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("list(a = list(f = sum))", r"result\$a\$f is an R function"),
        ("lm(mpg ~ wt, mtcars)", r"result\$call is an R call"),
        ("1i", "complex"),
        ("new.env()", "environment"),
        ("rawToChar(as.raw(255))", "not valid UTF-8"),
        ("Reduce(function(x, i) list(x), 1:5000, 1)", "nested more than 50 deep"),
        ("1:1e10", "past the limit"),
    ],
)
def test_an_r_value_without_a_python_form_is_refused_by_name(r, code, message):
    with pytest.raises(ConversionError, match=message):
        r.eval(code)
