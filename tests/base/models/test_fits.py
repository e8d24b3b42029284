"""What the catalog does not show of `lm` and `glm`."""

import doctest
import importlib
import pickle
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from pyport import base, cran, datasets
from pyport.parity import NA, assert_parity, assert_scripts

AUTO = datasets.auto()
GAPPY = AUTO.assign(mpg=[NA, *AUTO.mpg[1:]])
IRIS = datasets.iris()


def assert_fit_is_rs(r, in_r, fit, data, **tolerance):
    assert_parity(r.function(f"function(d) {in_r}"), fit, data, **{"rtol": 1e-9} | tolerance)


@pytest.mark.parametrize(
    ("in_r", "fit"),
    [
        (
            "lm(mpg ~ weight + I(2 * weight) + factor(origin), d, weights = year)",
            lambda d: base.lm("mpg ~ weight + I(2 * weight) + factor(origin)", d, weights=d.year),
        ),
        ("lm(mpg ~ . - name, d)", lambda d: base.lm("mpg ~ . - name", d)),
        ("lm(mpg ~ weight, d, 1:5)", lambda d: base.lm("mpg ~ weight", d, range(5))),
        ("lm(mpg ~ 1, d, 1:99)", lambda d: base.lm("mpg ~ 1", d, range(99))),
        (
            "lm(mpg ~ poly(year, 3), d, contrasts = NULL, offset = weight / 1000)",
            lambda d: base.lm("mpg ~ poly(year, 3)", d, offset=d.weight / 1000),
        ),
        (
            "glm(mpg > 25 ~ horsepower + year, binomial, d)",
            lambda d: base.glm("mpg > 25 ~ horsepower + year", base.binomial, d),
        ),
        (
            "glm(mpg ~ weight, Gamma('identity'), d, start = c(40, -0.005), epsilon = 1e-12)",
            lambda d: base.glm(
                "mpg ~ weight", base.Gamma("identity"), d, start=[40, -0.005], epsilon=1e-12
            ),
        ),
        (
            "glm(cylinders ~ year, quasipoisson, d)",
            lambda d: base.glm("cylinders ~ year", "quasipoisson", d),
        ),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_a_fit_and_its_summary_compare_and_print_as_rs(r, in_r, fit):
    def words(text):
        """Leave out the call, and what is only layout."""
        body = re.sub(r"(?s)^\s*Call:.*?\n\n", "", text)
        return re.sub("[\u2018\u2019]", "'", body).split()

    for wrapper, part in [("{}", lambda x: x), ("summary({})", lambda x: x.summary())]:
        code = wrapper.format(in_r)
        assert_fit_is_rs(r, code, lambda d, part=part: part(fit(d)), GAPPY)
        printed = r.function(f"function(d) paste(capture.output({code}), collapse = '\\n')")(GAPPY)
        shown = repr(part(fit(GAPPY)))
        if "1:5" in in_r:  # The residuals are listed by row, and R counts rows from 1.
            shown = re.sub(r"1 +2 +3 +4\n", "2 3 4 5\n", shown)
        assert words(shown) == words(printed)


def test_the_harness_tells_fits_apart(r):
    with pytest.raises(AssertionError, match="coefficients"):
        assert_fit_is_rs(r, "lm(mpg ~ year, d)", lambda d: base.lm("log(mpg) ~ year", d), AUTO)


def test_scripts_compare(r, tmp_path):
    (tmp_path / "a.R").write_text("""
fit <- lm(Sepal.Length ~ Petal.Length * Species, iris)
fit
summary(fit)
coef(summary(fit))
new <- data.frame(Petal.Length = c(2, 5), Species = "versicolor")
predict(fit, new)
predict(fit, new, interval = "prediction")
confint(fit)
logistic <- glm(Species == "virginica" ~ Sepal.Length, binomial, iris)
tested <- summary(logistic)
tested$aic
predict(logistic, iris[c(1, 101), ], type = "response")
""")
    (tmp_path / "a.py").write_text("""
import pandas as pd
from pyport import base, datasets
iris = datasets.iris()
fit = base.lm("Sepal.Length ~ Petal.Length * Species", iris)
print(fit)
print(fit.summary())
print(fit.summary().coefficients)
new = pd.DataFrame({"Petal.Length": [2, 5], "Species": "versicolor"})
print(fit.predict(new))
print(fit.predict(new, interval="prediction"))
print(fit.confint())
logistic = base.glm("Species == 'virginica' ~ Sepal.Length", "binomial", iris)
tested = logistic.summary()
print(tested.aic)
print(logistic.predict(iris.iloc[[0, 100]], type="response"))
""")
    assert_scripts(r, tmp_path / "a.R", tmp_path / "a.py")


@pytest.mark.parametrize(
    ("family", "theirs", "response"),
    [
        ("gaussian", sm.families.Gaussian(), "mpg"),
        ("binomial", sm.families.Binomial(), "high"),
        ("poisson", sm.families.Poisson(), "cylinders"),
        (base.Gamma("log"), sm.families.Gamma(sm.families.links.Log()), "mpg"),
    ],
)
def test_the_standard_errors_of_glm_are_statsmodels(family, theirs, response):
    data = AUTO.assign(high=(AUTO.mpg > 24).astype(int))
    expected = smf.glm(f"{response} ~ C(origin) + weight", data, family=theirs).fit(tol=1e-14)
    fit = base.glm(f"{response} ~ factor(origin) + weight", family, data, epsilon=1e-15, maxit=50)
    errors = fit.summary().coefficients["Std. Error"]
    assert errors.tolist() == pytest.approx(expected.bse.tolist(), rel=1e-6)


def test_the_standard_errors_of_a_long_weighted_lm_are_statsmodels():
    generator = np.random.default_rng(0)
    data = pd.DataFrame(generator.uniform(1, 2, (30_000, 4)), columns=[*"yxvw"])
    expected = smf.wls("y ~ x * v", data, weights=data.w).fit()
    table = base.lm("y ~ x + I(x / 3) + v + x:v", data, weights="w").summary().coefficients
    np.testing.assert_allclose(table.iloc[:, :2], np.c_[expected.params, expected.bse], rtol=1e-9)


@pytest.mark.parametrize(
    ("centre", "formula"),
    [(0, "y ~ x + v"), (1e5, "y ~ x + v"), (0, "y ~ x + v + I(2 * v)")],
    ids=["Cholesky once", "twice", "Householder"],
)
@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_a_long_fit_is_rs_however_it_is_conditioned(r, family, centre, formula):
    draw = np.random.default_rng(0)
    rows = 40_000
    data = pd.DataFrame({"x": draw.normal(centre, size=rows), "v": draw.normal(size=rows)})
    data["y"] = (data.v + data.x - centre > draw.normal(size=rows)).astype(int)
    data["w"] = draw.integers(3, size=rows)

    def fit(d):
        model = base.glm(formula, family, d, weights="w")
        table = model.summary().coefficients.to_numpy()
        return np.r_[table[:, 0], table[:, 1], model.aic, base.rstudent(model)[:50]]

    in_r = f"""{{
      model <- glm({formula}, {family}, d, weights = w)
      unname(c(suppressWarnings(coef(summary(model)))[, 1:2], model$aic, rstudent(model)[1:50]))
    }}"""
    assert_fit_is_rs(r, in_r, fit, data, rtol=1e-8)


@pytest.mark.parametrize("formula", ["y ~ x * v + u", "y ~ x + v + I(x + v) + u"])
def test_a_long_lm_loses_to_each_term_what_rs_does(r, formula):
    data = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (20_000, 5)), columns=[*"yxvuw"])

    def sums_of_squares(d):
        return base.drop1(base.lm(formula, d, weights="w"))["RSS"].to_numpy()

    assert_fit_is_rs(r, f"drop1(lm({formula}, d, weights = w))$RSS", sums_of_squares, data)


def test_a_code_for_missing_values_is_the_most_influential_row(r):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 3)), columns=[*"yxz"])
    data.loc[9, "z"] = 99999999
    in_r = r.function("function(d) unname(which.max(cooks.distance(lm(y ~ z + x, d))))")
    assert base.cooks_distance(base.lm("y ~ z + x", data)).idxmax() == in_r(data) - 1


def test_a_separated_fit_stops_where_rs_does(r):
    def fit(d):
        with pytest.warns(RuntimeWarning) as caught:
            result = base.glm("Species == 'setosa' ~ Petal.Length", "binomial", d)
        assert [str(each.message)[:24] for each in caught] == [
            "A fit did not converge i",
            "Some fitted probabilitie",
        ]
        return result.coefficients

    assert_fit_is_rs(
        r, "coef(glm(Species == 'setosa' ~ Petal.Length, binomial, d))", fit, IRIS, rtol=1e-6
    )


@pytest.mark.parametrize(
    ("in_r", "python"),
    [
        (
            "summary(lm(mpg ~ weight, d[1:2, ]))$sigma",
            lambda d: base.lm("mpg ~ weight", d[:2]).sigma,
        ),
        (
            "coef(lm(mpg ~ . - name, d[1:3, ]))",
            lambda d: base.lm("mpg ~ . - name", d[:3]).coefficients,
        ),
        ("residuals(lm(mpg ~ 0, d))", lambda d: base.lm("mpg ~ 0", d).residuals),
        (
            "glm(cylinders ~ 0 + offset(log(year / 9)), poisson, d)[c('aic', 'iter')]",
            lambda d: (lambda fit: {"aic": fit.aic, "iter": fit.iter})(
                base.glm("cylinders ~ 0 + offset(log(year / 9))", "poisson", d)
            ),
        ),
        ("AIC(glm(mpg ~ year, poisson, d))", lambda d: base.glm("mpg ~ year", "poisson", d).aic),
        (
            "confint(lm(mpg ~ year + weight, d), c(3, 1), 0.999)",
            lambda d: base.lm("mpg ~ year + weight", d).confint(["weight", 0], 0.999),
        ),
        (
            "predict(lm(mpg ~ year, d, weights = origin), interval = 'prediction')",
            lambda d: base.lm("mpg ~ year", d, weights="origin").predict(interval="prediction"),
        ),
        (
            "predict(lm(mpg ~ year, d), d[1:3, ], interval = 'prediction', weights = ~weight)",
            lambda d: base.lm("mpg ~ year", d).predict(
                d[:3], interval="prediction", weights="weight"
            ),
        ),
        (
            "coef(lm(mpg ~ factor(year), d, contrasts = list(`factor(year)` = 'contr.sum')))",
            lambda d: (
                base.lm(
                    "mpg ~ factor(year)", d, contrasts={"factor(year)": "contr.sum"}
                ).coefficients
            ),
        ),
        (
            "coef(lm(mpg ~ poly(year, 2), d, ifelse(origin == 3, NA, year > 72)))",
            lambda d: (
                base.lm(
                    "mpg ~ poly(year, 2)", d, (d.year > 72).astype("boolean").mask(d.origin == 3)
                ).coefficients
            ),
        ),
    ],
    ids=lambda x: x if isinstance(x, str) else "",
)
def test_corners(r, in_r, python):
    assert_fit_is_rs(r, in_r, python, AUTO)


def test_a_bootstrap_is_rs(r):
    def errors(d):
        return cran.boot(d, lambda d, i: base.lm("mpg ~ horsepower", d.iloc[i]).coefficients, 50).t

    code = "boot::boot(d, function(d, i) coef(lm(mpg ~ horsepower, d[i, ])), 50)$t"
    assert_fit_is_rs(r, code, errors, AUTO, seed=1)


@pytest.mark.parametrize("fitter", [base.lm, base.glm])
def test_a_fit_shares_nothing_with_its_data_or_its_results(fitter):
    data = {name: AUTO[name].to_numpy(copy=True) for name in ["mpg", "weight", "year"]}
    arguments = {"formula": "mpg ~ weight + offset(year)", "data": data, "weights": data["year"]}
    expected = repr(fitter(**arguments).summary())
    fit = fitter(**arguments)
    for column in data.values():
        column[:] = 1
    for result in (fit.coefficients, fit.fitted_values, fit.model_matrix(), fit.predict()):
        result.iloc[0] = 0
        result.index.name = "edited"
    assert repr(pickle.loads(pickle.dumps(fit)).summary()) == expected
    assert fit.coefficients.index.name is None


def test_predictions_keep_their_rows():
    fit = base.lm("mpg ~ weight + factor(origin) + name - name", AUTO)
    new = pd.DataFrame({"weight": [2000, None, 3000], "origin": [1, 2, None]}, [7, 3, 7])
    assert fit.predict(new).index.tolist() == [7, 3, 7]
    assert fit.predict(new).isna().tolist() == [False, True, True]
    assert fit.predict(new).iloc[0] == fit.predict({"weight": [2000, 1], "origin": 1})[0]
    assert fit.predict(new[:0], interval="confidence").shape == (0, 3)
    assert base.lm("y ~ x", {"y": AUTO.mpg[5:9], "x": [1, 2, 4, 8]}).residuals.index[0] == 5


def test_only_a_prediction_that_needs_an_aliased_column_warns():
    fit = base.lm("mpg ~ weight + double", AUTO.assign(double=2 * AUTO.weight))
    fit.predict({"weight": [0, 1000], "double": [0, 2000]})
    with pytest.warns(UserWarning, match="for 1 of the rows") as caught:
        fit.predict({"weight": 1000, "double": [2000, 2001]})
    assert caught[0].filename == __file__


FIT = base.lm("mpg ~ weight + factor(origin)", AUTO)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.glm("I(year / 100) ~ weight", "binomial", AUTO), "not all whole"),
        (lambda: base.lm("I(2 * year) ~ year", AUTO[25:35]).summary(), "all but perfect"),
        (
            lambda: base.lm("mpg ~ year", AUTO, weights="year").predict(
                AUTO, interval="prediction"
            ),
            "each new response gets 1",
        ),
    ],
)
def test_warnings(call, message):
    with pytest.warns(UserWarning, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: base.lm("~ weight", AUTO), ValueError, "must have a response"),
        (lambda: base.lm("name ~ weight", AUTO), ValueError, "numeric vector, not a factor"),
        (lambda: base.lm("cbind(mpg, year) ~ weight", AUTO), NotImplementedError, "one column"),
        (lambda: base.lm("mpg ~ log(year - 70)", AUTO[3:]), ValueError, "row 3 holds -inf"),
        (lambda: base.lm("mpg ~ year", AUTO, [-1]), ValueError, "from 0 to 391, .* holds -1"),
        (lambda: base.lm("mpg ~ year", AUTO, []), ValueError, "a complete row"),
        (lambda: base.lm("mpg ~ year", AUTO, "origin"), ValueError, "must be a condition"),
        (lambda: base.lm("mpg ~ year", AUTO, weights="-year"), ValueError, "at least 0, but row 0"),
        (lambda: base.lm("mpg ~ year", AUTO, weights=[1]), ValueError, "392 rows of data, not 1"),
        (lambda: base.lm("mpg ~ year", AUTO, na_action="na.exclude"), NotImplementedError, "na_ac"),
        (lambda: base.lm("mpg ~ year", AUTO, family="binomial"), TypeError, "'family'"),
        (
            lambda: base.lm("mpg ~ year", AUTO, contrasts={"year": "contr.sum"}),
            ValueError,
            "only f",
        ),
        (lambda: base.glm("mpg ~ year", AUTO), TypeError, "data comes after it"),
        (lambda: base.glm("mpg ~ year", "logit", AUTO), ValueError, "family must be 'gaussian'"),
        (lambda: base.glm("mpg ~ year", "binomial", AUTO), ValueError, "row 0 holds 18"),
        (lambda: base.glm("cbind(1, -mpg) ~ 1", "binomial", AUTO), ValueError, "The failures"),
        (lambda: base.glm("mpg ~ year", data=AUTO, start=[1]), ValueError, "the 2 coefficients"),
        (lambda: FIT.predict({"weight": 1, "origin": [1, 4]}), ValueError, "row 1 is '4'"),
        (lambda: FIT.predict({"weight": "1", "origin": 1}), ValueError, "must be numeric"),
        (lambda: FIT.predict({"origin": 1}), ValueError, "newdata must have a column 'weight'"),
        (
            lambda: base.lm("1:2 ~ log(T)", {"T": [1, 2]}).predict({"x": [1]}),
            ValueError,
            "column 'T'",
        ),
        (lambda: FIT.predict(type="terms"), ValueError, "not 'terms'"),
        (lambda: FIT.predict(AUTO, "response"), ValueError, "se_fit must be"),
        (lambda: FIT.confint(level=95), ValueError, "between 0 and 1"),
        (lambda: FIT.confint("origin"), ValueError, "not 'origin'"),
    ],
)
def test_a_mistake_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "name", ["design", "family_functions", "fits", "generalized", "linear", "summaries"]
)
def test_the_docstrings_examples(name):
    module = importlib.import_module(f"pyport.base.models.{name}")
    outcome = doctest.testmod(module, extraglobs={"base": base, "datasets": datasets})
    assert outcome.attempted > outcome.failed == 0


@pytest.mark.parametrize("call", ["factor(g, exclude = NULL)", "factor(g, levels = NULL)"])
def test_null_is_not_taken_for_an_absent_argument(call):
    with pytest.raises(NotImplementedError, match="= NULL"):
        base.lm(f"y ~ {call}", {"y": [1, 2, 4, 7], "g": ["a", "b", "b", None]})


def test_the_bins_of_pandas_are_coded_as_those_of_cut(r):
    data = AUTO.assign(bins=pd.cut(AUTO.weight, [0, 2500, 3500, 6000]))
    in_r = r.function("function(d) coef(lm(mpg ~ cut(weight, c(0, 2500, 3500, 6000)), d))")
    assert_parity(in_r, lambda _: base.lm("mpg ~ bins", data).coefficients.values, AUTO, rtol=1e-12)


def test_an_index_picks_rows_by_label(r):
    data = AUTO.sort_values("mpg", kind="stable")
    is_old = data.year < 75
    in_r = r.function("function(d) coef(lm(mpg ~ weight, d, subset = year < 75))")(AUTO)
    for subset in (data.index[is_old], np.where(is_old)):
        fit = base.lm("mpg ~ weight", data, subset=subset)
        assert fit.coefficients.to_numpy() == pytest.approx(np.asarray(in_r), rel=1e-12)
    with pytest.raises(ValueError, match="row labels if it is an Index, unlike 500"):
        base.lm("mpg ~ weight", data, subset=pd.Index([1, 500]))
