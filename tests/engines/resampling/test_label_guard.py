"""The guard on row labels watches a statistic as long as it must, wherever that runs."""

import cProfile
import sys

import joblib
import numpy as np
import pytest

import pyport
from pyport import base, cran
from tests.engines.resampling.cars import NUMBERED, SORTED, WEIGHT


def test_a_profiler_changes_nothing_and_is_put_back():
    with cProfile.Profile():
        before = sys.getprofile()
        with pytest.raises(ValueError, match="row labels"):
            pyport.bt(NUMBERED, lambda d, i: WEIGHT[i.tolist()].sum(), 5)
        assert sys.getprofile() is before


@pytest.mark.parametrize("data", [NUMBERED, SORTED], ids=["numbered", "sorted"])
@pytest.mark.parametrize("sim", ["ordinary", "permutation"])
def test_a_plain_statistic_is_called_as_often_as_in_r(data, sim):
    calls = []
    cran.boot(data, lambda d, i: calls.append(i) or d.mpg.iloc[i].mean(), 10, sim=sim)
    assert len(calls) == 11


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_workers_keep_the_rule(backend):
    def left_out_sum(d, i):
        return d.mpg[np.setdiff1d(np.arange(len(d)), i)].sum()

    expected = cran.boot(NUMBERED, left_out_sum, 40, rng=base.RNG(1)).t
    with joblib.parallel_config(backend):
        found = cran.boot(SORTED, left_out_sum, 40, n_jobs=2, rng=base.RNG(1)).t
        with pytest.raises(ValueError, match="undoes the resampling"):
            cran.boot(NUMBERED, lambda d, i: (d.mpg.iloc[i] * d.weight).sum(), 40, n_jobs=2)
    assert np.array_equal(found, expected)


def test_a_branch_that_is_first_taken_late_is_watched():
    calls = []

    def statistic(d, i):
        calls.append(i)
        resampled = d.mpg.iloc[i]
        return (resampled * d.weight).sum() if len(calls) > 15 else resampled.sum()

    with pytest.raises(ValueError, match="undoes the resampling"):
        cran.boot(NUMBERED, statistic, 20)


def test_positions_that_are_first_taken_late_are_positions(assert_is_rs):
    assert_is_rs(
        SORTED,
        lambda d, i: d.mpg[i].sum() if i[0] == 9 else 0,
        "if (i[1] == 10) sum(d$mpg[i]) else 0",
    )


def test_code_without_a_branch_is_not_watched_for_long():
    b = cran.boot(NUMBERED, lambda d, i: float(sys.getprofile() is not None), 20)
    assert [b.t[0, 0], b.t[-1, 0]] == [1, 0]
