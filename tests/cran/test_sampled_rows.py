import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

from pyport import base, cran, datasets
from pyport.parity import assert_parity

IRIS = datasets.iris()
FRAME = pd.DataFrame(
    {"row": np.arange(12), "g": list("bBa") * 4, "w": np.arange(12.0)}, np.arange(12)[::-1]
)
SAMPLERS = [
    lambda d, **x: cran.slice_sample(d, n=2, by="g", weight_by="w", **x),
    lambda d, **x: cran.sample_n(d, 2, by=["g"], **x),
    lambda d, **x: cran.sample_frac(d, 0.5, **x),
    lambda d, **x: cran.training(cran.initial_split(d, strata="g", **x)),
    lambda d, **x: cran.testing(cran.vfold_cv(d, 3, **x).splits[1]),
    lambda d, **x: cran.training(cran.bootstraps(d, 2, **x).splits[1]),
]


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_rows_keep_their_labels_and_their_library(sampler):
    untouched = base.default_rng().random_seed
    drawn = sampler(FRAME, rng=base.RNG(1))
    assert np.array_equal(base.default_rng().random_seed, untouched)
    pd.testing.assert_frame_equal(drawn, FRAME.loc[drawn.index])
    in_polars = pl.DataFrame(FRAME.to_dict("list"))
    for data in (in_polars, in_polars.lazy()):
        assert sampler(data, rng=base.RNG(1))["row"].to_list() == drawn.row.tolist()


@pytest.mark.parametrize(
    "grouped",
    [
        FRAME.groupby("g", sort=False),
        FRAME.groupby(FRAME.g.to_numpy()),
        FRAME.set_index("g").groupby(level=0),
    ],
)
def test_every_way_of_grouping_is_group_by(r, grouped):
    in_r = r.function("function(d) dplyr::slice_sample(dplyr::group_by(d, g), n = 2)$row")
    assert_parity(in_r, lambda _: cran.slice_sample(grouped, n=2).row.to_numpy(), FRAME, seed=1)


def test_values_serve_in_place_of_a_column():
    by_name = cran.slice_sample(FRAME, n=5, weight_by="w", rng=base.RNG(1))
    assert by_name.equals(cran.slice_sample(FRAME, n=5, weight_by=FRAME.w, rng=base.RNG(1)))
    of_matrix = cran.initial_split(np.eye(12), strata=FRAME.g, rng=base.RNG(1))
    of_frame = cran.initial_split(FRAME, strata="g", rng=base.RNG(1))
    assert np.array_equal(cran.training(of_matrix).argmax(axis=1), cran.training(of_frame).row)


def test_no_rows_give_no_rows():
    assert cran.slice_sample(FRAME[:0], n=2).shape == (0, 3)
    assert cran.slice_sample(FRAME[:0].groupby("g"), n=2, replace=True).shape == (0, 3)


def test_a_split_is_safe_from_later_edits():
    data = FRAME.copy()
    split = cran.initial_split(data)
    data.iloc[:, 2] = -1.0
    assert cran.training(split).w.min() >= 0


@pytest.mark.parametrize(
    ("make", "count"),
    [
        (cran.initial_split, 1),
        (lambda d: cran.vfold_cv(d, 3, 2, "Species"), 6),
        (lambda d: cran.bootstraps(d, 4, apparent=True), 4),
    ],
)
def test_splits_serve_as_cv(make, count):
    def xy(d):
        return d.iloc[:, 1:4], d.iloc[:, 0]

    cv = make(IRIS)
    splits = getattr(cv, "splits", [cv])[:count]
    by_hand = [Ridge().fit(*xy(cran.training(x))).score(*xy(cran.testing(x))) for x in splits]
    assert cross_val_score(Ridge(), *xy(IRIS), cv=cv) == pytest.approx(by_hand)
    assert cv.get_n_splits() == count


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"v": 3, "strata": "w"}, "12 rows are too few for breaks = 4"),
        ({"v": 3, "strata": "g", "pool": 0.5}, "they are one stratum"),
        ({"v": 5, "strata": "g"}, "so there are 4 folds"),
    ],
)
def test_strata_that_cannot_be_had_are_warned_of(options, message):
    with pytest.warns(UserWarning, match=message) as caught:
        cran.vfold_cv(FRAME, **options)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cran.sample_split(FRAME.g, 70), "below the 12 rows of Y, not 70"),
        (lambda: cran.sample_split(FRAME.g, group=[1]), "each of the 12 rows of Y, not 1"),
        (lambda: cran.slice_sample(FRAME, n=2.5), "whole number, not 2.5"),
        (lambda: cran.slice_sample(FRAME, n=2, prop=0.5), "Only one of n and prop"),
        (lambda: cran.slice_sample(FRAME, by="G"), "by must name one of the columns"),
        (lambda: cran.slice_sample(FRAME.groupby("g"), by="g"), "by must be left out"),
        (lambda: cran.slice_sample(FRAME.groupby(pd.Grouper(key="g"))), "not Grouper"),
        (lambda: cran.slice_sample(FRAME, weight_by=-FRAME.w), "row 1 holds -1"),
        (lambda: cran.slice_sample(FRAME[:0], replace=True), "has none"),
        (lambda: cran.sample_n(FRAME, 4, weight="w", by="g"), "has 3 in the group of row 0"),
        (lambda: cran.sample_n(FRAME.groupby("g"), 5), "from 0 to 4"),
        (lambda: cran.sample_frac(FRAME, 2), "at most 1 without replace, not 2"),
        (lambda: cran.initial_split(FRAME, 75), "between 0 and 1, not 75"),
        (lambda: cran.initial_split(FRAME, 0.01), "0.01 leaves none"),
        (lambda: cran.vfold_cv(FRAME, 12), "from 2 to 11"),
        (lambda: cran.vfold_cv(FRAME[:3], 2, strata="g"), "a stratum of at least 2 rows"),
        (lambda: cran.bootstraps(FRAME, strata=["g", "w"]), "each of the 12 rows"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_set_of_splits_has_no_one_training_set():
    with pytest.raises(TypeError, match="x must be one split"):
        cran.training(cran.vfold_cv(FRAME, 3))
