import numpy as np
import pandas as pd
import pytest

from pyport import base, cran, datasets
from pyport.catalog import inputs
from pyport.parity import assert_parity


def test_a_tied_vote_is_drawn():
    drawn = [cran.knn([-1, 2], 0, ["a", "b"], 2, rng=base.RNG(seed))[0] for seed in range(1, 7)]
    assert drawn == list("bbbaba")


def test_the_smarket_lab():
    train, test = (rows for _, rows in datasets.smarket().groupby(lambda row: row >= 998))
    base.set_seed(1)
    lags = ["Lag1", "Lag2"]
    predicted = [cran.knn(train[lags], test[lags[::-1]], train.Direction, k) for k in (1, 3)]
    assert isinstance(predicted[0], pd.Categorical)
    assert [(each == test.Direction).sum() for each in predicted] == [126, 135]


def test_the_caravan_lab(r, either_path):
    def lab(caravan):
        x, y = base.scale(caravan.iloc[:, :85]), caravan.Purchase
        return tuple(cran.knn(x[1000:], x[:1000], y[1000:], k) for k in (1, 3, 5))

    in_r = r.function("""function(d) {
      x <- scale(d[, -86])
      lapply(c(1, 3, 5), function(k) class::knn(x[-(1:1000), ], x[1:1000, ], d[-(1:1000), 86], k))
    }""")
    assert_parity(in_r, lab, r.eval("ISLR::Caravan"), seed=1)


@pytest.mark.parametrize("use_all", [True, False])
@pytest.mark.parametrize("k", [1, 2, 9])
@pytest.mark.parametrize("kind", inputs.POINT_KINDS)
def test_many_ties_and_near_ties(reference, either_path, kind, k, use_all):
    random = np.random.default_rng(k)
    both, cl = inputs.POINT_KINDS[kind](random, (560, 2)), random.choice(list("abc"), 500)
    options = {"k": k, "prob": True, "use_all": use_all, "seed": 1}
    assert_parity(
        reference.function("with.prob(class::knn)"), cran.knn, both[:500], both[500:], cl, **options
    )
    assert_parity(
        reference.function("with.prob(class::knn.cv)"), cran.knn_cv, both[:150], cl[:150], **options
    )


def test_too_large_a_k_is_lowered_with_a_warning(r):
    with pytest.warns(UserWarning, match="k = 9 exceeds the 3 rows"):
        assert_parity(
            r.package("class")["knn"], cran.knn, np.eye(3), [1, 0, 0], list("abb"), 9, seed=1
        )


@pytest.mark.parametrize("use_all", [True, False])
def test_copies_that_share_their_voters_each_leave_themselves_out(r, either_path, use_all):
    random = np.random.default_rng(0)
    x = random.integers(0, 2, (120, 2)).astype(float)
    classes = base.factor(random.choice(["a", "b", "c"], 120))
    in_r = r.function("""function(x, cl, all) {
      votes <- class::knn.cv(x, cl, 3, prob = TRUE, use.all = all)
      list(factor(votes, levels(cl)), attr(votes, "prob"))
    }""")

    def port(x, cl, use_all):
        return cran.knn_cv(x, cl, 3, prob=True, use_all=use_all)

    assert_parity(in_r, port, x, classes, use_all, seed=1)
