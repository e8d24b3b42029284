import numpy as np
import patsy
import pytest
import statsmodels.api as sm
import statsmodels.formula
import statsmodels.formula.api as smf

from pyport import base, cran, datasets
from pyport.base import poly, scale  # noqa: F401 - a formula calls scale
from pyport.parity import assert_parity

AUTO = datasets.auto().assign(high=lambda auto: (auto.mpg > 24).astype(int))
SMARKET = datasets.smarket()
IRIS = datasets.iris().set_axis([*"abcd", "Species"], axis=1)
IRIS = IRIS.assign(virginica=IRIS.Species == "virginica", setosa=IRIS.Species == "setosa")
FAMILIES = sm.families


def test_the_auto_lab():
    def delta(degree, **options):
        fit = smf.ols(f"mpg ~ poly(horsepower, {degree})", AUTO, eval_env={"poly": poly}).fit()
        return cran.cv_glm(AUTO, fit, **options).delta

    assert [delta(1)[0], delta(5)[0]] == pytest.approx(
        [24.23151351792926, 19.033213854704087], rel=1e-13
    )
    base.set_seed(17)
    assert delta(1, K=10) == pytest.approx([24.27206712322538, 24.25459018293485], rel=1e-13)


@pytest.mark.parametrize("engine", ["patsy", "formulaic"])
@pytest.mark.parametrize(
    ("in_r", "formula", "family"),
    [
        (
            "log(mpg) ~ factor(origin) * weight",
            "np.log(mpg) ~ C(origin) * weight",
            FAMILIES.Gaussian(),
        ),
        ("mpg ~ weight + I(2 * weight)", "mpg ~ weight + I(2 * weight)", FAMILIES.Gaussian()),
        ("mpg ~ poly(weight, 2) - 1", "mpg ~ poly(weight, 2) - 1", FAMILIES.Gaussian()),
        ("mpg ~ poly(weight, 2):year", "mpg ~ poly(weight, 2):year", FAMILIES.Gaussian()),
        (
            "mpg ~ splines::bs(weight, df = 5, Boundary.knots = c(1000, 6000))",
            "mpg ~ bs(weight, df=5, lower_bound=1000, upper_bound=6000)",
            FAMILIES.Gaussian(),
        ),
        ("mpg ~ weight, gaussian('log')", "mpg ~ weight", FAMILIES.Gaussian(FAMILIES.links.Log())),
        ("high ~ weight + year, binomial", "high ~ weight + year", FAMILIES.Binomial()),
        (
            "high ~ acceleration, binomial('probit')",
            "high ~ acceleration",
            FAMILIES.Binomial(FAMILIES.links.Probit()),
        ),
        ("cylinders ~ weight, poisson", "cylinders ~ weight", FAMILIES.Poisson()),
    ],
)
@pytest.mark.filterwarnings("ignore:.*rank-deficient")
def test_models_give_rs_delta(r, monkeypatch, engine, in_r, formula, family):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", engine)
    assert_parity(
        r.function(f"function(d) boot::cv.glm(d, glm({in_r}, data = d), K = 7)$delta"),
        lambda d: cran.cv_glm(d, smf.glm(formula, d, family=family).fit(), K=7).delta,
        AUTO,
        seed=1,
        rtol=1e-10,
    )


def center(x):
    """A user's helper, which neither R nor patsy remembers, although patsy has one of this name."""
    return x - x.mean()


def assert_delta_is_rs(r, in_r, fit, K=5, rtol=1e-10):
    code = f"""function(d) {{
      center <- function(x) x - mean(x)
      boot::cv.glm(d, glm({in_r}, data = d), K = {K})$delta
    }}"""
    expected = r.function(code)
    assert_parity(expected, lambda d: cran.cv_glm(d, fit, K=K).delta, AUTO, seed=1, rtol=rtol)


@pytest.mark.parametrize("engine", ["patsy", "formulaic"])
@pytest.mark.parametrize(
    ("in_r", "terms"),
    [
        ("poly(horsepower, 2)", "base.poly(horsepower, 2)"),
        ("poly(horsepower, 2):year", "base.poly(horsepower, 2):year"),
        ("scale(horsepower)", "base.scale(horsepower)"),
        ("scale(weight, center = median(weight)) - 1", "base.scale(weight, np.median(weight)) - 1"),
        ("center(horsepower)", "center(horsepower)"),
        ("I(weight > quantile(weight, 0.3))", "I(weight > np.percentile(weight, 30))"),
        (
            "splines::bs(weight, knots = quantile(weight, 1:2 / 4))",
            "bs(weight, knots=np.percentile(weight, [25, 50]))",
        ),
    ],
)
def test_a_term_is_remembered_just_where_r_remembers_it(r, monkeypatch, engine, in_r, terms):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", engine)
    assert_delta_is_rs(r, f"mpg ~ {in_r}", smf.ols(f"mpg ~ {terms}", AUTO).fit())


@pytest.mark.parametrize("term", ["patsy.bs(weight, df=4)", "I(patsy.center(weight) ** 2)"])
def test_a_transform_that_patsy_forgets_is_named(term):
    fit = smf.ols(f"mpg ~ {term}", AUTO, eval_env={"patsy": patsy}).fit()
    with pytest.raises(ValueError, match=r"must call patsy\.\w+ by its bare name"):
        cran.cv_glm(AUTO, fit, K=5)


@pytest.mark.parametrize("engine", ["patsy", "formulaic"])
@pytest.mark.parametrize(
    ("in_r", "response", "family"),
    [
        ("I(mpg > median(mpg))", "I(mpg > np.median(mpg))", "binomial"),
        ("I(mpg - mean(mpg))", "I(mpg - mpg.mean())", "gaussian"),
        ("scale(mpg)", "scale(mpg)", "gaussian"),
        ("scale(mpg)", "base.scale(mpg)", "gaussian"),
    ],
)
def test_the_response_is_learnt_in_each_fold(r, monkeypatch, engine, in_r, response, family):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", engine)
    distribution = getattr(FAMILIES, family.title())()
    fit = smf.glm(f"{response} ~ horsepower", AUTO, family=distribution).fit()
    assert_delta_is_rs(r, f"{in_r} ~ horsepower, {family}", fit)


@pytest.mark.parametrize("fitter", [smf.ols, smf.glm])
@pytest.mark.parametrize(
    ("in_r", "terms"),
    [
        ("poly(weight, 4, raw = TRUE)", "poly(weight, 4, raw=True)"),
        ("poly(weight, 6, raw = TRUE)", "poly(weight, 6, raw=True)"),
        ("poly(year + 1900, 3, raw = TRUE)", "poly(year + 1900, 3, raw=True)"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*rank-deficient")
def test_raw_powers_that_statsmodels_fits_badly(r, fitter, in_r, terms):
    assert_delta_is_rs(r, f"mpg ~ {in_r}", fitter(f"mpg ~ {terms}", AUTO).fit(), rtol=1e-7)


@pytest.mark.filterwarnings("ignore:.*rank-deficient")
def test_raw_powers_that_r_cannot_fit_either_are_named():
    fit = smf.ols("mpg ~ poly(year + 1900, 4, raw=True)", AUTO).fit()
    with pytest.raises(ValueError, match="too nearly a combination"):
        cran.cv_glm(AUTO, fit, K=5)


def test_k_is_adjusted_with_a_warning():
    with pytest.warns(UserWarning, match="K has been set to 196"):
        assert cran.cv_glm(AUTO, smf.ols("mpg ~ weight", AUTO).fit(), K=200).K == 196


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: sm.OLS(AUTO.mpg, AUTO.weight), NotImplementedError, "formula model"),
        (lambda: smf.wls("mpg ~ weight", AUTO), NotImplementedError, "not WLS"),
        (
            lambda: smf.glm("mpg ~ weight", AUTO, family=FAMILIES.Gamma(FAMILIES.links.Log())),
            NotImplementedError,
            "Gamma",
        ),
        (lambda: smf.glm("mpg ~ weight", AUTO, offset=AUTO.year), NotImplementedError, "offset"),
        (
            lambda: smf.glm("mpg ~ weight", AUTO, var_weights=AUTO.year),
            NotImplementedError,
            "var_weights",
        ),
        (
            lambda: smf.ols("mpg ~ weight", AUTO[:99]),
            ValueError,
            "the 99 rows that glmfit used, not 392",
        ),
        (lambda: smf.ols("mpg ~ weight", AUTO[::-1]), ValueError, "column 'mpg' differs"),
        (lambda: smf.ols("mpg ~ I(weight == 3504)", AUTO), ValueError, "full rank"),
    ],
)
def test_what_is_not_offered_is_refused_by_name(make, error, message):
    with pytest.raises(error, match=message):
        cran.cv_glm(AUTO, make().fit())


def misses_count_five_times(y, yhat):
    return np.mean(np.where(y > yhat, 5, 1) * np.abs(y - yhat))


@pytest.mark.parametrize("engine", ["patsy", "formulaic"])
@pytest.mark.parametrize(
    ("data", "in_r", "formula", "link"),
    [
        (SMARKET, "Direction ~ Lag1 + Lag2", "Direction ~ Lag1 + Lag2", "Logit"),
        (SMARKET, "Direction ~ Lag1", "Direction ~ Lag1", "CLogLog"),
        (
            SMARKET.astype({"Direction": str}),
            "factor(Direction) ~ Lag1",
            "Direction ~ Lag1",
            "Logit",
        ),
        (IRIS, "virginica ~ a + b + c + d", "virginica ~ a + b + c + d", "Logit"),
        (IRIS, "setosa ~ a + b + c + d", "setosa ~ a + b + c + d", "Logit"),
        (AUTO, "high ~ splines::bs(weight, df = 4)", "high ~ bs(weight, df=4)", "Logit"),
        (AUTO, "high ~ I(weight - weight[1])", "high ~ I(weight - weight.values[0])", "Logit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("ignore")
def test_factors_separation_and_splines(r, monkeypatch, engine, data, in_r, formula, link):
    monkeypatch.setattr(statsmodels.formula.options, "formula_engine", engine)
    family = FAMILIES.Binomial(getattr(FAMILIES.links, link)())
    code = f"""function(d) {{
      cost <- function(y, yhat) mean(ifelse(y > yhat, 5, 1) * abs(y - yhat))
      boot::cv.glm(d, glm({in_r}, binomial("{link.lower()}"), d), cost, 10)$delta
    }}"""

    def delta(d):
        fit = smf.glm(formula, d, family=family).fit()
        return cran.cv_glm(d, fit, misses_count_five_times, 10).delta

    # The probabilities of a separated fit are as small as rounding error.
    assert_parity(r.function(code), delta, data, seed=1, rtol=1e-9, atol=1e-12)


def test_the_smarket_lab():
    fit = smf.glm("Direction ~ Lag1 + Lag2", SMARKET, family=FAMILIES.Binomial()).fit()
    delta = cran.cv_glm(SMARKET, fit, K=10, rng=base.RNG(1)).delta
    assert delta.round(10).tolist() == [0.2504696174, 0.2503986353]


@pytest.mark.parametrize(
    "fit",
    [
        lambda: smf.glm("mpg ~ weight + year", AUTO).fit_constrained("year = 0.75"),
        lambda: smf.glm("mpg ~ weight + year", AUTO).fit_regularized(alpha=1),
        lambda: smf.glm("mpg ~ weight + year", AUTO).fit_regularized(alpha=500, refit=True),
        lambda: smf.ols("mpg ~ weight + year", AUTO).fit_regularized(alpha=500, refit=True),
    ],
)
@pytest.mark.filterwarnings("ignore:Regularized fitting")
def test_a_restricted_fit_is_refused(fit):
    with pytest.raises(NotImplementedError, match=r"fit_(constrained|regularized)"):
        cran.cv_glm(AUTO, fit())


def test_data_must_be_the_fits_own():
    data = AUTO.copy()
    data.loc[3, "weight"] = np.nan
    fit = smf.ols("mpg ~ weight", data).fit()
    assert cran.cv_glm(data.dropna(), fit).K == 391
    with pytest.raises(ValueError, match="drop them first"):
        cran.cv_glm(data, fit)
    with pytest.raises(ValueError, match="column 'mpg' differs"):
        cran.cv_glm(AUTO[1:], fit)
    data = data.dropna()
    fit = smf.ols("mpg ~ weight", data).fit()
    data.loc[5, "weight"] = 0
    with pytest.raises(ValueError, match="column 'weight' differs in row 4"):
        cran.cv_glm(data, fit)


@pytest.mark.parametrize("term", ["poly(horsepower, 2)", "splines::ns(horsepower, 3)"])
def test_weights_and_offsets_may_be_vectors(r, term):
    fit = base.glm(f"mpg ~ {term}", data=AUTO, weights=AUTO.origin, offset=AUTO.year / 10)
    assert_delta_is_rs(r, f"mpg ~ {term}, weights = origin, offset = year / 10", fit)


def test_each_fold_is_fitted_with_the_fits_options(r):
    fit = base.glm("high ~ poly(weight, 2)", "binomial", AUTO, start=[0, -9, 1], epsilon=0.1)
    in_r = "high ~ poly(weight, 2), binomial, start = c(0, -9, 1), epsilon = 0.1"
    assert_delta_is_rs(r, in_r, fit)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (AUTO[1:], "the 392 rows that glmfit used, not 391"),
        (AUTO.assign(year=AUTO.year[1:]), "drop them first"),
        (AUTO.assign(weight=AUTO.weight + 1), "column 'weight' differs in row 0"),
        (AUTO.assign(year=1), "column 'weights' differs in row 0"),
        (AUTO.assign(origin=AUTO.origin.clip(upper=2)), "gives 1 fewer columns"),
    ],
)
def test_data_must_be_that_of_pyports_fit(data, message):
    fit = base.lm("mpg ~ weight + factor(origin)", AUTO, weights="year")
    with pytest.raises(ValueError, match=message):
        cran.cv_glm(data, fit)
