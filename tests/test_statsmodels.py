"""statsmodels as the second oracle."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, strategies as st
from statsmodels.stats.inter_rater import cohens_kappa

import pyport
from pyport import base, datasets, faithful
from pyport.catalog.entries import condition, linear_algebra
from pyport.catalog.inputs import arrests
from pyport.parity import assert_parity, strategies

LAYERS = pytest.mark.parametrize("layer", [faithful, pyport])
SUMMARY = """function(X, y) {
  s <- summary(lm(y ~ X[, -1]))
  list(table = coef(s), r_squared = s$r.squared, f = s$fstatistic[[1]])
}"""


def summary(X, y):
    fit = sm.OLS(y, X).fit()
    table = np.c_[fit.params, fit.bse, fit.tvalues, fit.pvalues]
    return {"table": table, "r_squared": fit.rsquared, "f": fit.fvalue}


def assert_summaries_agree(r, X, y):
    # A p-value far in the tail magnifies an error in t by about the degrees of freedom.
    rtol, atol = linear_algebra(condition(X) * len(y) ** 0.5, scale=1)
    assert_parity(r.function(SUMMARY), summary, X, y, rtol=rtol, atol=atol)


@given(strategies.designs(collinear=True))
def test_ols_is_lm_on_generated_designs(r, design):
    assert_summaries_agree(r, *design)


def test_ols_is_lm_on_real_data(r, crime):
    X, y = arrests()
    if crime:
        df = datasets.crime(crime)
        X, y = np.c_[np.ones(50), df.V3, df.V4], df.V1.to_numpy(float)
        assert summary(X, y)["table"][:, 1].round(3).tolist() == [222.685, 2.568, 3.561]
    assert_summaries_agree(r, X, y)


@LAYERS
@pytest.mark.parametrize("is_constant", [True, False])
def test_bootstrap_errors_are_the_classical_or_the_robust_ones(layer, is_constant):
    base.set_seed(1)
    x = base.rnorm(2000)
    X, y = np.c_[np.ones(2000), x], 1 + 2 * x + base.rnorm(2000) * (1 if is_constant else x**2)
    fit = sm.OLS(y, X).fit()
    stderr = layer.bt(X, lambda X, index: base.lm_coef(X[index], y[index])[1], 2000).stderr
    # With r resamples a standard error is itself uncertain by 1 / sqrt(2r), here 1.6%.
    assert stderr == pytest.approx(fit.bse[1] if is_constant else fit.HC0_se[1], rel=0.06)
    assert is_constant or stderr > 1.5 * fit.bse[1]


@LAYERS
@pytest.mark.parametrize("name", ["cv_linear", "cv_fast"])
@given(design=strategies.designs())
def test_leave_one_out_is_press(layer, name, design):
    X, y = design
    press = sm.OLS(y, X).fit().get_influence().ess_press
    assert getattr(layer, name)(X, y, len(y)) == pytest.approx(press / len(y), rel=1e-9)


@given(st.integers(2, 5).flatmap(lambda size: strategies.integer(size * size, low=1, high=40)))
def test_kappa_is_cohens(cells):
    table = cells.reshape(int(len(cells) ** 0.5), -1)
    with np.errstate(invalid="ignore", divide="ignore"):
        expected = cohens_kappa(table, return_results=False)
    for layer in [pyport, faithful] if len(table) == 2 else [pyport]:
        assert layer.calc_kappa(table) == pytest.approx(expected, abs=0.0005 + 1e-12)
