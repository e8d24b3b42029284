"""Statistics by name. The catalog holds `bt` to R on small samples."""

import numpy as np
import pandas as pd
import pytest

import pyport
from pyport import base, cran, datasets
from pyport.parity import Pair, assert_parity

RETURNS = datasets.portfolio()


@pytest.mark.parametrize("n", [1, 2, 301, 1000])
@pytest.mark.parametrize(
    ("name", "code", "options"),
    [
        ("mean", "mean(x[i])", {}),
        ("sd", "sd(x[i])", {}),
        ("var", "var(x[i])", {}),
        ("median", "median(x[i])", {}),
        ("quantile", "quantile(x[i], probs, names = FALSE)", {"probs": [0.9, 0, 0.33, 1]}),
    ],
)
def test_boot_gives_rs_replicates(r, either_path, name, code, options, n):
    x = np.random.default_rng(n).lognormal(size=n).round(2)
    in_r = r.function(f"function(x, probs) boot::boot(x, function(x, i) {code}, 20)$t")
    assert_parity(in_r, lambda x, **_: cran.boot(x, name, 20, **options).t, x, seed=1, **options)


@pytest.mark.parametrize("R", [60, 200])
def test_an_interval_is_rs_by_either_kind_of_influence(r, R):
    in_r = r.function("""function(d, f, R) {
      b <- boot::boot(d, f, R, strata = d$X > 0)
      boot::boot.ci(b, 0.8, "bca")$bca[4:5]
    }""")

    def port(d, f, R):
        return np.array(cran.boot_ci(cran.boot(d, f, R, strata=d.X > 0), 0.8, "bca").bca)

    statistic = Pair(r.function("function(d, i) cor(d$X[i], d$Y[i])"), "cor")
    assert_parity(in_r, port, RETURNS, statistic, R, seed=1, rtol=1e-10)


def test_a_later_edit_of_the_data_changes_nothing():
    x = RETURNS.X.to_numpy().copy()
    b = cran.boot(x, "mean", 80, rng=base.RNG(1))
    before = cran.boot_ci(b, 0.8, "bca").bca
    x[:50] = 0
    assert cran.boot_ci(b, 0.8, "bca").bca == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pyport.bt(RETURNS.X, "mode", 9), "f must be 'mean', .*not 'mode'"),
        (lambda: pyport.bt(RETURNS, "mean", 9), "one column"),
        (lambda: pyport.bt(RETURNS.X, "cor", 9), "two columns"),
        (lambda: pyport.bt(RETURNS.X, "quantile", 9), "probs must be given"),
        (lambda: pyport.bt(RETURNS.X, "quantile", 9, probs=90), "probs must be from 0 to 1"),
        (lambda: pyport.bt([1, np.nan], "quantile", 9, probs=0.5), "no missing values"),
        (lambda: pyport.bt(RETURNS.X, "median", 9, probs=0.9), "probs must be left out"),
        (lambda: pyport.bt(RETURNS.X, np.take, 9, probs=0.9), "probs must be left out"),
        (lambda: pyport.bt(pd.Series([1, 2], dtype="category"), "mean", 9), "not a factor"),
        (lambda: cran.boot(RETURNS.X, "mean", 9, trim=0.1), "trim must be left out"),
        (lambda: cran.boot(RETURNS, "cor", 9, sim="permutation"), "must be a function"),
    ],
)
def test_a_bad_call_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
