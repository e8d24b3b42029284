"""What the catalog cannot see of the everyday functions: containers, blocks, errors and help."""

import datetime
import doctest
import inspect

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf

import pyport
from pyport import base, datasets
from pyport.parity import assert_parity
from pyport.semantics.long_double import loops

ARRESTS = datasets.us_arrests()
DAY = datetime.date(2027, 1, 31)
EVERYDAY = [
    "cor", "cov", "cumsum", "cut", "factor", "mean", "median", "order", "poly", "quantile", "rank",
    "rep", "round", "scale", "sd", "seq", "sum", "table", "var", "without",
]  # fmt: skip


@pytest.mark.parametrize("name", EVERYDAY)
def test_the_help_names_every_parameter_and_its_examples_run(name):
    function = getattr(base, name)
    text = inspect.getdoc(function)
    described = text.partition("Parameters")[2].partition("Returns")[0]
    for parameter in inspect.signature(function).parameters:
        assert parameter in described or parameter.startswith("_")
    names = {"np": np, "pd": pd, "pyport": pyport, "base": base, "datasets": datasets}
    examples = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    outcome = doctest.DocTestRunner().run(examples)
    assert outcome.attempted > outcome.failed == 0


def awkward_vectors():
    draw = np.random.default_rng(0)
    for size in (2, 3, 20, 5000):
        half = draw.normal(size=size) * 10.0 ** draw.integers(-8, 8, size)
        yield draw.permutation(np.r_[half, -half])
        yield draw.normal(1e8, size=2 * size)[::-2]
    for special in (base.NA, np.nan, np.inf, 1.7e308, 5e-324, -0.0):
        yield np.array([special, special])
        yield np.array([1, special, -np.inf])


@pytest.mark.parametrize("name", ["sum", "mean", "var", "sd", "median", "cov"])
def test_numpy_and_machine_code_both_round_as_r_does(r, either_path, name):
    for x in awkward_vectors():
        arguments = (x, np.roll(x, 1)) if name == "cov" else (x,)
        assert_parity(r.function(name), getattr(base, name), *arguments)


@pytest.mark.skipif(np.finfo(np.longdouble).nmant != 63, reason="The loops are for x86.")
@pytest.mark.parametrize("either_path", ["compiled"], indirect=True)
def test_the_loops_do_compile(either_path):
    assert np.isnan(base.mean(np.array([])))
    assert loops.total.module.is_loaded


def test_a_trimmed_mean_adds_in_rs_order(r, either_path):
    for x in awkward_vectors():
        assert_parity(r.function("mean"), base.mean, x, 0.1)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("sum", {"na_rm": True}),
        ("mean", {"na_rm": True}),
        ("mean", {"trim": 0.2}),
        ("median", {}),
        ("median", {"na_rm": True}),
        ("var", {"na_rm": True}),
        ("sd", {"na_rm": True}),
        ("cov", {}),
        ("cor", {}),
        ("cor", {"use": "complete.obs", "method": "spearman"}),
    ],
)
def test_each_row_of_a_block_is_summarised_as_in_r(r, name, options):
    x, y = np.random.default_rng(0).normal(size=(2, 4, 10))
    x[1, 5] = base.NA
    blocks = [x, y] if name in ("cov", "cor") else [x]
    rows = [[block[row] for block in blocks] for row in range(4)]
    expected = [r.function(name)(*row, **options) for row in rows]
    np.testing.assert_array_equal(getattr(base, name)(*blocks, **options, axis=-1), expected)


def test_labels_and_types_survive_rounding():
    rounded = base.round(ARRESTS)
    assert rounded.index.equals(ARRESTS.index)
    assert rounded.dtypes.equals(ARRESTS.dtypes)
    assert base.round(ARRESTS.iloc[[1, 0, 1], [0, 0]]).to_numpy()[:, 1].tolist() == [10, 13, 10]
    assert base.round(ARRESTS.Murder).name == "Murder"
    assert base.round(pl.DataFrame({"a": [0.15]}), 1).to_dict() == {"a": {0: 0.1}}
    shares = base.round(base.table(truth=[*"aab"], said=[*"abb"]) / 3, 2)
    assert (shares.index.name, shares.columns.name) == ("truth", "said")
    assert base.mean(shares) == base.mean(shares.to_numpy())


@pytest.mark.parametrize("function", [base.cumsum, base.rank])
def test_a_series_keeps_its_labels(function):
    murder = ARRESTS.Murder.sort_values()
    result = function(murder)
    assert result.index.equals(murder.index)
    assert result.name == "Murder"


def test_totals_of_integers_are_exact_integers():
    assert base.cumsum([2**60, 1]).tolist() == [2**60, 2**60 + 1]
    assert base.cumsum(np.array([100, 100], np.int8)).tolist() == [100, 200]
    assert base.cumsum([2**62, 2**62]).tolist() == [2.0**62, 2.0**63]
    assert base.cumsum([True, None, True]).tolist() == [1, pd.NA, pd.NA]


@pytest.mark.parametrize("container", [dict, pl.DataFrame])
def test_the_columns_of_any_frame_are_the_variables(container):
    columns = container({name: column.to_numpy() for name, column in ARRESTS.items()})
    assert base.cor(columns).equals(base.cor(ARRESTS))
    assert base.table(container({"a": [1, 2], "b": [3, 3]})).shape == (2, 1)


def test_kendalls_count_is_exact_for_long_vectors(r):
    x, y = np.random.default_rng(0).integers(0, 500, (2, 3000))
    assert_parity(r.function("cor"), base.cor, x, x + y, method="kendall")


def test_a_table_of_three_is_indexed_by_level():
    counts = base.table(u=["b", "B", "a"], v=[2, 1, 1], w=[True, None, True], use_na="ifany")
    assert counts.index.names == ["u", "v", "w"]
    assert counts.index.unique("u").tolist() == ["a", "b", "B"]
    assert (counts.sum(), counts["b", 2, True], counts["B"].sum()) == (3, 1, 1)
    assert counts.unstack().to_numpy().sum() == 3


def test_the_keywords_of_the_first_release_still_work():
    assert base.table(y=[1, 2], x=[3, 3]).shape == base.table([3, 3], y=[1, 2]).shape == (1, 2)
    assert base.table([3, 3], None).equals(base.table(x=[3, 3], y=None))
    assert base.order(x=[2, 1]).tolist() == [1, 0]
    assert base.seq(start=1, to=3).dtype == np.int64
    assert base.sum(x=[1, 2]) == 3


def test_an_array_without_dimensions_is_one_number():
    assert base.seq(np.array(3)).tolist() == [1, 2, 3]


def test_a_factor_from_r_keeps_its_levels_or_is_refused(r):
    with_contrasts = r.eval("C(factor(c('a', 'b'), c('c', 'b', 'a')), sum)")
    assert base.table(with_contrasts).to_dict() == {"c": 0, "b": 1, "a": 1}
    with pytest.raises(ValueError, match="not one with a level NA"):
        base.table(r.eval("addNA(c('a', NA))"))


def test_many_quantiles_are_named_as_in_r(r):
    in_r = r.function("function(probs) names(quantile(1, probs))")
    for probs in (base.seq(0, 1, 0.005), np.array([1 / 3, 1e-6, 0.999, base.NA])):
        assert base.quantile([1], probs, names=True).index.tolist() == list(in_r(probs))


def test_polynomials_of_two_variables_are_remembered(r):
    def predict(d):
        fit = smf.ols("mpg ~ base.poly(np.column_stack([weight, year]), 2)", d[:200]).fit()
        return fit.predict(d[300:303]).to_numpy()

    code = "function(d) predict(lm(mpg ~ poly(weight, year, degree = 2), d[1:200, ]), d[301:303, ])"
    assert_parity(r.function(code), predict, datasets.auto(), rtol=1e-10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.mean([1], True), "trim must be a number, not True"),
        (lambda: base.mean([1], na_rm="FALSE"), "na_rm must be True or False, not 'FALSE'"),
        (lambda: base.median(ARRESTS), "not a data frame"),
        (lambda: base.sd(ARRESTS), "not a data frame"),
        (lambda: base.sum([1], axis=0), "axis must be None or -1, not 0"),
        (lambda: base.cumsum(datasets.iris()), "column 'Species' of x must be numeric"),
        (lambda: base.round(datasets.iris()), "column 'Species' of x must be numeric"),
        (lambda: base.cor(datasets.iris()), "column 'Species' of x must be numeric"),
        (lambda: base.cor([1, 2]), "y must be given"),
        (lambda: base.cor(ARRESTS, use="x"), "use must be 'everything', .*, not 'x'"),
        (lambda: base.cor([1, None], [1, 2], "all"), "no missing values, but row 1 has one"),
        (lambda: base.cor([1, None], [None, 2], "complete"), "needs a row without missing"),
        (lambda: base.cov(ARRESTS, None, "pairwise", "kendall"), "method must be 'pearson'"),
        (lambda: base.order([1, 2], descending=True), "key 'descending' must be equally long"),
        (lambda: base.order([1], decreasing=[True, False]), "one for each key, not 2"),
        (lambda: base.order(ARRESTS), "not a data frame"),
        (lambda: base.rank([1], ties_method="m"), "ties_method must be 'average', "),
        (lambda: base.cut([1], [1, 2, 1]), "breaks must differ, but 1.0 is repeated"),
        (lambda: base.cut([1], 1), "breaks must be a whole number of at least 2"),
        (lambda: base.cut([1, np.inf], 2), "finite range"),
        (lambda: base.cut([1], 2, ["a"]), "labels must name all 2 intervals, not 1"),
        (lambda: base.cut(pd.to_datetime([DAY]), "weeks"), "x must be numeric"),
        (lambda: base.table(), "At least one vector"),
        (lambda: base.table([1], dnn=["a", "b"]), "dnn must name all 1 dimensions, not 2"),
        (lambda: base.table(*[range(2000)] * 3), "at most 2,147,483,647 cells"),
        (lambda: base.seq(1, 2, 1, 2), "must not all be given"),
        (lambda: base.seq(0, 1, 1e-12), "at most 2,147,483,647 steps"),
        (lambda: base.seq(0, 1, length_out=-1), "length_out must be a whole number of at least 0"),
        (lambda: base.seq(DAY, 3), "to must be a date or a time, not 3"),
        (lambda: base.seq(DAY, by="month"), "length_out must be given"),
        (lambda: base.seq(DAY, by="fortnight", length_out=2), "not 'fortnight'"),
        (lambda: base.poly([1], 3, coefs={"alpha": [1], "norm2": [1, 2, 3]}), "that of coefs"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
