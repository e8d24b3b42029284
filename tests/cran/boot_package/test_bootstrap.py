import joblib
import numpy as np
import pandas as pd
import pytest

import pyport
from pyport import base, cran, datasets
from pyport.catalog.statistics import STATISTICS
from pyport.cran.boot_package import plan
from pyport.parity import Pair, assert_parity

X = np.sin(np.arange(30.0))
SORTED = pd.DataFrame({"x": X, "y": X**3}).sort_values("x")


def mean(x, index):
    return base.mean(x[index], axis=-1)


def simulated(**options):
    return cran.boot(X, lambda x: base.runif(1), 9, sim="parametric", **options)


def test_the_portfolio_lab():
    b = cran.boot(datasets.portfolio(), STATISTICS["weight"].python, 1000, rng=base.RNG(1))
    assert (b.t0[0], b.stderr[0]) == (0.5758320745928296, 0.09376092589283566)
    assert cran.boot_ci(b).bca == pytest.approx((0.403687749028009, 0.7723067112540279), rel=1e-13)
    assert repr(b).split("\n", 1)[1].split() == [
        "original", "bias", "std.", "error", "t1*", "0.5758321", "-0.001596422", "0.09376093"
    ]  # fmt: skip


@pytest.mark.parametrize("simple", [False, True])
@pytest.mark.parametrize("strata", [None, np.arange(30) % 4])
@pytest.mark.parametrize("R", [25, 200])
@pytest.mark.filterwarnings("ignore:An extreme")
def test_vectorized_changes_nothing(monkeypatch, simple, strata, R):
    plain = cran.boot(X, mean, R, strata, simple, rng=base.RNG(1))
    monkeypatch.setattr(plan, "BLOCK_CELLS", 50)
    blocks = cran.boot(X, mean, R, strata, simple, vectorized=True, rng=base.RNG(1))
    assert np.array_equal(plain.t, blocks.t)
    assert cran.boot_ci(plain) == cran.boot_ci(blocks)


@pytest.mark.parametrize("n", [1, 256, 257, 65_537])
def test_narrow_indices_lose_nothing(r, n):
    statistic = Pair(
        r.function("function(d, i, by) c(sum(i - 1), by)"), lambda d, i, by: [i.sum(), by]
    )
    in_r = r.function("function(...) boot::boot(...)[c('t0', 't')]")
    assert_parity(in_r, cran.boot, np.zeros(n), statistic, 3, by=2, seed=1)


def test_missing_replicates_are_dropped_and_an_element_can_be_chosen(reference):
    statistic = Pair(
        reference.function("function(d, i) c(0, if (i[1] == 4) NA else mean(d[i]))"),
        lambda d, i: [0, base.NA if i[0] == 3 else mean(d, i)],
    )
    in_r = reference.function("""function(...) {
      intervals(boot::boot.ci(boot::boot(...), type = c('norm', 'basic', 'perc', 'bca'), index = 2))
    }""")
    assert_parity(
        in_r, lambda *a: cran.boot_ci(cran.boot(*a), index=1), X, statistic, 500, seed=1, rtol=1e-12
    )


def test_only_the_types_asked_for_are_computed():
    intervals = cran.boot_ci(cran.boot(X, mean, 99), type=["norm", "perc"])
    assert [
        end is None for end in (intervals.norm, intervals.basic, intervals.perc, intervals.bca)
    ] == [0, 1, 0, 1]


def test_too_many_indices_are_refused_at_once():
    with pytest.raises(ValueError, match="past the limit of 2 GiB; simple=True"):
        cran.boot(np.zeros(10**6), mean, 1000)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: cran.boot(X, mean, 9, sim="balanced"), NotImplementedError, "sim='balanced'"),
        (lambda: cran.boot(X, mean, 9, sim="wild"), ValueError, "or 'parametric', not 'wild'"),
        (lambda: cran.boot(X, mean, 9, ran_gen=print), ValueError, "ran_gen must be left out"),
        (lambda: simulated(rng=base.RNG(1)), ValueError, "rng must be left out"),
        (lambda: cran.boot_array(simulated()), ValueError, "must have resamples"),
        (lambda: cran.boot_ci(simulated(), type="bca"), ValueError, "needs resampled rows"),
        (lambda: cran.boot(X, mean, 9, weights=X), NotImplementedError, "option weights"),
        (lambda: cran.boot(X, mean, 9, strata=[1, 2]), ValueError, "each of the 30 rows"),
        (lambda: cran.boot_ci(cran.boot(X, mean, 9), type="stud"), ValueError, "the variance"),
        (lambda: cran.boot_ci(cran.boot(X, mean, 9), h=np.log), NotImplementedError, "option h\\."),
        (lambda: cran.boot_ci(cran.boot(X, mean, 9), type="wald"), ValueError, "'wald'"),
        (lambda: cran.boot_ci(cran.boot(X, mean, 9), 95), ValueError, "between 0 and 1, not 95"),
        (lambda: cran.boot_ci(cran.boot(X, mean, 9), index=1), ValueError, "from 0 to 0"),
        (lambda: cran.boot_ci(cran.boot(X * 0, mean, 9)), ValueError, "must vary"),
        (
            lambda: cran.boot_ci(cran.boot(X, lambda x, i: x[i].min(), 99), type="bca"),
            ValueError,
            "both sides",
        ),
        (
            lambda: cran.boot_ci(cran.boot(X, lambda x, i: base.rnorm(1), 99, simple=True)),
            ValueError,
            "simple=False",
        ),
    ],
)
def test_what_is_not_offered_is_refused_by_name(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_named_arguments_are_matched_before_the_data_and_the_index(r):
    statistic = Pair(
        r.function("function(formula, data, shift, indices) mean(data[indices]) + shift"),
        lambda formula, data, shift, indices: mean(data, indices) + shift,
    )
    in_r = r.function("function(...) boot::boot(...)")
    assert_parity(in_r, cran.boot, X, statistic, 40, formula="y ~ x", shift=2, seed=1)


def mean_and_variance(x, index):
    return {"mean": mean(x, index), "variance": base.var(x[index]) / len(index)}


def test_elements_can_be_named():
    b = cran.boot(X, mean_and_variance, 199)
    assert cran.boot_ci(b, index=["mean", "variance"]) == cran.boot_ci(b)
    assert cran.boot_ci(b, 0.5, index="variance") == cran.boot_ci(b, 0.5, index=1)
    with pytest.raises(ValueError, match="index must be 'mean' or 'variance', not 'sd'"):
        cran.boot_ci(b, index="sd")


@pytest.mark.parametrize("second", [-1, 0, np.nan])
def test_a_second_element_that_is_no_variance_leaves_the_other_intervals(second):
    b = cran.boot(X, lambda x, i: [mean(x, i), second], 199)
    assert cran.boot_ci(b) == cran.boot_ci(b, index=0)


def test_intervals_print_by_type_and_level():
    intervals = cran.boot_ci(cran.boot(X, mean_and_variance, 199), [0.9, 0.5], ["stud", "norm"])
    low, high = intervals.stud[1]
    lines = [line.split() for line in repr(intervals).splitlines()]
    assert [line[:2] for line in lines[2::2]] == [["Normal", "90%"], ["Studentized", "90%"]]
    assert lines[-1] == ["50%", f"{low:.7g}", f"{high:.7g}"]


def test_a_table_of_values_prints_with_its_labels():
    iris = datasets.iris()
    result = pyport.bt(iris, lambda d, i: d.iloc[i].groupby("Species", observed=True).mean(), 5)
    assert repr(result).splitlines()[-1].split()[:2] == ["Petal.Width", "2.026"]
    assert "virginica" in repr(result)


@pytest.mark.parametrize("data", [0.5, [0.5], {"a": [0.5], "b": [1.0, 2.0]}])
def test_a_parametric_bootstrap_takes_data_without_rows(r, data):
    def first(d):
        return np.ravel(d["a"] if isinstance(d, dict) else d)[0]

    statistic = Pair(r.function("function(d) d[[1]]"), first)
    ran_gen = Pair(r.function("function(d, p) runif(1, 0, p)"), lambda d, p: base.runif(1, 0, p))
    assert_parity(
        r.function("function(d, s, g) boot::boot(d, s, 5, 'parametric', ran.gen = g, mle = 3)"),
        lambda d, s, g: cran.boot(d, s, 5, sim="parametric", ran_gen=g, mle=3),
        data, statistic, ran_gen, seed=1,
    )  # fmt: skip


def correlations(ran_gen, data):
    base.set_seed(1)
    return cran.boot(
        data, lambda d: d.x.corr(d.y), 9, sim="parametric", ran_gen=ran_gen, mle=data.x
    )


@pytest.mark.parametrize(
    "ran_gen",
    [
        lambda d, fitted: d.assign(y=pd.Series(base.rnorm(30))),
        lambda d, fitted: d.assign(y=d.y[base.sample(range(30))].to_numpy()),
    ],
)
def test_ran_gen_may_take_positions_for_labels(ran_gen):
    numbered = SORTED.reset_index(drop=True)
    assert np.array_equal(correlations(ran_gen, SORTED).t, correlations(ran_gen, numbered).t)


def test_pandas_may_not_undo_the_shuffle_of_ran_gen():
    with pytest.raises(ValueError, match="undoes the resampling"):
        correlations(lambda d, fitted: d.assign(y=d.y.iloc[base.sample(range(30))]), SORTED)


def test_ran_gen_may_align_the_data_with_what_shares_its_labels():
    def ran_gen(d, fitted):
        return d.assign(y=fitted + base.rnorm(30))

    numbered = SORTED.reset_index(drop=True)
    assert np.array_equal(correlations(ran_gen, SORTED).t, correlations(ran_gen, numbered).t)


@pytest.mark.parametrize("data", [SORTED, SORTED.reset_index(drop=True)])
@pytest.mark.parametrize(
    "statistic",
    [
        lambda d, i: d.y.iloc[i].corr(d.x),
        lambda d, i: d.x.corr(d.y[i]),
        lambda d, i: d.assign(y=d.y.iloc[i]).cov().iloc[0, 1],
        lambda d, i: d.y.iloc[i].groupby(d.x > 0).mean(),
        lambda d, i: d.y.iloc[i][d.x > 0].mean(),
    ],
)
def test_pandas_may_not_undo_a_permutation(data, statistic):
    with pytest.raises(ValueError, match="undoes the resampling"):
        cran.boot(data, statistic, 9, sim="permutation")


def test_shuffled_values_without_labels_are_permuted(r):
    statistic = Pair(
        r.function("function(d, i) cor(d$y[i], d$x)"),
        lambda d, i: d.assign(y=d.y.iloc[i].to_numpy()).corr().iloc[0, 1],
    )
    in_r = r.function("boot::boot")
    assert_parity(in_r, cran.boot, SORTED, statistic, 9, sim="permutation", seed=1, atol=1e-15)


def test_workers_do_not_repeat_the_draws_of_ran_gen():
    generator = np.random.default_rng(1)
    for draw in (lambda x, mle: base.runif(1), lambda x, mle: generator.random(1)):
        with joblib.parallel_config("threading"):
            b = cran.boot(X, np.sum, 20, sim="parametric", ran_gen=draw, n_jobs=2)
        assert len(np.unique(b.t)) == 20
