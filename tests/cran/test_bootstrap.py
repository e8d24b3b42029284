import numpy as np
import pytest

from pyport import base, cran, datasets
from pyport.catalog.statistics import STATISTICS
from pyport.cran.boot_package import plan
from pyport.parity import Pair, assert_parity

X = np.sin(np.arange(30.0))


def mean(x, index):
    return base.mean(x[index], axis=-1)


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
        (lambda: cran.boot(X, mean, 9, sim="parametric"), NotImplementedError, "sim='parametric'"),
        (lambda: cran.boot(X, mean, 9, weights=X), NotImplementedError, "weights="),
        (lambda: cran.boot(X, mean, 9, strata=[1, 2]), ValueError, "each of the 30 rows"),
        (lambda: cran.boot_ci(cran.boot(X, mean, 9), type="stud"), NotImplementedError, "stud"),
        (lambda: cran.boot_ci(cran.boot(X, mean, 9), h=np.log), NotImplementedError, "option h="),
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
