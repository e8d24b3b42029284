"""Nothing is lost between the languages: to_r, from_r, the codec and R source."""

import datetime
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings, strategies as st

from pyport import base, calc_kappa
from pyport.parity import (
    NA,
    Attributed,
    ConversionError,
    Opaque,
    Pair,
    Positions,
    assert_parity,
    register_converter,
    strategies,
)
from pyport.parity.recording.r_json import as_json, from_json
from pyport.parity.values import converters
from pyport.parity.values.python_code import as_source, decode, encode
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
    "iris[c(9, 3), ]", "iris[0, ]", "iris[0]", "airquality",
    "data.frame(x = I(list(1, 2:3)))", "c(1i, NA)", "as.raw(1:2)",
    "as.Date(c('2027-01-02', NA))", "as.POSIXct('2027-07-02 10:00:00.25', tz = 'Europe/Paris')",
    "as.difftime(1:2 + 0, units = 'days')", "scale(state.x77)", "table(a = 1:2, b = c('x', 'y'))",
    "tibble::tibble(x = 1:2, on = as.Date('2027-01-02'))", "dplyr::group_by(iris, Species)",
    "data.frame(a = 1, a = 'x', check.names = FALSE)", "iconv('é', 'UTF-8', 'latin1')",
]  # fmt: skip


def written(value):
    """It tells apart what `==` does not: types, NA from NaN, and 0 from -0."""
    return json.dumps(encode(value))


@settings(max_examples=300)
@given(VALUES)
def test_a_python_value_comes_back_from_r(r, value):
    # R holds a matrix column by column, and so does the array that comes from it.
    returned = written(r.package("base")["identity"](value)).replace(', "order": "F"', "")
    assert returned == written(value)


@given(FRAMES)
def test_a_data_frame_comes_back_from_r(r, frame):
    assert to_r(r.package("base")["identity"](frame)) == to_r(frame)


@pytest.mark.parametrize("code", R_VALUES)
def test_an_r_value_comes_back_from_python_and_from_a_recording(r, code):
    is_same = r.function(f"function(x) identical(x, {code}, num.eq = FALSE)")
    assert is_same(r.eval(code))
    assert is_same(from_json(json.loads(json.dumps(as_json(to_r(r.eval(code)))))))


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
        (datetime.date(2027, 1, 2), "as.Date('2027-01-02')"),
        (pd.to_datetime(["2027-01-02", None]), "as.Date(c('2027-01-02', NA))"),
        (pd.Timestamp("2027-01-02 10:00"), "as.POSIXct('2027-01-02 10:00', tz = 'UTC')"),
        (pd.Timestamp("2027-01-02", tz="Asia/Tokyo"), "as.POSIXct('2027-01-02', 'Asia/Tokyo')"),
        (datetime.timedelta(minutes=2), "as.difftime(120, units = 'secs')"),
        (2**53 + 1, "bit64::as.integer64('9007199254740993')"),
        (1 + 2j, "1 + 2i"),
        (
            pl.DataFrame({"n": [1, None], "s": ["a", None]}),
            "data.frame(n = c(1L, NA), s = c('a', NA))",
        ),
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
        (np.array([1], np.longdouble), "float128"),
        (np.uint64(2**63 + 1), "cannot hold exactly"),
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
        ("rawToChar(as.raw(255))", "not valid UTF-8"),
        ("Reduce(function(x, i) list(x), 1:5000, 1)", "nested more than 50 deep"),
        ("1:1e10", "past the limit"),
    ],
)
def test_an_r_value_without_a_python_form_is_refused_by_name(r, code, message):
    with pytest.raises(ConversionError, match=message):
        r.eval(code)


@pytest.mark.parametrize(
    "value",
    [
        np.asfortranarray(np.eye(2, 3)),
        pd.Series([1, 2], pd.Index(["a", "b"], name="key"), name="n"),
        pd.DataFrame({"x": [1.0]}, pd.RangeIndex(1, name="id")).rename_axis(columns="part"),
        pd.Series([1, 2], pd.MultiIndex.from_tuples([("a", 1), ("b", 2)], names=["g", "i"])),
        pd.DataFrame(
            {"t": pd.date_range("2027", periods=2, tz="Asia/Tokyo"), "d": pd.Timedelta(1)}
        ),
        pd.Series([1, 2], pd.date_range("2027", periods=2, name="day")),
        pd.cut([1, 7], [0, 5, 10]),
        [datetime.date(2027, 1, 2), datetime.datetime(2027, 1, 2, 3, tzinfo=datetime.UTC), 1j],
        pl.DataFrame({"n": [1, None], "g": pl.Series(["b", "a"], dtype=pl.Enum(["b", "a"]))}),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_recorded_example_loses_nothing(value):
    replayed = decode(json.loads(written(value)))
    assert repr(replayed) == repr(value)
    if isinstance(value, np.ndarray):
        assert replayed.strides == value.strides


def test_a_part_without_a_python_form_is_opaque(r):
    fit = r.eval("lm(mpg ~ wt, mtcars)")
    assert fit["call"] == Opaque("call", "lm(formula = mpg ~ wt, data = mtcars)")
    assert fit["coefficients"].index.tolist() == ["(Intercept)", "wt"]
    with pytest.raises(ConversionError, match="cannot go back to R"):
        r.package("base")["identity"](fit)


def test_tables_and_labelled_matrices_work_in_numpy_and_pandas(r):
    crossed = r.eval("table(truth = c('a', 'b', 'b'), said = c('a', 'b', 'a'))")
    assert (base.sum(crossed), base.mean(crossed), crossed.loc["b", "a"]) == (3, 0.75, 1)
    assert calc_kappa(crossed) == 0.4
    assert r.eval("table(c('x', 'x', 'y'))").to_dict() == {"x": 2, "y": 1}
    assert base.sum(r.eval("Titanic")) == np.sum(r.eval("Titanic")) == r.eval("sum(Titanic)")


@pytest.mark.parametrize(
    "code",
    [
        "data.table::data.table(n = c(1, 2), s = c('a', 'b'), key = 'n')",
        "readr::read_csv(I('n,s\\n1,a\\n2,b'), show_col_types = FALSE)",
        "tibble::tibble(n = c(1, 2), s = c('a', 'b'))",
    ],
)
def test_other_packages_frames_are_data_frames(r, code):
    expected = {"n": [1.0, 2.0], "s": ["a", "b"]}
    assert r.eval(code).to_dict("list") == expected
    assert_parity(r.function(f"function() {code}"), lambda: pd.DataFrame(expected))
    assert_parity(r.function(f"function() {code}"), lambda: pl.DataFrame(expected))
    assert r.function(f"function(x) identical(class(x), class({code}))")(r.eval(code))


def test_a_data_table_from_python_takes_assignment(r):
    table = r.eval("data.table::data.table(n = 1:2)")
    assert list(r.function("function(d) { d[, m := 2L * n]; d }")(table).m) == [2, 4]


def test_a_formula_is_code_for_r_and_text_for_python(r):
    count = r.function("function(f) length(all.vars(f))")
    assert_parity(count, lambda text: len(text.split("+")) + 1, r.code("y ~ a + b"))
    assert count(r.eval("y ~ a")) == 2
    assert_parity(r.function("function() y ~ a + b"), lambda: "y ~ a+b")


def test_users_can_add_converters(r, monkeypatch):
    class Celsius:
        def __init__(self, degrees):
            self.degrees = degrees

    monkeypatch.setattr(converters, "CONVERTERS", list(converters.CONVERTERS))
    register_converter(
        Celsius,
        lambda value: Attributed(value.degrees, {"class": "celsius"}),
        r_class="celsius",
        from_r=lambda value: Celsius(value.value[0]),
    )
    warmer = r.function("function(x) x + 1")
    assert warmer(Celsius(20.0)).degrees == 21
    assert_parity(warmer, lambda x: Celsius(x.degrees + 1), Celsius(20.0))


def test_logicals_of_arrow_keep_their_na(r):
    found = pd.array(["a", None, "b"], dtype="string[pyarrow]") == "a"
    assert r.function("function(x) identical(x, c(TRUE, NA, FALSE))")(found)
