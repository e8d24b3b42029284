"""For each way in which a wrong port could pass: the right answer agrees, and not the mistake."""

import datetime

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.api as sm
import statsmodels.formula.api as smf

from pyport import base, datasets
from pyport.parity import Attributed, ConversionError, assert_parity

IRIS = datasets.iris().set_axis([*"abcd", "g"], axis=1)
X = IRIS.a.to_numpy()[:20]
Y = IRIS.b.to_numpy()[:20]
GROUPS = "tapply(c(30, 3), c('a', 'b'), sum)"
CROSSED = "table(u = c(0, 0, 1), v = c('x', 'y', 'y'))"
PARIS = "as.POSIXct('2027-07-02 10:00', tz = 'Europe/Paris')"
D = "d <- setNames(iris, c(letters[1:4], 'g')); x <- d$a[1:20]; y <- d$b[1:20];"


def crossed(rows, columns, /, **names):
    frame = pd.DataFrame([[1, 1], [0, 1]], rows, columns)
    return frame.rename_axis(**names) if names else frame


def long_sepals(link=None):
    family = sm.families.Binomial(link)
    return smf.glm("long ~ b", IRIS.assign(long=(IRIS.a > 6).astype(int)), family=family).fit()


# R's code, a right answer and a wrong one.
CASES = {
    "groups under each other's labels": (
        GROUPS, pd.Series({"a": 30, "b": 3}), pd.Series({"b": 30, "a": 3}),
    ),
    "the same in a dict": (GROUPS, {"b": 3, "a": 30}, {"b": 30, "a": 3}),
    "the same in a column": (
        GROUPS, pd.DataFrame({"n": [30, 3]}, [*"ab"]), pd.DataFrame({"n": [30, 3]}, [*"ba"]),
    ),
    "the same against a list": (
        "list(a = 30, b = 3)", pd.Series({"a": 30, "b": 3}), pd.Series({"b": 30, "a": 3}),
    ),
    "numbers as labels": (
        "table(c(1, 1, 2))", pd.Series([2, 1], [1, 2]), pd.Series([2, 1], pd.Index([0, 1], int)),
    ),
    "a table's integer rows": (CROSSED, crossed([0, 1], [*"xy"]), crossed([1, 0], [*"xy"])),
    "a table's axes": (
        CROSSED,
        crossed([0, 1], [*"xy"], index="u", columns="v"),
        crossed([0, 1], [*"xy"], index="v", columns="u"),
    ),
    "a row's labels": (
        "rbind(c(a = 30, b = 3))", pd.Series({"a": 30, "b": 3}), pd.Series({"b": 30, "a": 3}),
    ),
    "a frame's row names": (
        "data.frame(n = c(30, 3), row.names = c('a', 'b'))",
        pd.Series({"a": 30, "b": 3}),
        pd.Series({"b": 30, "a": 3}),
    ),
    "groups left in the index": (
        "data.frame(g = c('a', 'b'), n = c(30, 3))",
        pd.DataFrame({"n": [30, 3]}, pd.Index([*"ab"], name="g")),
        pd.DataFrame({"n": [30, 3]}, pd.Index([*"ba"], name="g")),
    ),
    "nested lists are rows": ("rbind(1:2, 3:4)", [[1, 2], [3, 4]], [[1, 3], [2, 4]]),
    "a list of rows": ("list(1:2, 3:4)", np.array([[1, 2], [3, 4]]), np.array([[1, 3], [2, 4]])),
    "row labels in a dict of columns": (
        "data.frame(a = 1:2, row.names = c('u', 'v'))",
        {"a": {"u": 1, "v": 2}},
        {"a": {"v": 1, "u": 2}},
    ),
    "a matrix's in a dict of Series": (
        "cbind(a = c(u = 1, v = 2))",
        {"a": pd.Series([1, 2], [*"uv"])},
        {"a": pd.Series([1, 2], [*"vu"])},
    ),
    "a frame's against a list": (
        "list(a = c(u = 1, v = 2))",
        pd.DataFrame({"a": [1, 2]}, [*"uv"]),
        pd.DataFrame({"a": [1, 2]}, [*"vu"]),
    ),
    "repeated rows": (
        "data.frame(a = c(1, 1, 1))[c(3, 3, 1), , drop = FALSE]",
        pd.DataFrame({"a": 1}, [2, 2, 0]),
        pd.DataFrame({"a": 1}, [1, 1, 0]),
    ),
    "a lone cell": ("data.frame(mean = 1.5)", pd.Series({"mean": 1.5}), pd.Series({"sd": 1.5})),
    "the months of a series": (
        "diff(ts(c(1, 2, 5), start = 2000, frequency = 12))",
        pd.Series([1, 3], pd.period_range("2000-02", periods=2, freq="M")),
        pd.Series([1, 3], pd.period_range("2000-01", periods=2, freq="M")),
    ),
    "its years": (
        "lag(ts(1:2, start = 2000))",
        pd.Series([1, 2], [1999, 2000]),
        pd.Series([1, 2], [2000, 2001]),
    ),
    "a regression's test": (
        f"{{ {D} cor.test(x, y) }}", scipy.stats.linregress(X, Y), scipy.stats.linregress(X, -Y),
    ),
    "quantiles": (
        "quantile(c(1, 1), c(0.25, 0.5))", pd.Series(1, [0.25, 0.5]), pd.Series(1, [0.25, 0.75]),
    ),
    "level order in a column": (
        "data.frame(g = factor('a', c('a', 'b')))",
        pd.DataFrame({"g": pd.Categorical(["a"], [*"ab"])}),
        pd.DataFrame({"g": pd.Categorical(["a"], [*"ba"])}),
    ),
    "ordered levels": ("ordered('a')", pd.Categorical(["a"], ordered=True), pd.Categorical(["a"])),
    "intervals": (
        "cut(1, c(0, 2.5))",
        pd.cut([1], [0, 2.5]).as_unordered(),
        pd.cut([1], [0, 2.5], right=False).as_unordered(),
    ),
    "a class": (
        "structure(list(a = 1), class = 'mine')",
        Attributed({"a": 1}, {"class": "mine"}),
        Attributed({"a": 1}, {"class": "other"}),
    ),
    "an attribute of a list": (
        "structure(list(a = 1), unit = 'm')",
        Attributed({"a": 1}, {"unit": "m"}),
        Attributed({"a": 1}, {"unit": "km"}),
    ),
    "integer64 as bits": ("bit64::as.integer64(c(5e9, 7))", [5_000_000_000, 7], [0, 0]),
    "a date for its number": ("as.Date('1970-01-03')", datetime.date(1970, 1, 3), 2),
    "a second off": (PARIS, pd.Timestamp("2027-07-02 10:00"), pd.Timestamp("2027-07-02 10:00:01")),
    "another zone": (
        PARIS,
        pd.Timestamp("2027-07-02 10:00", tz="Europe/Paris"),
        pd.Timestamp("2027-07-02 08:00", tz="UTC"),
    ),
    "a duration's unit": (
        "as.difftime(90, units = 'mins')", pd.Timedelta(hours=1.5), pd.Timedelta(seconds=90),
    ),
    "a complex conjugate": ("1 + 2i", 1 + 2j, 1 - 2j),
    "terms in statsmodels' order": (
        f"{{ {D} lm(a ~ b * g, d) }}",
        smf.ols("a ~ b * g", IRIS).fit(),
        smf.ols("a ~ b * C(g, Treatment('virginica'))", IRIS).fit(),
    ),
    "robust standard errors": (
        f"{{ {D} summary(lm(a ~ log(b), d)) }}",
        smf.ols("a ~ np.log(b)", IRIS).fit(),
        smf.ols("a ~ np.log(b)", IRIS).fit(cov_type="HC0"),
    ),
    "another link": (
        f"{{ {D} glm(a > 6 ~ b, binomial, d, epsilon = 1e-14) }}",
        long_sepals(),
        long_sepals(sm.families.links.Probit()),
    ),
    "Student's test for Welch's": (
        f"{{ {D} t.test(x, y) }}",
        scipy.stats.ttest_ind(X, Y, equal_var=False),
        scipy.stats.ttest_ind(X, Y),
    ),
    "a one-sided test": (
        f"{{ {D} cor.test(x, y) }}",
        scipy.stats.pearsonr(X, Y),
        scipy.stats.pearsonr(X, Y, alternative="greater"),
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_only_the_right_answer_agrees(r, name):
    code, right, wrong = CASES[name]
    in_r = r.function(f"function() {code}")
    # statsmodels stops iterating when a fit's standard errors have about six digits.
    tolerance = {"rtol": 1e-5 if "glm" in code else 1e-9, "atol": 1e-300}
    assert_parity(in_r, lambda: right, **tolerance)
    with pytest.raises(AssertionError):
        assert_parity(in_r, lambda: wrong, **tolerance)


def test_the_last_digit_of_an_integer64_counts(r):
    in_r = r.function("function() bit64::as.integer64('9007199254740993')")
    assert_parity(in_r, lambda: 2**53 + 1)
    with pytest.raises(AssertionError, match="R 9007199254740993"):
        assert_parity(in_r, lambda: 2**53, atol=1e-12)


def test_a_scripts_sampler_is_not_undone(r, tmp_path):
    (tmp_path / "f.R").write_text("RNGkind(sample.kind = 'Rounding'); f <- function() sample(9)")
    in_r = r.source(tmp_path / "f.R")["f"]
    assert_parity(in_r, lambda: base.sample(9), seed=1, sample_kind="Rounding")
    with pytest.raises(AssertionError, match=r"has chosen RNGkind.*Rounding"):
        assert_parity(in_r, lambda: base.sample(9), seed=1)


def test_fitted_values_keep_the_labels_of_filtered_rows(r):
    in_r = r.function("function(d) lm(a ~ b, d)")
    assert_parity(in_r, lambda d: smf.ols("a ~ b", d).fit(), IRIS[IRIS.c > 5], rtol=1e-9)


def test_a_named_index_holds_keys_and_not_row_numbers(r):
    frame = pd.DataFrame({"v": [1.0, 5, 2]}, pd.Index([2020, 2021, 2022], name="year"))
    peak = r.function("function(d) as.integer(rownames(d)[which.max(d$v)])")
    assert peak(frame) == 2021
    assert_parity(r.function("identity"), lambda d: d, frame)


def test_repeated_rows_get_the_names_that_r_gives_them(r):
    has_rs_names = r.function("function(d) identical(rownames(d), rownames(cars[c(2, 2, 1, 2), ]))")
    assert has_rs_names(IRIS.iloc[[1, 1, 0, 1]])


def test_no_tolerance_applies_to_positions(r):
    with pytest.raises(AssertionError, match="R 2000, Python 2001"):
        assert_parity(r.function("function() 2000L"), lambda: 2000, positions=True, rtol=1e-3)


def test_a_large_integer_among_doubles_is_not_rounded(r):
    with pytest.raises(ConversionError, match="no double can hold"):
        assert_parity(r.function("function() c(2^53, 1)"), lambda: [2**53 + 1, 1.0])


@pytest.mark.parametrize("reader", ["read.csv", "data.table::fread", "readr::read_csv"])
def test_a_missing_file_never_agrees(r, reader):
    with pytest.raises(AssertionError, match="cannot run here"):
        assert_parity(r.function(f"function(x) {reader}('no.csv')"), int, "a", raises=ValueError)
