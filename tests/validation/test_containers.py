"""No conversion loses a level, a mask or a missing value, whichever library holds the data."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyport
from pyport import base, cran, datasets, faithful
from pyport.parity import NA, assert_parity
from pyport.semantics.numbers import number_as_text
from pyport.sklearn import KNNClassifier

IRIS = datasets.iris()
POINTS = IRIS.iloc[:, :4]
MISSING_SECOND = {
    "masked": np.ma.masked_array([3, 9, 1], [0, 1, 0]),
    "nullable": pd.Series([3, None, 1], dtype="Int64"),
    "nullable doubles": pd.Series([3, None, 1], dtype="Float64"),
    "list": [3, None, 1],
    "polars": pl.Series([3, None, 1]),
    "polars doubles": pl.Series([3.0, None, 1.0]),
}


def as_polars(frame):
    return pl.DataFrame({name: column.to_numpy() for name, column in frame.items()})


@pytest.mark.parametrize("container", MISSING_SECOND)
@pytest.mark.parametrize(
    ("code", "python"),
    [
        ("mean(x)", base.mean),
        ("sum(x)", base.sum),
        ("order(x) - 1", base.order),
        ("rep(x, 2)", lambda x: base.rep(x, 2)),
        ("x[-1]", lambda x: base.rep(base.without(x, [0]))),
        ("sample(x)", base.sample),
        ("as.vector(table(x))", lambda x: base.table(x).to_numpy()),
        ("quantile(x, 0.3, TRUE, FALSE)", lambda x: base.quantile(x, 0.3, True)),
        ("c(scale(x))[-2]", lambda x: np.asarray(base.scale(x))[[0, 2]]),
    ],
)
def test_a_missing_value_stays_missing(r, container, code, python):
    in_r = r.function(f"function(x = c(3, NA, 1)) {code}")
    assert_parity(in_r, lambda: python(MISSING_SECOND[container]), seed=1)


@pytest.mark.parametrize(
    "x", [pd.Series(pd.Categorical([*"ba"], [*"cba"])), pl.Series([*"ba"], dtype=pl.Enum([*"cba"]))]
)
def test_levels_survive(x):
    for result in (base.rep(x, 2), base.sample(x), pyport.knn([0, 1], x, [0], 1)):
        assert result.categories.tolist() == [*"cba"]
    assert base.table(x).to_dict() == {"c": 0, "b": 1, "a": 1}


@pytest.mark.parametrize("knn", [faithful.knn, pyport.knn])
@pytest.mark.parametrize(
    ("train", "test"),
    [(as_polars, as_polars), (as_polars, pd.DataFrame), (pd.DataFrame, as_polars)],
)
def test_columns_of_any_data_frame_are_matched_by_name(knn, train, test):
    queries = test(POINTS.iloc[::15, ::-1])
    assert list(knn(train(POINTS), IRIS.Species, queries, 1)) == list(IRIS.Species[::15])
    assert list(cran.knn(train(POINTS), queries, IRIS.Species)) == list(IRIS.Species[::15])


def test_a_dict_of_series_is_set_side_by_side_not_aligned():
    columns = {"u": pd.Series([0.0, 9], [0, 1]), "v": pd.Series([0.0, 9], [1, 0])}
    assert pyport.knn_1(columns, ["near", "far"], [1, 0.5], 1) == "near"


@pytest.mark.parametrize("frame", [POINTS, as_polars(POINTS)], ids=["pandas", "polars"])
@pytest.mark.parametrize("function", [base.mean, base.quantile, base.sample])
def test_a_data_frames_columns_are_never_pooled(frame, function):
    with pytest.raises(ValueError, match="not a data frame"):
        function(frame)


CARS = datasets.auto()[::8]
WITH_A_FACTOR = CARS[["acceleration"]].assign(cylinders=base.factor(CARS.cylinders))


@pytest.mark.parametrize(
    "frame",
    [
        WITH_A_FACTOR,
        as_polars(CARS[["acceleration", "cylinders"]]).with_columns(
            pl.col("cylinders").cast(str).cast(pl.Categorical)
        ),
    ],
    ids=["pandas", "polars"],
)
@pytest.mark.parametrize(
    "call",
    [
        base.scale,
        base.sum,
        base.round,
        base.norm,
        lambda X: base.solve(X[:2]),
        lambda X: base.lm_coef(X, CARS.mpg),
        lambda X: pyport.bt_ols(X, CARS.mpg, 20),
        lambda X: pyport.cv_linear(X, CARS.mpg, 7),
        lambda X: faithful.cv_fast(X, CARS.mpg, 7),
        lambda X: pyport.knn(X, CARS.origin, [[12, 4]], 1),
        lambda X: pyport.knn(np.eye(2), [0, 1], X, 1),
        lambda X: pyport.cv_knn(X, CARS.origin, [1], 7),
    ],
)
def test_a_factors_levels_are_no_numbers(frame, call):
    with pytest.raises(ValueError, match=r"column 'cylinders' of \w must be numeric"):
        call(frame)


@pytest.mark.parametrize(
    "call",
    [
        lambda f: base.lm_coef(CARS.weight, f),
        lambda f: pyport.cv_linear({"x": CARS.weight, "f": f}, CARS.mpg, 7),
        lambda f: pyport.count_k({"x1": f, "x2": CARS.mpg, "y": CARS.mpg > 20}, 0, 0, 1),
        lambda f: faithful.func_2(CARS.assign(V1=CARS.mpg, V3=f, V4=CARS.year), range(9)),
        lambda f: KNNClassifier().fit(f.to_frame(), CARS.origin),
    ],
)
def test_a_factor_is_no_response_or_coordinate(call):
    with pytest.raises(ValueError, match="not a factor"):
        call(WITH_A_FACTOR.cylinders)


@pytest.mark.parametrize(
    ("in_r", "python"),
    [
        ("class::knn(X, X, cl, 3)", lambda X, cl: cran.knn(X, X, cl, 3)),
        ("class::knn.cv(X, cl, 3)", lambda X, cl: cran.knn_cv(X, cl, 3)),
    ],
)
def test_the_package_class_does_take_levels_for_numbers(r, in_r, python):
    function = r.function(f"function(X, cl) {in_r}")
    assert_parity(function, python, WITH_A_FACTOR, CARS.origin.to_numpy(), seed=1)


def test_a_set_has_no_order_to_sample_from():
    with pytest.raises(TypeError, match="not a set"):
        base.sample({1, 2, 3})


def test_numbers_are_written_as_r_writes_them(r):
    generator = np.random.default_rng(0)
    short = generator.integers(1, 999, 500) * 10.0 ** generator.integers(-12, 13, 500)
    numbers = np.r_[short, -short / 7, base.seq(0, 1, 0.1), np.inf]
    assert list(map(number_as_text, numbers)) == list(r.function("as.character")(numbers))


def test_labels_are_compared_as_text(r):
    factor = r.package("base")["factor"]
    assert_parity(factor, base.factor, [0.1, 0.3, 0.7, NA], base.seq(0, 1, 0.1))
    assert_parity(factor, base.factor, [1e5, 2.0], ["1e+05", "2"])
    assert_parity(factor, base.factor, [True, False], ["TRUE", "FALSE"])
    assert base.table([1, "1", 1.0, True]).tolist() == [3, 1]


@pytest.mark.parametrize(
    ("x", "levels", "in_r"),
    [
        ([True, False], [0, 1], "c(TRUE, FALSE), 0:1"),
        (pl.Series([True, None]), [1.0, 0.0], "c(TRUE, NA), c(1, 0)"),
        ([True, None, False], [0, 1], "c(TRUE, NA, FALSE), 0:1"),
        ([1, 0, 2], [False, True], "c(1L, 0L, 2L), c(FALSE, TRUE)"),
        ([True, False], ["0", "1"], "c(TRUE, FALSE), c('0', '1')"),
    ],
)
def test_truth_values_match_numbers_but_not_their_text(r, x, levels, in_r):
    assert_parity(r.function(f"function() factor({in_r})"), lambda: base.factor(x, levels))


@pytest.mark.parametrize(
    ("in_r", "python"),
    [
        (
            "factor(c(1, 0, 1), labels = c('no', 'yes'))",
            lambda: base.factor([1, 0, 1], labels={1: "yes", 0: "no", 9: "unknown"}),
        ),
        (
            "factor(c(TRUE, FALSE), 1:0, c('yes', 'no'))",
            lambda: base.factor([True, False], [1, 0], {False: "no", True: "yes"}),
        ),
        ("rep(c('a', 'b'), 1:2)", lambda: base.rep(["a", "b"], {"b": 2, "a": 1})),
        (
            "sample(c('a', 'b'), 20, TRUE, c(0.1, 0.9))",
            lambda: base.sample(["a", "b"], 20, True, {"b": 0.9, "a": 0.1}),
        ),
        (
            "c(scale(data.frame(a = 1, b = 2), c(10, 20), FALSE))",
            lambda: base.scale(pl.DataFrame({"a": 1, "b": 2}), {"b": 20, "a": 10}, False).values[0],
        ),
    ],
)
def test_a_dict_goes_by_its_keys(r, in_r, python):
    assert_parity(r.function(f"function() {in_r}"), python, seed=1)


def test_a_dict_whose_keys_cannot_serve_is_refused():
    with pytest.raises(ValueError, match="a key for each level, but has none for 0"):
        base.factor([1, 0], labels={"yes": 1, "no": 0})
    with pytest.raises(ValueError, match="levels must be a vector, not a dict"):
        base.factor([1, 0], {1: "yes", 0: "no"})


@pytest.mark.parametrize("write", [str, lambda number: str(float(number))])
def test_kappa_of_numbers_against_their_text(write):
    ratings = [1, 2, 10] * 4
    assert pyport.calc_kappa(base.table(ratings, list(map(write, ratings)))) == 1


def test_kappa_of_truth_values_against_numbers():
    assert pyport.calc_kappa(pd.DataFrame([[0, 4], [5, 0]], [0, 1], [True, False])) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [([1, 2], [0, 1]), ([-1, 1], [0, 1]), ([1, 2, 3], [0, 1, 2]), ([1, 2], [False, True])],
)
def test_kappa_of_two_codings_is_refused(first, second):
    with pytest.raises(ValueError, match="code its classes alike"):
        pyport.calc_kappa(base.table(first, second))


@pytest.mark.parametrize(
    ("first", "second"), [([*"aabb"], [*"aaac"]), ([1, 2, 3, 3], [1, 2, 4, 2])]
)
def test_kappa_where_each_side_lacks_a_class(reference, first, second):
    in_r = reference["kappa.of.ratings"](np.array(first), np.array(second))
    assert pyport.calc_kappa(base.table(first, second)) == in_r


def pivot(first, second):
    frame = pl.DataFrame({"t": first, "p": second})
    return frame.pivot("p", index="t", values="p", aggregate_function="len").fill_null(0)


@pytest.mark.parametrize(
    "tabulate", [pivot, lambda t, p: pd.crosstab(t, p).reset_index()], ids=["polars", "pandas"]
)
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([0, 1, 2, 2, 0, 1], [0, 1, 1, 1, 0, 1]),
        ([1, -1, 1, 1, -1], [-1, -1, 1, 1, -1]),
        ([*"bacca"], [*"aacca"]),
        ([True, False, True, True], [False, False, True, True]),
    ],
)
def test_kappa_takes_a_first_column_of_classes_for_labels(reference, tabulate, first, second):
    first = np.array(first)
    second = np.array(second)
    in_r = reference["kappa.of.ratings"](first, second)
    assert pyport.calc_kappa(tabulate(first, second)) == in_r


@pytest.mark.parametrize(
    "tab", [pivot(["yes", "no"], [0, 1]), base.read_csv(text=",0,1\n0,2,0\n1,0,2\n2,0,2")]
)
def test_kappa_refuses_a_column_of_classes_that_match_no_name(tab):
    with pytest.raises(ValueError, match="must share labels"):
        pyport.calc_kappa(tab)


@pytest.mark.parametrize("size", [0.7 * 151, 150.5])
def test_a_size_loses_its_fraction(r, size):
    assert_parity(r.package("base")["sample"], base.sample, 150, size, seed=1)


@pytest.mark.parametrize(
    "call", [base.hist, base.t_test, base.wilcox_test, base.mean, base.quantile, base.scale]
)
def test_the_columns_of_a_dict_are_neither_pooled_nor_taken_for_rows(call):
    with pytest.raises(TypeError, match="must not be a dict of columns"):
        call({"a": [1, 2, 3], "b": [4, 5, 9]})


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_a_table_is_not_summarised_as_data(dimensions):
    with pytest.raises(ValueError, match="must not be a table"):
        base.summary(base.table(*[["a", "b", "a"]] * dimensions))


def test_two_spellings_of_a_number_are_two_texts(r):
    texts = ["100000", "1e+05"]
    in_r = r.function("function(x) as.integer(factor(x, x)) - 1L")(texts)
    assert base.factor(texts, texts).codes.tolist() == list(in_r)


def test_the_long_form_of_a_table_is_data():
    long_form = base.table(["a", "b", "a"]).reset_index(name="Freq")
    assert base.summary(long_form)["Freq"]["Mean"] == base.summary(long_form.Freq)["Mean"] == 1.5
