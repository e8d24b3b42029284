import numpy as np
import pytest

from pyport.semantics.missing import NA
from pyport.semantics.numbers import format_numbers, format_pval, format_signif, zapsmall


def vectors():
    """Short and long numbers of many sizes, with a special value among some of them."""
    rng = np.random.default_rng(0)
    for _ in range(100):
        size = rng.integers(1, 6)
        mantissas = rng.normal(size=size) if rng.random() < 0.7 else rng.integers(-9, 10, size)
        x = mantissas * 10.0 ** (rng.integers(-9, 10) + rng.integers(-2, 3, size))
        special = rng.choice([0, NA, np.nan, np.inf, -np.inf], rng.integers(2))
        yield np.append(x, special), int(rng.integers(1, 9))


def texts(answer):
    return np.atleast_1d(answer).tolist()


@pytest.mark.parametrize("scientific", [True, False])
def test_format_numbers(r, scientific):
    in_r = r.function(f"function(x, d) format(x, digits = d, scientific = {99 * (not scientific)})")
    for x, digits in vectors():
        assert format_numbers(x, digits, scientific=scientific) == texts(in_r(x, digits))


def test_format_signif(r):
    in_r = r.function("function(x, d) sapply(signif(x, d), format, digits = d)")
    for x, digits in vectors():
        assert [format_signif(number, digits) for number in x] == texts(in_r(x, digits))


def test_zapsmall(r):
    in_r = r.function("zapsmall")
    for x, digits in vectors():
        x = x[~np.isinf(x)]
        np.testing.assert_array_equal(zapsmall(x, digits), in_r(x, digits))


def test_format_pval(r):
    in_r = r.function("format.pval")
    rng = np.random.default_rng(0)
    for _ in range(200):
        p = rng.random(3) ** rng.choice([1, 8, 80], 3)
        p = rng.choice([*p, 0, 0, 1, 1e-4, np.nan], rng.integers(1, 5))
        digits = int(rng.integers(1, 8))
        assert format_pval(p, digits) == texts(in_r(p, digits))
