import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier

from pyport import base, cran, datasets
from pyport.parity import assert_parity

IRIS = datasets.iris()


@pytest.mark.parametrize(
    "resample",
    [
        lambda y: cran.create_folds(y, 3),
        lambda y: cran.create_folds(y, 3, return_train=True),
        lambda y: cran.create_multi_folds(y, 3, 1),
        lambda y: cran.create_data_partition(y, 3, 0.66),
        lambda y: cran.create_resample(y, 3),
    ],
)
def test_resamples_serve_as_cv(resample):
    cv = pickle.loads(pickle.dumps(resample(IRIS.Species)))
    for training, held in cv.split():
        assert len(training) > len(held) > 0
        assert sorted({*training} ^ {*held}) == list(range(150))
    search = GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [3]}, cv=cv)
    assert search.fit(IRIS.iloc[:, :4], IRIS.Species).n_splits_ == 3


def test_a_fold_is_found_by_name_or_by_position():
    folds = cran.create_folds(IRIS.Species)
    assert folds[0] is folds["Fold01"]
    assert folds[-1] is folds["Fold10"]
    assert repr(cran.create_multi_folds(IRIS.Species)).endswith("and 38 more")


@pytest.mark.parametrize(
    "container",
    [list, lambda y: pd.array(y, "Int64"), lambda y: pd.Series(y, y[::-1]), pl.Series],
)
def test_any_container_of_numbers_is_cut_at_its_quantiles(container):
    y = np.arange(40) ** 2
    expected = cran.create_folds(y, 4, False, rng=base.RNG(1))
    assert list(cran.create_folds(container(y), 4, False, rng=base.RNG(1))) == list(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cran.create_data_partition([1, 2], p=80), "p must be from 0 to 1, not 80"),
        (lambda: cran.create_data_partition([1, np.nan]), "y must be finite, but row 1"),
        (lambda: cran.create_folds(IRIS), "y must be a vector"),
        (lambda: cran.create_folds([1, 2], 0), "k must be a whole number of at least 1"),
        (lambda: cran.create_resample([1]), "y must have at least 2 values, not 1"),
        (lambda: cran.up_sample(IRIS, ["a"]), "each of the 150 rows of x, not 1"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(("n", "k"), [(3, 10), (9, 2)])
def test_equal_numbers_below_2_are_dealt_as_r_deals_larger_ones(r, n, k):
    in_r = r.function("function(y, ...) caret::createMultiFolds(y + 2L, ...)")
    assert_parity(in_r, cran.create_multi_folds, np.ones(n, int), k, 2, seed=0, positions=True)
