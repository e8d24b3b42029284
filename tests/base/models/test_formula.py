"""The corners of the formula language, which the catalog's random formulas do not reach."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyport import base
from pyport.base.models.formula import evaluation
from pyport.parity import NA, assert_parity

DATA = pd.DataFrame(
    {
        "y": [2.5, 1, 4, 3, 7, 5, 9, 6],
        "x": [0.5, -1, 2, NA, 4, 2.5, -3, 7],
        "n": [100000, 2, 100000, 3, 2, 3, 2, 3],
        "g": ["b", "B", None, "a", "b", "a", "B", "a"],
        "digits": ["1", "2.5", "1e2", "4", "1", "6", "7", "8"],
        "o": pd.Categorical([*"abcdefga"], ordered=True),
        "größe": [1.0, 4, 2, 8, 5, 7, 3, 6],
        "if": [True, False] * 4,
    }
)
MATRIX = "function(formula, data) model.matrix(as.formula(formula), data)"


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x + (n - 1)",
        "y ~ x - (n - 1) - 0",
        "y ~ TRUE + x + FALSE",
        "y ~ NULL",
        "y ~ -x",
        "y ~ x^2",
        "y ~ g:x + x + g",
        "y ~ x * n * größe * `if`",
        "y ~ x:g - 1",
        "y ~ x:y + offset(n):g",
        "y ~ n + x > 5",
        "y ~ !x > 1 & n < 3 | is.na(g)",
        "y ~\n  x + # A comment.\n  `n`",
        "~ o",
        "~ factor(n) + factor(n / 1) + factor(x * 0.1 > 0.2)",
        "~ factor(g, levels = c('b', 'a'), labels = c(\"it's\", '\\\"'))",
        "~ factor(n, levels = 2:3, ordered = T) + as.ordered(g)",
        "~ I(-2^-x^2) + I(-x %% 3) + I(x %/% -2) + I(1:8) + I(.5e-4 * x + 1e15 + 123456.789)",
        "~ I(n == '2') + I(g != 'a') + I(o == g) + I('c' < o) + I(x %in% c(2, NA))",
        "~ ifelse(is.na(x), median(x, na.rm = TRUE), x) + ifelse(x > 0, TRUE, NA)",
        "~ as.numeric(digits) + as.numeric(factor(digits)) + as.integer(-x)",
        "~ log(y, base = 2) + log1p(y) + pmin(x, y, 3) + ceiling(x) + round(x) + sign(x)",
        "~ scale(x, 1, 2) + scale(x, center = FALSE) + scale(cbind(x, y)) + I(y / sum(y))",
        "~ cut(x, 3) + cut(y, c(1, 4, Inf), c('lo', 'hi'), right = FALSE, ordered_result = TRUE)",
        "~ cut(y, quantile(y, 0:3 / 3), include.lowest = TRUE, dig.lab = 5) + cut(x, 2, FALSE)",
        "~ cut(y, quantile(y), include.lowest = TRUE, labels = NULL)",
        "~ poly(x, 2, raw = T) + poly(y)",
        "~ splines::bs(x, df = NULL, knots = 1, intercept = TRUE, Boundary.knots = c(5, 0))",
        "~ splines::ns(x, knots = c(1, 2), intercept = TRUE, Boundary.knots = c(0, 5))",
        "~ splines::ns(x) + splines::bs(pmax(y, 4), df = 6)",
    ],
)
def test_the_matrix_is_rs(r, formula):
    assert_parity(r.function(MATRIX), base.model_matrix, formula, DATA, rtol=1e-13, atol=1e-14)


def test_a_response_on_the_right_is_left_out():
    with pytest.warns(UserWarning, match="response is left out"):
        assert list(base.model_matrix("y ~ y + x", DATA)) == ["(Intercept)", "x"]


@pytest.mark.parametrize(("term", "rows"), [("log(x)", 5), ("as.numeric(c(digits))", 7)])
def test_rows_that_a_function_loses_come_with_a_warning(term, rows):
    data = DATA.assign(digits=["?", *DATA.digits[1:]])
    with pytest.warns(RuntimeWarning, match=r"in the formula gives Na?[NA] for \d of the rows"):
        assert len(base.model_matrix(f"~ {term}", data)) == rows


@pytest.mark.parametrize(
    ("formula", "error", "message"),
    [
        ("y", ValueError, "must have a '~'"),
        ("y ~ x ~ n", ValueError, "just one '~'"),
        ("y ~ x +", ValueError, "ends too soon"),
        ("y ~ log(x", ValueError, "ends too soon"),
        ("y ~ x n", ValueError, "unexpected 'n' at position 6"),
        ("y ~ I(0 < x < 1)", ValueError, "unexpected '<'"),
        ("y ~ I(x<-1)", ValueError, "put a space"),
        ("d$y ~ d$x", ValueError, "name the column alone"),
        ("y ~ 2 * x", ValueError, r"arithmetic goes inside I\(\)"),
        ("y ~ x^0.5", ValueError, "at least 2, not 0.5"),
        ("y ~ x + (1 | g)", NotImplementedError, "random effect"),
        ("y ~ digit", ValueError, "a column 'digit', but has none; it has 'digits'"),
        ("y ~ np.log(x)", NotImplementedError, "np.log is not one"),
        ("y ~ poly(y, 2, simple = TRUE)", NotImplementedError, "argument simple"),
        ("y ~ poly(y, n, degree = 2)", ValueError, "do not fit"),
        ("y ~ poly(x, 2)", ValueError, r"In poly\(x, 2\), x must be finite, but row 3"),
        ("y ~ I(g + 1)", ValueError, r"In g \+ 1, an operand must be a numeric vector, not text"),
        ("y ~ I(g < 'b')", ValueError, "compared by size"),
        ("y ~ I(x + c(1, 2))", ValueError, "equally long, not 2 and 8"),
        ("y ~ mean(y)", ValueError, "each of the 8 rows of data, not 1"),
        ("y ~ relevel(g, 'z')", ValueError, "one of the 3 levels, not 'z'"),
        ("y ~ bs(y, knots = 10)", ValueError, "between the boundary knots"),
        ("y ~ factor(y > 0)", ValueError, "at least 2 levels"),
        (["y", "x"], TypeError, "must be a string"),
    ],
)
def test_a_mistake_is_named(formula, error, message):
    with pytest.raises(error, match=message):
        base.model_matrix(formula, DATA)


@pytest.mark.parametrize(
    "term",
    ["open('{}', 'w')", "I(open('{}', 'w'))", "I(x.tofile('{}'))", "`open('{}', 'w')`",
     "{{open('{}', 'w')}}", "I(__import__('os').mkdir('{}'))", "scale(x, `_state` = '{}')"],
)  # fmt: skip
def test_a_formula_is_not_python(tmp_path, term):
    with pytest.raises((ValueError, NotImplementedError)):
        base.model_matrix("y ~ " + term.format(tmp_path / "made"), DATA)
    assert list(tmp_path.iterdir()) == []


def test_a_formula_may_add_up_many_terms():
    data = pd.DataFrame(np.eye(2, 1200)).add_prefix("x")
    assert base.model_matrix("~ " + " + ".join(data), data).shape == (2, 1201)


@pytest.mark.parametrize(
    "convert",
    [
        lambda d: d.convert_dtypes(),
        lambda d: d.astype(object),
        lambda d: d.to_dict("list"),
        lambda d: pl.DataFrame(d.astype(object).where(d.notna(), None).to_dict("list")),
    ],
)
def test_any_container_gives_the_same_matrix(convert):
    data = DATA[["y", "x", "n", "g", "if"]]
    expected = base.model_matrix("y ~ .", data)
    pd.testing.assert_frame_equal(base.model_matrix("y ~ .", convert(data)), expected)


def test_columns_are_found_without_pandas_private_method(monkeypatch):
    expected = base.model_matrix("y ~ .", DATA)
    monkeypatch.setattr(evaluation, "_GET_COLUMN_ARRAY", None)
    pd.testing.assert_frame_equal(base.model_matrix("y ~ .", DATA), expected)


def test_a_dict_may_hold_matrices_and_constants(r):
    data = {"y": DATA.y.to_numpy(), "X": DATA[["n", "größe"]].to_numpy(), "d": 2}
    assert_parity(r.function(MATRIX), base.model_matrix, "~ X + poly(y, d)", data, atol=1e-14)


def test_columns_may_be_numbered():
    matrix = base.model_matrix("`0` ~ .", pd.DataFrame(np.eye(3)))
    assert list(matrix) == ["(Intercept)", "`1`", "`2`"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "one column 'x', not 2"),
        (pd.DataFrame({"x": pd.date_range("2020", periods=2)}), "not datetime64 values"),
        (pd.DataFrame({"x": [NA]}), "a complete row"),
    ],
)
def test_unusable_data_is_named(data, message):
    with pytest.raises(ValueError, match=message):
        base.model_matrix("~ x", data)


@pytest.mark.parametrize("k", [[100000, 2], [1e5, 2.0], ["100000", "1e+05"]])
@pytest.mark.parametrize(
    "term", ['k == "1e+05"', 'k != "100000"', 'k %in% "1e+05"', "factor(k) == 100000L", "k == 1e5"]
)
def test_a_number_equals_only_the_text_that_r_writes_for_it(r, k, term):
    data = pd.DataFrame({"k": k})
    in_r = r.function(f"function(d) as.numeric(with(d, {term}))")(data)
    assert base.model_matrix(f"~ 0 + as.numeric({term})", data).iloc[:, 0].tolist() == list(in_r)
