import warnings

import joblib
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, strategies as st

import pyport
from pyport import base, cran, datasets, faithful
from pyport.catalog import PORTS
from pyport.catalog.inputs import arrests
from pyport.engines.least_squares import resampled
from pyport.engines.resampling import replicates
from pyport.fast import ols_bootstrap
from pyport.parity import assert_parity, strategies

X = np.sin(np.arange(12.0))


def statistics():
    """Each works on one resample and on a block. Being local, they travel to workers by value."""

    def rowwise(one):
        return lambda x, index: np.apply_along_axis(lambda row: one(x, row), -1, index)

    def swallowing(x, index):
        try:
            return x[index[0]] + (base.runif(1)[0] if index[0] == 7 else 0)
        except Exception:
            return -1.0

    def reseeding(x, index):
        if index[0] == 7:
            base.set_seed(int(index[1]))
        return x[index[0]]

    def nested(x, index):
        return pyport.bt(x[index], lambda x, index: x[index[0]], 3).bias if index[0] == 7 else 0.0

    return {
        "plain": lambda x, index: base.mean(x[index], axis=-1),
        "drawing": rowwise(lambda x, index: x[index[0]] + base.rnorm(1)[0]),
        "sometimes drawing": rowwise(swallowing),
        "reseeding": rowwise(reseeding),
        "bootstrapping": rowwise(nested),
    }


def outcome(function, f, r=60, seed=1, **options):
    base.set_seed(seed)
    result = function(X, f, r, **options)
    return result.original, result.bias, result.stderr, *result.replicates, *base.runif(1)


@pytest.mark.parametrize("name", statistics())
@given(
    st.integers(2, 60), strategies.seeds(), st.booleans(), st.integers(1, 200), st.integers(1, 400)
)
def test_no_batch_size_changes_the_faithful_answer(
    monkeypatch, name, r, seed, vectorized, block, task
):
    monkeypatch.setattr(replicates, "BLOCK_CELLS", block)
    monkeypatch.setattr(replicates, "_TASK_CELLS", task)
    f = statistics()[name]
    expected = outcome(faithful.bt, f, r, seed)
    assert outcome(pyport.bt, f, r, seed, vectorized=vectorized) == expected


@pytest.fixture(scope="module", params=["loky", "threading", "dask"])
def backend(request):
    if request.param != "dask":
        yield request.param
        return
    from distributed import Client

    # Port 0 is any free one, since another test process may have a cluster too.
    with Client(
        n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0", host="127.0.0.1"
    ):
        yield "dask"


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("name", statistics())
def test_workers_give_the_faithful_answer(backend, name, vectorized):
    f = statistics()[name]
    with joblib.parallel_config(backend):
        parallel = outcome(pyport.bt, f, n_jobs=2, vectorized=vectorized)
    assert parallel == outcome(faithful.bt, f)


def test_workers_really_do_the_work(backend):
    import os
    import threading

    def where(x, index):
        return [os.getpid(), threading.get_native_id()]

    with joblib.parallel_config(backend):
        for result in (
            pyport.bt(X, where, 40, n_jobs=2).replicates,
            cran.boot(X, where, 40, n_jobs=2).t,
        ):
            assert threading.get_native_id() not in result[:, 1]


def test_a_statistic_with_a_stream_of_its_own_is_not_copied_to_workers(backend):
    def run(function, **options):
        own = base.RNG(5)
        return outcome(function, lambda x, index: base.runif(1, rng=own)[0], **options)

    with joblib.parallel_config(backend):
        assert run(pyport.bt, n_jobs=2) == run(faithful.bt)


def test_a_vector_gives_a_result_for_each_element_even_from_a_reused_array():
    out = np.empty(2)

    def f(x, index):
        out[:] = x[index].min(), x[index].max()
        return out

    result = pyport.bt(X, f, 30, rng=base.RNG(1))
    largest = faithful.bt(X, lambda x, index: x[index].max(), 30, rng=base.RNG(1))
    assert result.replicates.shape == (30, 2)
    assert (result.bias[1], result.stderr[1]) == (largest.bias, largest.stderr)


@pytest.mark.parametrize(
    ("f", "options", "message"),
    [
        (lambda x, index: np.unique(index), {}, r"same shape .* \(12,\) and then"),
        (lambda x, index: x[index].mean(), {"vectorized": True}, "a value or a row for each"),
        (lambda x, index: x[index].mean(0), {"vectorized": True}, "a value or a row for each"),
        (lambda x, index: [], {}, "at least one number"),
    ],
)
def test_a_statistic_of_the_wrong_shape_is_refused(f, options, message):
    with pytest.raises(ValueError, match=message):
        pyport.bt(X, f, 20, **options)


@given(PORTS["bt_ols"].generated, st.sampled_from([1, 100, 2**19]))
def test_bt_ols_is_bt_of_lm(monkeypatch, example, block):
    monkeypatch.setattr(ols_bootstrap, "BLOCK_CELLS", block)
    monkeypatch.setattr(resampled, "_PRODUCT_CELLS", 16)
    design, y, r = example["args"]
    rtol, atol = PORTS["bt_ols"].tolerance(design, y, r)
    with warnings.catch_warnings(action="ignore"):
        result = pyport.bt_ols(design, y, r, rng=base.RNG(1))
    fits = pyport.bt(design, lambda X, index: base.lm_coef(X[index], y[index]), r, rng=base.RNG(1))
    np.testing.assert_allclose(result.replicates, fits.replicates.reshape(r, -1), rtol, atol)


def test_rank_deficient_resamples_are_na_as_in_lm_and_reported(reference):
    design, y = arrests()
    design = np.c_[design, np.arange(50) == 0]
    with pytest.warns(RuntimeWarning, match=r"\d+ of 40 resamples lack full rank"):
        assert_parity(reference["bt.lm"], pyport.bt_ols, design, y, 40, seed=1, rtol=1e-9)
    with pytest.warns(RuntimeWarning):
        result = pyport.bt_ols(design, y, 40, rng=base.RNG(1))
    lacking = pyport.bt(y, lambda y, index: 0 not in index, 40, rng=base.RNG(1)).replicates
    assert result.rank_deficient.tolist() == np.flatnonzero(lacking).tolist()


@pytest.mark.parametrize("sentinel", [1e4, 9_999_999_999])
@pytest.mark.parametrize("outliers", [1, 2])
def test_resamples_that_lack_an_outlier_are_fitted_as_in_r(reference, sentinel, outliers):
    design, y = arrests()
    design = np.array(design, float)
    for i in range(outliers):
        design[7 * i + 3, -1 - i] = sentinel * 100
    assert_parity(reference["bt.lm"], pyport.bt_ols, design, y, 40, seed=1, rtol=1e-8)


def test_bt_ols_stands_beside_statsmodels():
    frame = datasets.us_arrests()
    design = sm.add_constant(frame[["UrbanPop", "Rape"]])
    result, fit = pyport.bt_ols(design, frame.Murder, 50), sm.OLS(frame.Murder, design).fit()
    expected = pd.DataFrame(
        {"original": fit.params, "classical_stderr": fit.bse, "robust_stderr": fit.HC0_se}
    )
    pd.testing.assert_frame_equal(result.summary()[expected.columns], expected, rtol=1e-10)
    assert "UrbanPop" in repr(result)


def test_bt_ols_on_any_thread_count(monkeypatch):
    design = np.random.default_rng(0).normal(size=(5000, 6))
    results = set()
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.add(
            pyport.bt_ols(design[:, 1:], design[:, 0], 400, rng=base.RNG(1)).replicates.tobytes()
        )
    assert len(results) == 1


@pytest.mark.parametrize("noise", [0, 1e-13, 9e-8])
def test_a_redundant_column_is_dropped_in_just_the_resamples_where_r_drops_it(reference, noise):
    random = np.random.default_rng(0)
    a, b, y, wobble = random.normal(size=(4, 40))
    X = np.column_stack([np.ones(40), a, a + noise * wobble, b])
    in_r = reference.function("""function(X, y) {
      set.seed(1)
      t(replicate(50, { i <- sample(40, 40, TRUE); unname(lm.fit(X[i, ], y[i])$coefficients) }))
    }""")(X, y)
    with pytest.warns(RuntimeWarning, match="lack full rank"):
        ours = pyport.bt_ols(X, y, 50, rng=base.RNG(1)).replicates
    assert np.array_equal(np.isnan(ours), np.isnan(in_r))
    assert ours[:, 3] == pytest.approx(in_r[:, 3], rel=1e-6)
