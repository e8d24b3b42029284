"""The emulated long double against the processor's own."""

import itertools
import operator

import numpy as np
import pytest

from pyport.base import NA
from pyport.semantics.long_double.float80 import as_float80

pytestmark = pytest.mark.skipif(np.finfo(np.longdouble).nmant != 63, reason="The judge is an x86.")

OPERATIONS = [operator.add, operator.sub, operator.mul, operator.truediv]
EDGES = [0.0, -0.0, 1.0, -3.0, 2.0**-64, 3 * 2.0**-64, 5e-324, 1.7e308, np.inf, -np.inf, np.nan, NA]


@pytest.fixture(autouse=True)
def without_warnings():
    with np.errstate(all="ignore"):
        yield


def assert_same(emulated, native):
    assert np.float64(float(emulated)).tobytes() == np.float64(native).tobytes()
    if emulated.significand:
        assert np.ldexp(np.longdouble(emulated.significand), emulated.exponent) == native
    else:
        assert native == 0 or not np.isfinite(native)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_zeros_infinities_ties_and_missing_values(operation):
    for x, y in itertools.product(EDGES, repeat=2):
        assert_same(operation(as_float80(x), y), operation(np.longdouble(x), np.longdouble(y)))


@pytest.mark.parametrize("spread", [0, 5, 300])
def test_chains_of_operations_and_their_roots(spread):
    draw = np.random.default_rng(spread)
    for _ in range(300):
        values = draw.normal(size=8) * 10.0 ** draw.integers(-spread, spread + 1, 8)
        emulated, native = as_float80(1.0), np.longdouble(1)
        for value, operation in zip(values, draw.choice(OPERATIONS, 8), strict=True):
            emulated, native = operation(emulated, value), operation(native, value)
            assert_same(emulated, native)
        assert_same((emulated * emulated + 1).sqrt(), np.sqrt(native * native + 1))


@pytest.mark.parametrize("factor", [-7.7, 1 / 7.7])
def test_overflow_and_gradual_underflow(factor):
    emulated, native = as_float80(1.0), np.longdouble(1)
    for _ in range(5700):
        emulated, native = emulated * factor, native * factor
        assert_same(emulated, native)
    assert not emulated.significand
