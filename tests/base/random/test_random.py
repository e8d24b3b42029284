import itertools

import numpy as np
import pandas as pd
import pytest

from pyport import base
from pyport.base.random.normal import qnorm
from pyport.parity import assert_parity

KINDS = ["Rejection", "Rounding"]


@pytest.mark.parametrize("seed", [0, 1, -1, 14203108, 2**31 - 1, -(2**31) + 1])
@pytest.mark.parametrize("name", ["runif", "rnorm"])
def test_long_draws_are_rs(r, either_path, name, seed):
    assert_parity(r.package("stats")[name], getattr(base, name), 70_001, seed=seed)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("n", "size", "replace"),
    [
        (70_000, 70_000, False),
        (1, 5, True),
        (2**15 + 1, 70_000, True),
        (2**16, 1000, True),
        (2**31 + 5, 1000, True),
        (45 * 10**14, 1000, True),
        # R changes method above ten million, and the two agree for the first few thousand draws.
        (10**7, 20_000, False),
        (10**7 + 1, 20_000, False),
        (2**40, 100, False),
    ],
)
def test_samples_of_every_size_are_rs(r, either_path, n, size, replace, kind):
    sample = r.package("base")["sample"]
    assert_parity(sample, base.sample, n, size, replace, seed=3, sample_kind=kind)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("n", "replace"), [*itertools.product([9, 200, 201, 3000], [True, False]), (70_000, True)]
)
def test_weighted_samples_with_tied_weights_are_rs(r, either_path, n, replace, kind):
    arguments = n, n, replace, np.arange(n) % 3 + 1
    assert_parity(r.package("base")["sample"], base.sample, *arguments, seed=5, sample_kind=kind)


def test_the_far_tails_of_the_normal_are_rs(r):
    p = np.r_[2.0 ** -np.arange(1, 60), 1 - 2.0 ** -np.arange(1, 54), 0.075, 0.925, 1]
    assert qnorm(p).tolist() == r.package("stats")["qnorm"](p).tolist()


def test_a_zero_word_is_not_a_zero(r):
    rng = base.RNG()
    rng.random_seed = r.eval("set.seed(1); .Random.seed[c(2, 4)] <- 1:0; .Random.seed")
    assert base.runif(1, rng=rng)[0] == r.eval("runif(1)") < 2**-32


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("draws", [0, 1, 623, 624, 625, 70_001])
def test_random_seed_is_rs_in_both_directions(r, either_path, kind, draws):
    in_r = r.eval(f"set.seed(14203108, sample.kind = '{kind}'); runif({draws}); .Random.seed")
    rng = base.RNG(14203108, sample_kind=kind)
    for part in np.array_split(np.arange(draws), 5):
        base.runif(len(part), rng=rng)
    assert rng.random_seed.tolist() == pd.array(in_r).fillna(-(2**31)).tolist()
    base.default_rng().random_seed = in_r
    assert base.sample(700).tolist() == r.eval("sample(700)").tolist()


def test_values_stay_values_and_a_range_gives_positions():
    base.set_seed(2027)
    assert base.sample(10, 4).tolist() == [8, 7, 10, 3]
    assert base.sample(range(10), 4, rng=base.RNG(2027)).tolist() == [7, 6, 9, 2]
    assert base.sample(list("abcdefghij"), 4, rng=base.RNG(2027)).tolist() == list("hgjc")
    assert base.sample(range(100, 0, -10), 4, rng=base.RNG(2027)).tolist() == [30, 40, 10, 80]
    assert base.sample([5]).tolist() == [5]


def test_the_sample_kind_survives_set_seed():
    base.set_seed(9, sample_kind="Rounding")
    base.set_seed(1)
    assert (base.sample(50) == base.sample(50, rng=base.RNG(1, sample_kind="Rounding"))).all()


def test_an_rng_leaves_the_default_stream_alone():
    base.set_seed(1)
    base.rnorm(5, rng=base.RNG(2))
    assert base.runif(1) == base.runif(1, rng=base.RNG(1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: base.set_seed(1.5), "seed must be a whole number"),
        (lambda: base.set_seed(2**31), "to 2147483647, not 2147483648"),
        (lambda: base.RNG(1, sample_kind="round"), "'Rejection' or 'Rounding', not 'round'"),
        (lambda: base.sample(3, 4), "from 0 to 3 .*replace is False.*not 4"),
        (lambda: base.sample(3, prob=[1, 1]), "each of 3 items, not 2"),
        (lambda: base.sample(3, prob=[1, 0, 1]), "at least 3 positive values, not 2"),
        (lambda: base.sample(2, prob=[1, -1]), "row 1 is -1"),
        (lambda: base.runif(1, 2, 1), "max must be at least min"),
        (lambda: base.rnorm(1, sd=-1), "sd must be at least 0"),
        (lambda: base.rnorm(-1), "n must be a whole number of at least 0, not -1"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_numpys_generator_is_refused():
    with pytest.raises(TypeError, match=r"pyport\.base\.RNG"):
        base.runif(1, rng=np.random.default_rng(1))
