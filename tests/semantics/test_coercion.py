"""Text as numbers and numbers as text, in formulas."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyport import base
from pyport.parity import assert_parity
from pyport.semantics.coercion import parse_numbers

NUMBERS = ["0x1A", "-0X1.8p1", " 12 ", "+.5", "1e3", "5.", "0.1234567890123456789", "7\u2003"]
OTHERS = ["", "NA", "inf", "-Infinity", "NaN", "1_000", "1,5", "1L", "1e", "0x", "TRUE", "\u0661"]
COEFFICIENTS = "function(formula, d) coef(lm(as.formula(formula), d))"
COUNTS = [1, 200000, None, 1, 200000, 1]
Y = [1.0, 2, 3, 4, 5, 7]


def coefficients(formula, data):
    return base.lm(formula, data).coefficients


def test_text_is_read_as_by_as_numeric(r):
    in_r = r.function("function(x) suppressWarnings(as.numeric(x))")
    assert_parity(in_r, parse_numbers, NUMBERS + OTHERS)


@pytest.mark.parametrize("formula", ["y ~ as.numeric(x)", "y ~ as.integer(x)"])
def test_a_formula_keeps_every_row_that_r_can_read(r, formula):
    data = pd.DataFrame({"x": [*NUMBERS, None], "y": np.arange(9.0) ** 2})
    assert_parity(r.function(COEFFICIENTS), coefficients, formula, data, rtol=1e-12)


def test_a_number_too_large_for_an_integer_is_na(r):
    data = pd.DataFrame({"x": [1, 2, 3e9, 4, 5, 6], "y": Y})
    in_r = r.function("function(f, d) suppressWarnings(coef(lm(as.formula(f), d)))")
    with pytest.warns(RuntimeWarning, match="as.integer in the formula gives NA for 1 of"):
        assert_parity(in_r, coefficients, "y ~ as.integer(x)", data, rtol=1e-12)


@pytest.mark.parametrize("term", ["factor(x)", "as.character(x)", "factor(as.integer(x / 1))"])
@pytest.mark.parametrize(
    "column",
    [
        COUNTS,
        pd.array(COUNTS, "Int64"),
        pd.array(COUNTS, "int64[pyarrow]"),
        pl.Series(COUNTS),
        np.ma.masked_equal([count or 0 for count in COUNTS], 0),
    ],
    ids=["list", "pandas", "Arrow", "polars", "masked"],
)
def test_integers_with_na_name_their_levels_in_full(r, term, column):
    in_r = r.function("function(formula, d) names(coef(lm(as.formula(formula), d)))")
    data = {"x": column, "y": Y}
    expected = in_r(f"y ~ {term}", data).tolist()
    assert coefficients(f"y ~ {term}", data).index.tolist() == expected
