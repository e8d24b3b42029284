"""What only long vectors go through: packed sorting and arithmetic in blocks, against R."""

import numpy as np
import pandas as pd
import pytest

from pyport import base
from pyport.base.blocks import BLOCK
from pyport.base.sorting import stable_order
from pyport.parity import Positions, assert_parity

ROWS = 3000
TEXT_TYPES = [object, "str", "string[python]", "string[pyarrow]", "large_string[pyarrow]"]


def make_keys():
    draw = np.random.default_rng(1)
    extremes = [0.0, -0.0, np.inf, -np.inf, 5e-324, -5e-324, 1e308, -1e308, np.nan, base.NA]
    return pd.DataFrame(
        {
            "normal": draw.normal(size=ROWS),
            "rounded": draw.normal(size=ROWS).round(1),
            "close": np.append(1 + draw.integers(500, size=ROWS - 1) * 2.0**-52, -1e300),
            "extreme": draw.choice(extremes, ROWS),
            "whole": draw.integers(1990, 2000, ROWS).astype(float),
            "integer": draw.choice([-(2**31) + 1, -1, 0, 2**31 - 1], ROWS),
            "truth": draw.random(ROWS) < 0.5,
            "constant": 7,
            "fraction": 1 + np.arange(ROWS) % 50 / 51,
            "text": draw.choice(["a", "B", "b", "é", "", None], ROWS),
            "factor": pd.Categorical(draw.choice(["x", "z", None], ROWS), ["z", "y", "x"]),
        }
    )


KEYS = make_keys()


@pytest.mark.parametrize(
    "names",
    [
        "normal",
        "close",
        "constant",
        "fraction rounded",
        "text normal",
        "rounded close",
        "extreme rounded truth",
        "whole integer factor extreme",
    ],
)
def test_order(r, names):
    keys = KEYS[names.split()]
    in_r = r.function(
        "function(keys, na_last, decreasing)"
        "  do.call(order, c(keys, list(na.last = if (is.null(na_last)) NA else na_last,"
        "                             decreasing = decreasing)))"
    )

    def in_python(keys, na_last, decreasing):
        return Positions(base.order(**keys, na_last=na_last, decreasing=decreasing))

    for na_last, decreasing in [(True, False), (False, True), (None, False)]:
        assert_parity(in_r, in_python, keys, na_last, decreasing)


def test_order_by_keys_of_any_width():
    draw = np.random.default_rng(1)
    for first_width in range(1, 65):
        widths = [first_width, 64, *draw.integers(1, 65, 2).tolist()]
        keys = [draw.integers(-(2**63), 2**63, 6) >> (64 - width) for width in widths]
        keys = [draw.choice(key, ROWS) for key in keys]
        assert np.array_equal(stable_order(keys), np.lexsort(keys[::-1])), widths


def test_order_of_integers_that_r_cannot_hold():
    limits = np.iinfo(np.int64)
    x = np.random.default_rng(1).choice([limits.min, limits.min + 1, 0, limits.max], ROWS)
    assert base.order(x).tolist() == sorted(range(ROWS), key=x.item)
    assert base.order(x, decreasing=True).tolist() == sorted(range(ROWS), key=lambda i: -x.item(i))


@pytest.mark.parametrize("ties", ["average", "first", "last", "random", "max", "min"])
def test_rank(r, ties):
    in_r = r.function("function(x, ties) { set.seed(1); rank(x, ties.method = ties) }")
    for name in ["rounded", "close", "extreme"]:
        x = KEYS[name].to_numpy()
        base.set_seed(1)
        np.testing.assert_array_equal(base.rank(x, ties_method=ties), in_r(x, ties))


@pytest.mark.parametrize("dtype", TEXT_TYPES)
def test_text_of_every_type(r, dtype):
    words = ["b", None, "B", "a", "é", "b", ""]
    in_r = r.function(
        "function(x) list(order(x), order(x, method = 'radix'), rank(x), factor(x),"
        "                 as.vector(table(x, useNA = 'ifany')))"
    )

    def in_python(words):
        x = pd.Series(words, dtype=object).astype(dtype).where(pd.notna(words))
        orders = Positions(base.order(x)), Positions(base.order(x, method="radix"))
        counts = base.table(x, use_na="ifany").to_numpy()
        return *orders, base.rank(x).to_numpy(), base.factor(x), counts

    assert_parity(in_r, in_python, words)


@pytest.fixture(scope="module")
def blocks():
    x = np.random.default_rng(1).normal(size=2 * BLOCK + 6).round(3)
    x[[0, BLOCK, -1]] = np.inf, base.NA, -np.inf
    return x


@pytest.mark.parametrize("right", [True, False])
@pytest.mark.parametrize("count", [2, 5, 40, 401])
def test_cut(r, blocks, count, right):
    breaks = np.linspace(-2, 2, count).round(2)
    in_r = r.function("function(x, breaks, right) cut(x, breaks, NULL, TRUE, right)")
    assert_parity(
        in_r, lambda x, at, right: base.cut(x, at, None, True, right), blocks, breaks, right
    )


def test_round(r, blocks):
    matrix = blocks.reshape(2, -1).T
    np.testing.assert_array_equal(base.round(matrix, 2), r.function("round")(matrix, 2))


def test_density(r, blocks):
    x = blocks[np.isfinite(blocks)]
    expected = r.function("function(x) density(x)$y")(x)
    np.testing.assert_allclose(base.density(x).y, expected, rtol=0, atol=1e-13)


@pytest.mark.parametrize("name", ["cov", "cor"])
def test_covariances_are_rs_in_every_bit(r, either_path, name):
    x, y = np.random.default_rng(1).normal(3, size=(2, 500, 5))
    for matrices in [(x,), (x[:, :4],), (x, y), (x, y[:, :2]), (x, x)]:
        np.testing.assert_array_equal(getattr(base, name)(*matrices), r.function(name)(*matrices))


@pytest.mark.parametrize("name", ["cov", "cor"])
def test_pairwise_covariances_are_rs_in_every_bit(r, either_path, name):
    draw = np.random.default_rng(1)
    x = draw.normal(3, size=(500, 7))
    x[:, 3] = 2
    x[draw.random(x.shape) < 0.2] = base.NA
    # These have no value, one value and an infinite one.
    x[:, 4] = x[1:, 5] = base.NA
    x[0, 5], x[:9, 6] = 1, np.inf
    for matrices in [(x,), (x, x[::-1, :2])]:
        assert_parity(r.function(name), getattr(base, name), *matrices, use="pairwise", rtol=0)


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_order_of_times(r, zone):
    seconds = (KEYS.rounded * 1e6).round().where(KEYS.truth)
    times = pd.to_datetime(seconds, unit="s", utc=True).dt.tz_convert(zone)
    in_r = r.function("function(x) order(.POSIXct(x), decreasing = TRUE) - 1")
    np.testing.assert_array_equal(base.order(times, decreasing=True), in_r(seconds.to_numpy()))


@pytest.mark.parametrize("dtype", TEXT_TYPES)
def test_given_levels_and_categories_of_every_type(r, dtype):
    words = ["b", None, "B", "NaN", "é", "b", ""]
    levels = ["é", "z", "NaN", "b"]
    expected = r.function("function(x, levels) match(x, levels, 0) - 1")(words, levels)
    x = pd.Series(words, dtype=object).astype(dtype).where(pd.notna(words))
    categories = pd.Index(levels, dtype=dtype, name="kept out")
    np.testing.assert_array_equal(base.factor(x, categories).codes, expected)
    factor = pd.Categorical.from_codes(expected.astype(np.int64), categories)
    counts = base.table(factor, factor)
    pd.testing.assert_index_equal(counts.index, pd.Index(levels))
    assert counts.to_numpy().diagonal().tolist() == [1, 0, 1, 2]
    np.testing.assert_array_equal(factor.codes, expected)


@pytest.mark.parametrize(
    "function",
    [
        base.cumsum,
        base.rank,
        base.round,
        lambda x: base.rep(x, 1),
        lambda x: base.scale(x, False, False),
        lambda x: base.without(x.to_numpy()[::-1], []),
    ],
)
def test_results_share_no_memory_with_their_input(function):
    x = pd.Series([1.0, 2.0, 3.0])
    assert not np.shares_memory(np.asarray(function(x)), x.to_numpy())


@pytest.mark.parametrize("count", [127, 128, 129, 300])
def test_table_of_more_levels_than_a_byte_holds(r, count):
    x = np.where(KEYS.truth, np.arange(ROWS) % count, base.NA)
    x[:count] = np.arange(count)
    in_r = r.function("function(x, y) as.vector(table(x, y, useNA = 'ifany'))")
    counts = base.table(x, x[::-1], use_na="ifany")
    np.testing.assert_array_equal(counts.to_numpy().ravel("F"), in_r(x, x[::-1]))
