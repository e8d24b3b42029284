"""A factor stays one, whichever library holds it and whichever function gets it."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pyport import base, cran, datasets
from pyport.parity import assert_parity
from pyport.semantics.numbers import signif

AUTO = datasets.auto()[["mpg", "weight", "origin", "cylinders"]]
SIZES = ["small", "medium", "unused", "large"]
CARS = AUTO.assign(
    origin=base.factor(AUTO.origin, [3, 1, 2]),
    size=base.factor(
        np.take(["small", "medium", "large"], AUTO.cylinders // 3 - 1 + (AUTO.cylinders > 6)), SIZES
    ),
    grade=base.factor(AUTO.cylinders // 2, ordered=True),
).reset_index(drop=True)
TABLE = pa.Table.from_pandas(CARS)
HOLDERS = {
    "pandas with Arrow": TABLE.to_pandas(types_mapper=pd.ArrowDtype),
    "Arrow": TABLE,
    "Arrow in chunks": pa.concat_tables([TABLE[:100], TABLE[100:]]),
    "dict of Arrow arrays": {name: TABLE[name].chunk(0) for name in CARS},
}
CALLS = {
    "coef(lm(mpg ~ origin + size, d))": lambda d: base.lm("mpg ~ origin + size", d).coefficients,
    "coef(lm(mpg ~ grade, d))": lambda d: base.lm("mpg ~ grade", d).coefficients,
    "table(d$size, d$origin)": lambda d: base.table(d["size"], d["origin"]),
    "factor(d$grade)": lambda d: base.factor(d["grade"]),
    "rank(d$origin)": lambda d: base.rank(d["origin"]),
}


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("call", CALLS)
def test_arrows_dictionaries_are_factors(r, holder, call):
    in_r = r.function(f"function(d) {call}")
    assert_parity(in_r, lambda _: CALLS[call](HOLDERS[holder]), CARS, rtol=1e-10)


@pytest.mark.parametrize("holder", ["pandas with Arrow", "Arrow", "Arrow in chunks"])
def test_they_go_to_r_as_factors(r, holder):
    in_r = r.function("function(d) list(d$origin, d$size, d$grade)")
    factors = CARS.origin.array, CARS["size"].array, CARS.grade.array
    assert_parity(in_r, lambda _: factors, HOLDERS[holder])


@pytest.mark.parametrize("holder", HOLDERS)
def test_they_do_not_pass_for_numbers(holder):
    with pytest.raises(ValueError, match="must be numeric, not a factor"):
        base.mean(HOLDERS[holder]["origin"])


def test_caret_trains_on_them_as_on_categoricals():
    def rmse(data):
        base.set_seed(1)
        control = cran.train_control("cv", 3)
        return cran.train("mpg ~ origin + weight", data, method="lm", tr_control=control).results

    pd.testing.assert_frame_equal(rmse(HOLDERS["pandas with Arrow"]), rmse(CARS))


def test_chunks_may_differ_in_their_entries_and_entries_may_be_null(r):
    chunks = [pa.array(chunk).dictionary_encode() for chunk in (["b", None], ["a", "b"])]
    with_null = pa.array(["b", None, "a", "b"]).dictionary_encode("encode")
    in_r = r.function("function() factor(c('b', NA, 'a', 'b'), c('b', 'a'))")
    assert_parity(in_r, lambda: base.factor(pa.chunked_array(chunks)))
    assert_parity(in_r, lambda: base.factor(with_null))


def test_an_enum_of_polars_has_levels_and_its_categorical_is_text(r):
    sizes = ["small", "large", "medium"]
    enum = pl.Series(sizes, dtype=pl.Enum(SIZES))
    assert base.table(enum).index.tolist() == SIZES
    assert_parity(r.function("table"), base.table, enum)
    assert_parity(
        r.function("function(x) table(x)"), base.table, pl.Series(sizes, dtype=pl.Categorical)
    )
    with pytest.raises(ValueError, match="must be numeric"):
        base.mean(enum)


def test_bins_that_are_asked_to_be_ordered_are_fitted_so(r):
    data = AUTO.assign(bins=base.factor(pd.cut(AUTO.weight, [0, 2500, 3500, 6000]), ordered=True))
    in_r = r.function("""function(d) {
        d$bins <- factor(cut(d$weight, c(0, 2500, 3500, 6000)), ordered = TRUE)
        coef(lm(mpg ~ bins, d))
    }""")
    assert_parity(in_r, lambda _: base.lm("mpg ~ bins", data).coefficients, AUTO, rtol=1e-12)


@pytest.mark.parametrize("dtype", ["f2", ">f2", ">f4", ">f8", "g", ">i4", ">u2", ">U3"])
def test_any_array_of_numpy_makes_a_factor(r, dtype):
    x = np.array([30, 4, 30, 7] if np.dtype(dtype).kind in "iu" else [2.5, 0.1, 2.5, 7], dtype)
    in_r = r.function("function(x) list(factor(x), factor(x, x[2:1]), table(x), rank(x))")

    def in_python(_):
        return base.factor(x), base.factor(x, x[1::-1]), base.table(x), base.rank(x)

    assert_parity(in_r, in_python, [30, 4, 30, 7] if x.dtype.kind in "iu" else [2.5, 0.1, 2.5, 7])


@pytest.mark.parametrize("digits", [1, 3, 5, 12])
def test_significant_digits_are_rounded_as_in_r(r, digits):
    ties = np.arange(1005, 9999, 10) / 1000
    numbers = np.r_[ties, -ties * 1e7, ties / 7e5, 0, np.inf]
    assert signif(numbers, digits).tolist() == list(r.function("signif")(numbers, digits))
