import numpy as np  # noqa: F401 - a formula calls it
import pytest
import statsmodels.api as sm
import statsmodels.formula
import statsmodels.formula.api as smf

from pyport import base, cran, datasets
from pyport.base import poly
from pyport.parity import assert_parity

AUTO = datasets.auto().assign(high=lambda auto: (auto.mpg > 24).astype(int))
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
