"""Counts as pandas makes them, which would be misread if they were taken as they lie."""

import pandas as pd
import pytest

from pyport import base, cran, datasets

AUTO = datasets.auto()
LATE = AUTO.year > 74
SHARES = AUTO.origin.value_counts(normalize=True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.chisq_test(AUTO.groupby(["origin", LATE]).size()), "unstack"),
        (lambda: base.chisq_test(pd.crosstab(AUTO.origin, LATE, margins=True)), "margins"),
        (lambda: base.chisq_test(base.table(AUTO.origin), p=SHARES), "another order"),
        (lambda: cran.lda("origin ~ weight", AUTO, prior=SHARES), "another order"),
        (
            lambda: base.prop_test(LATE.groupby(AUTO.origin).sum(), AUTO.origin.value_counts()),
            "another order",
        ),
    ],
)
def test_counts_that_could_be_misread_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
