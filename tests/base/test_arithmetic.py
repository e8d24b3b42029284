"""What the catalog's generated cases leave out: named values, long vectors, edges and errors."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula
import statsmodels.formula.api as smf
from hypothesis import given, strategies as st

import pyport  # noqa: F401 - a formula names it
from pyport import base, datasets
from pyport.base import poly, scale
from pyport.parity import assert_parity, strategies


def test_small_cases_that_trip_people():
    assert base.round([0.15, 0.35, 0.45, 0.65], 1).tolist() == [0.1, 0.3, 0.4, 0.7]
    assert (base.order(base.rep([1, 0], 4)) + 1).tolist() == [2, 4, 6, 8, 1, 3, 5, 7]
    assert base.factor(["b", "B", "a"]).categories.tolist() == ["a", "b", "B"]
    assert scale([2, 4, 6]).tolist() == [-1, 0, 1]
    expected = [-0.51287764453217255, 0.52962714133237609]
    assert poly([1, 2, 4, 8], 2)[0] == pytest.approx(expected, rel=1e-15)


@pytest.mark.parametrize("digits", [-2, -1, 0, 1, 2, 3, 4, 7, 12, 15])
def test_every_halfway_case_rounds_as_in_r(r, digits):
    halfway = (np.arange(-3000, 3000) + 0.5) / 10.0**digits
    assert_parity(r.package("base")["round"], base.round, np.r_[halfway, 1e300, 5e-324], digits)


@pytest.mark.parametrize("name", ["sum", "mean", "var", "sd"])
def test_long_vectors_and_each_row_of_a_block_are_rs(r, name):
    block = np.random.default_rng(0).normal(1e3, size=(4, 20_000))
    block[1, 5], block[2, 7] = base.NA, np.inf
    assert_parity(
        r.function(f"function(x) apply(x, 1, {name})"),
        np.errstate(invalid="ignore")(lambda x: getattr(base, name)(x, axis=-1)),
        block,
    )
    assert_parity(r.function(name), getattr(base, name), block[0])


@pytest.mark.parametrize("x", [[], [2.5]])
@pytest.mark.parametrize("name", ["sum", "mean", "var", "sd"])
def test_short_vectors_are_rs(r, name, x):
    assert_parity(r.function(name), getattr(base, name), x)


@pytest.mark.parametrize(
    "arguments", [(-5, 5, 0.1), (1, 10), (5, 1), (0.5, 3), (2, 2, 0), (1, 2, -1)]
)
def test_seq_is_rs(r, arguments):
    assert_parity(r.package("base")["seq"], base.seq, *arguments, raises=ValueError)


@given(
    st.lists(
        st.text(st.characters(min_codepoint=32, max_codepoint=126) | st.sampled_from("éÉèüñçøßÅå"))
    )
)
def test_strings_sort_as_in_r(r, strings):
    assert_parity(r.package("base")["order"], base.order, np.array(strings, object), positions=True)


@pytest.mark.parametrize("size", range(9, 15))
def test_solve_refuses_where_r_refuses(r, size):
    hilbert = 1 / (np.arange(size)[:, None] + np.arange(size) + 1)
    assert_parity(
        r.function("function(a) dim(solve(a))"),
        lambda a: base.solve(a).shape,
        hilbert,
        raises=ValueError,
    )


@given(strategies.designs((4, 12), (1, 3)), st.integers(0, 3), st.sampled_from([0, 1, -2]))
def test_lm_coef_drops_the_columns_that_lm_drops(r, design, place, multiple):
    X, y = design
    X = np.insert(X, min(place, X.shape[1]), multiple * X[:, -1], axis=1)
    fit = r.function("function(X, y) lm.fit(X, y)$coefficients")
    assert_parity(fit, base.lm_coef, X, y, rtol=1e-9, atol=1e-9)


def test_lm_coef_with_more_columns_than_rows(r):
    fit = r.function("function(X, y) lm.fit(X, y)$coefficients")
    assert_parity(fit, base.lm_coef, np.array([[1.0, 2, 3, 4], [1, 2, 5, 9]]), [1, 2], rtol=1e-12)


def test_factor_takes_levels_and_labels(r):
    assert_parity(r.package("base")["factor"], base.factor, list("cabz"), list("cba"), list("xyx"))


# With formulaic, statsmodels' `predict` knows no module's name, and says so.
@pytest.mark.parametrize(
    ("engine", "prefix"),
    [("formulaic", ""), ("patsy", ""), ("patsy", "base."), ("patsy", "pyport.base.")],
)
@pytest.mark.parametrize(
    "term", ["poly(horsepower, 3)", "scale(horsepower)", "scale(weight):scale(year)"]
)
def test_a_formula_remembers_its_training_data(r, monkeypatch, engine, prefix, term):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", engine)

    def fit(train, new):
        model = smf.ols("mpg ~ " + re.sub(r"(?=poly|scale)", prefix, term), train).fit()
        return model.params.to_numpy(), model.predict(new).to_numpy()

    code = f"function(d, new) {{ m <- lm(mpg ~ {term}, d); list(coef(m), predict(m, new)) }}"
    auto = datasets.auto()
    assert_parity(r.function(code), fit, auto[:200], auto[300:302], rtol=1e-10)


@pytest.mark.parametrize("name", ["scale", "base.scale"])
def test_a_centre_and_a_scale_that_were_given_are_remembered(r, name):
    auto = datasets.auto()
    fit = smf.ols(f"mpg ~ {name}(weight, np.median(weight), weight.max())", auto).fit()
    term = "scale(weight, center = median(weight), scale = max(weight))"
    code = f"function(d) predict(lm(mpg ~ {term}, d), d[1:3, ])"
    assert_parity(r.function(code), lambda d: fit.predict(d[:3]).to_numpy(), auto, rtol=1e-10)


def test_each_call_and_each_fit_has_a_memory_of_its_own(r):
    auto = datasets.auto()
    formula = "mpg ~ I(base.scale(weight) - base.scale(year))"
    first, _ = (smf.ols(formula, rows).fit() for rows in (auto[:200], auto[200:]))
    in_r = r.function("function(d) fitted(lm(mpg ~ I(scale(weight) - scale(year)), d))[1:3]")
    assert_parity(in_r, lambda d: first.predict(d[:3]).to_numpy(), auto[:200], rtol=1e-10)


def test_scale_keeps_a_data_frames_labels():
    frame = pd.DataFrame({"a": [2, 4, 6]}, index=list("xyz"))
    assert scale(frame).to_dict() == {"a": {"x": -1, "y": 0, "z": 1}}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.var(np.ones((3, 2, 1))), r"matrix, not an array of shape \(3, 2, 1\)"),
        (lambda: base.cov([1, 2], [1, 2, 3]), "equally long, not 2 and 3"),
        (lambda: base.mean(["1", "2"]), "must be numeric, but row 0 holds '1'"),
        (lambda: base.without([1, 2], [-1]), "positions of at least 0, but row 0 is -1"),
        (lambda: base.without([1, 2], pd.Series([True, False])), "^index .* not a mask; .*$"),
        (lambda: base.without([1, 2], pd.array([True, None])), "not a mask"),
        (lambda: base.without([1, 2], pd.Series([0.5, 1])), "^index .* of type float64.$"),
        (lambda: base.quantile([1, np.nan]), "unless na_rm"),
        (lambda: base.quantile([1], 2), "probs must be from 0 to 1"),
        (lambda: poly([1, 1, 2], 2), "from 1 to 1 .*distinct"),
        (lambda: base.norm([1], "F"), "x must be a matrix"),
        (lambda: base.norm([[1]], "X"), "type must be 'O'"),
        (lambda: base.factor([1], [1, 1]), "is repeated"),
        (lambda: base.rep([1, 2], [1, 2, 3]), "1 or 2 values, not 3"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.uint32, np.int64, np.uint64])
def test_a_position_past_the_end_drops_nothing(dtype):
    index = np.array([1, np.iinfo(dtype).max], dtype)
    assert base.without([10, 20, 30], index).tolist() == [10, 30]
