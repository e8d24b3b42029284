import numpy as np
import pandas as pd
import polars as pl
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from pyport import cran

RATINGS = {"ann": [8, 9, 10, 10, 9, 8, 10, 8], "bob": [8, 9, 10, 9, 9, 9, 10, 10]}


@pytest.mark.parametrize(("weight", "theirs"), [("equal", "linear"), ("squared", "quadratic")])
@pytest.mark.parametrize(
    "ratings",
    [
        RATINGS,
        pl.DataFrame(RATINGS),
        pd.DataFrame(RATINGS).astype({"bob": float}),
        pd.DataFrame(RATINGS).astype("category"),
        [*zip(*RATINGS.values(), strict=True), (None, 8)],
    ],
)
def test_any_container_agrees_with_statsmodels(ratings, weight, theirs):
    expected = cohens_kappa(pd.crosstab(*map(np.array, RATINGS.values())).to_numpy(), wt=theirs)
    ours = cran.kappa2(ratings, weight)
    assert (ours.value, ours.statistic, ours.p_value) == pytest.approx(
        (expected.kappa, expected.z_value, expected.pvalue_two_sided)
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.eye(3),), "each of 2 raters, not 3"),
        (([[1, None]],), "a row with both ratings"),
        ((RATINGS, "linear"), "or 'squared', not 'linear'"),
        ((RATINGS, [0, 1]), "each of the 3 ratings that occur, not 2"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        cran.kappa2(*arguments)
