"""R after 4.6 adds 100,000 to the first element of `.Random.seed`. These set it by hand."""

import copy

import pytest

from pyport import base, cran
from pyport.parity.scripts.account.stream import position_of
from pyport.parity.values.rvalue import integers


def with_corrected_binomials(kind="Mersenne-Twister"):
    rng = base.RNG(1, kind)
    seed = rng.random_seed
    seed[0] += 100_000
    rng.random_seed = seed
    return rng


def test_other_draws_are_unchanged(r):
    rng = with_corrected_binomials()
    drawn = [*base.rnorm(3, rng=rng), *base.sample(9, rng=rng), *base.rpois(3, 50, rng=rng)]
    assert drawn == r.eval("set.seed(1); c(rnorm(3), sample(9), rpois(3, 50))").tolist()


def test_the_header_is_kept():
    assert copy.copy(with_corrected_binomials()).random_seed[0] == 110403
    assert cran.next_rng_stream(with_corrected_binomials("L'Ecuyer-CMRG").random_seed)[0] == 110407


def test_the_harness_finds_the_same_place_in_the_stream(r):
    seed = integers(with_corrected_binomials().random_seed)
    assert position_of(seed) == tuple(r.eval("set.seed(1); runif(2)"))


def test_rbinom_refuses_until_it_has_an_earlier_header(r):
    rng = with_corrected_binomials()
    with pytest.raises(ValueError, match=r'binom\.kind "BTPE"'):
        base.rbinom(1, 320, 0.25, rng=rng)
    rng.random_seed = r.eval("set.seed(1); .Random.seed")
    assert base.rbinom(1, 320, 0.25, rng=rng)[0] == r.eval("rbinom(1, 320, 0.25)")


@pytest.mark.parametrize("header", [210403, 120403, -89597])
def test_an_unknown_header_is_refused(header):
    rng = base.RNG(1)
    with pytest.raises(ValueError, match=f"starts with .{header}"):
        rng.random_seed = [header, *rng.random_seed[1:]]
