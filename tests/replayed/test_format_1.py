"""Its recordings are of format 1, and stand for what users have stored. Never record them again."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from pyport import base, datasets
from pyport.parity import Pair, Positions, RError, assert_parity, strategies


@pytest.fixture(scope="module")
def heights(r):
    return r.eval("women$height")


def test_a_shared_fixture(r, heights):
    assert_parity(r.source("stats.R")["spread"], lambda x, na_rm: np.ptp(x), heights, na_rm=True)


@settings(max_examples=8)
@given(frame=strategies.data_frames(rows=(1, 4), na=True))
def test_generated_frames(r, frame):
    assert_parity(r.package("base")["identity"], lambda frame: frame, frame)


@settings(max_examples=5)
@given(st.data())
def test_draws(r, data):
    x = data.draw(strategies.numeric(data.draw(st.integers(1, 4))))
    assert_parity(r.source("stats.R")["twice"], lambda x: 2 * x, x)


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
def test_seeds(r, kind):
    assert_parity(r.package("base")["sample"], base.sample, 9, size=3, seed=1, sample_kind=kind)


def test_labels_positions_and_callbacks(r):
    named = pd.Series([1.0, 4.0], ["a", "b"])
    root = Pair(r.function("sqrt"), np.sqrt)
    assert_parity(r.package("base")["sapply"], lambda x, f: f(x), named, root)
    rows = r.function("function(d, i) d[i, ]")
    assert_parity(rows, lambda d, i: d.iloc[i], datasets.iris()[48:52], Positions([3, 0]))
    assert_parity(r.package("base")["nlevels"], lambda x: 2, pd.cut([1, 7], [0, 5, 10]))


def test_a_table_as_a_result(r):
    frame = pd.DataFrame({"g": ["b", "a", "a"], "flag": [True, False, True]})
    assert_parity(r.source("stats.R")["counts"], lambda d: pd.crosstab(d.g, d.flag), frame)


@pytest.mark.parametrize(
    "code",
    [
        "table(a = 1:2, b = 1:2)",
        "table(c(1, 1, 2))",
        "scale(state.x77[1:2, 1:2])",
        "as.Date('2027-01-02') + 0:1",
        "as.POSIXct('2027-01-02 10:00', tz = 'Asia/Tokyo')",
        "as.difftime(90, units = 'mins')",
        "tibble::tibble(x = 1:2)",
        "ts(1:2, 2000)",
    ],
)
def test_what_came_from_r_goes_back(r, code):
    assert r.package("base")["NROW"](r.eval(code)) in (1, 2)


def test_an_error(r):
    with pytest.raises(RError, match="no"):
        r.eval("stop('no')")
