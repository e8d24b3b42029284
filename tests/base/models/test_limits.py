"""Long formulas are fitted as R fits them, and those past a limit are refused."""

import copy
import functools
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyport import base
from pyport.parity import assert_parity

RNG = np.random.default_rng(1)
DATA = pd.DataFrame(RNG.normal(size=(30, 3)), columns=["y", "x", "z"])
COEFFICIENTS = "function(formula, data) coef(lm(as.formula(formula), data))"
# LINPACK and LAPACK round differently.
assert_close = functools.partial(assert_parity, rtol=1e-9)


def coefficients(formula, data):
    return base.lm(formula, data).coefficients


def numeric_frame(columns):
    return pd.DataFrame(np.random.default_rng(2).normal(size=(12, columns))).add_prefix("x")


def factor_frame(levels):
    rng = np.random.default_rng(3)
    columns = {name: rng.permutation(2 * levels) % levels for name in "abcd"}
    return pd.DataFrame(columns).astype("category").assign(y=rng.normal(size=2 * levels))


@pytest.mark.parametrize(
    "right",
    [
        pytest.param("I(" + " + ".join(["x", "z/2"] * 300) + ")", id="sum"),
        pytest.param("I(x" + " * 2 / 2" * 600 + ")", id="product"),
        pytest.param("x" + ":z" * 1200, id="interaction"),
        pytest.param("x" + " * z" * 1200, id="crossing"),
        pytest.param("x" + " + z - x" * 1200, id="removal"),
        pytest.param("abs(" * 50 + "x" + ")" * 50, id="calls"),
        pytest.param("I(" + "1 + x/9 * (" * 49 + "z" + ")" * 50, id="Horner"),
        "z %% 2 * x + x:z",
    ],
)
def test_a_long_formula_has_the_coefficients_of_r(r, right):
    # R breaks a long name into lines, so only the numbers are compared.
    in_r = r.function("function(formula, data) unname(coef(lm(as.formula(formula), data)))")
    assert_close(in_r, lambda *given: coefficients(*given).to_numpy(), f"y ~ {right}", DATA)


def test_a_fit_with_a_long_sum_can_be_copied():
    fit = base.lm("y ~ I(x" + " + z" * 3000 + ")", DATA)
    for copied in (pickle.loads(pickle.dumps(fit)), copy.deepcopy(fit)):
        np.testing.assert_allclose(copied.predict(DATA), fit.fitted_values)


@pytest.mark.parametrize("columns", [4, 10])
def test_a_power_above_the_number_of_columns(r, columns):
    assert_close(r.function(COEFFICIENTS), coefficients, "x0 ~ .^40", numeric_frame(columns))


@pytest.mark.parametrize("formula", ["y ~ a:b:c", "y ~ a * b * c", "y ~ a:b - 1"])
def test_an_interaction_with_many_empty_cells(r, formula):
    assert_close(r.function(COEFFICIENTS), coefficients, formula, factor_frame(10))


@pytest.mark.parametrize(
    ("formula", "data", "message"),
    [
        ("x0 ~ .^40", numeric_frame(41), "at most 20,000 terms"),
        ("x0 ~ (.^4):(.^4)", numeric_frame(17), "at most 4,000,000 products"),
        ("y ~ a:b:c:d", factor_frame(100), "would have 100,000,001 columns of 200 rows"),
        ("y ~ a", factor_frame(40_000), "would have 40,000 columns of 80,000 rows"),
        ("y ~ poly(x, 1e9, raw = TRUE)", DATA, "at most 50,000 columns"),
        ("y ~ bs(x, df = 1e9)", DATA, "at most 50,000 columns"),
        ("y ~ x %in% I(1:1e12)", DATA, "at most 2,147,483,647 elements"),
        pytest.param("y ~ " + "abs(" * 600 + "x" + ")" * 600, DATA, "160 levels", id="calls"),
        pytest.param("y ~ I(" + "-" * 600 + "x)", DATA, "160 levels", id="signs"),
    ],
)
def test_past_a_limit_is_refused(formula, data, message):
    with pytest.raises(ValueError, match=message):
        base.lm(formula, data)


def test_the_deepest_nesting_fits_in_the_stack():
    deepest = coefficients("y ~ " + "abs(" * 158 + "x" + ")" * 158, DATA)
    np.testing.assert_array_equal(deepest, coefficients("y ~ abs(x)", DATA))


@pytest.mark.parametrize(
    "convert",
    [
        lambda data: data,
        lambda data: data.assign(day=data.day.dt.date),
        lambda data: data.assign(day=data.day.dt.tz_localize("UTC")),
        lambda data: data.assign(day=data.day - data.day[0]),
        lambda data: data.assign(day=data.day.dt.to_period("D")),
        lambda data: dict(data),
        pl.from_pandas,
    ],
)
def test_a_removed_column_counts_only_for_its_missing_values(r, convert):
    in_r = r.function(
        "function(data) coef(lm(y ~ . - day, cbind(data, day = .Date(c(1, NA, 3:30)))))"
    )
    day = pd.Series(pd.date_range("2020", periods=30)).mask(DATA.index == 1)
    assert_close(in_r, lambda _: coefficients("y ~ . - day", convert(DATA.assign(day=day))), DATA)


@pytest.mark.parametrize("formula", ["y ~ factor(g)", "y ~ f"])
def test_integers_with_na_from_a_file_name_their_levels_in_full(r, tmp_path, formula):
    file = tmp_path / "d.csv"
    file.write_text("y,g\n1,100000\n2,200000\n4,200000\n3,NA\n2,100000\n")
    d = base.read_csv(file)
    d["f"] = base.factor(d.g)
    fit = "function(file, f) { d <- read.csv(file); d$f <- factor(d$g); coef(lm(f, d)) }"
    expected = r.function(fit)(str(file), formula)
    assert list(base.lm(formula, d).coefficients.index) == list(expected.index)
