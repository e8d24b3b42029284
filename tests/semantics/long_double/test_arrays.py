"""R's numbers on an x86 that is set up as Windows is: no 80 bits in NumPy or in the processor."""

import ctypes
import io
import sys
from decimal import Decimal

import numpy as np
import pytest

from pyport import base
from pyport.parity import assert_parity
from pyport.semantics.long_double.arrays import IS_X86

pytestmark = pytest.mark.skipif(not IS_X86 or sys.platform != "linux", reason="It needs glibc.")

WINDOWS_CONTROL_WORD = 0x027F


class Environment(ctypes.Structure):
    _fields_ = [("control_word", ctypes.c_uint16), ("rest", ctypes.c_byte * 30)]


@pytest.fixture
def as_on_windows(r, monkeypatch, either_path):
    # R's process would inherit the control word, so it has to start first.
    r.eval("1")
    monkeypatch.setattr(np, "longdouble", np.float64)
    library = ctypes.CDLL("libm.so.6")

    def environment():
        current = Environment()
        library.fegetenv(ctypes.byref(current))
        return current

    def narrowed(function):
        def call(*arguments, **options):
            before, narrow = environment(), environment()
            narrow.control_word = WINDOWS_CONTROL_WORD
            library.fesetenv(ctypes.byref(narrow))
            try:
                result = function(*arguments, **options)
                assert environment().control_word == WINDOWS_CONTROL_WORD
            finally:
                library.fesetenv(ctypes.byref(before))
            return result

        return call

    return narrowed


def vectors():
    draw = np.random.default_rng(0)
    for size in (2, 7, 200):
        yield draw.normal(size=size) * 10.0 ** draw.integers(-8, 8, size)
        yield draw.normal(1e8, size=size)
    for special in (base.NA, np.nan, np.inf, 1.7e308, 5e-324, -0.0):
        yield np.array([special, special, -special])


@pytest.mark.parametrize("name", ["sum", "mean", "var", "cumsum"])
def test_summaries(r, as_on_windows, name):
    for x in vectors():
        assert_parity(r.function(name), as_on_windows(getattr(base, name)), x)


@pytest.mark.parametrize("name", ["sum", "mean", "var"])
def test_summaries_of_rows(r, as_on_windows, name):
    x = np.random.default_rng(0).normal(size=(7, 30))
    expected = [r.function(name)(row) for row in x]
    assert as_on_windows(getattr(base, name))(x, axis=-1).tolist() == expected


@pytest.mark.parametrize("name", ["cov", "cor"])
@pytest.mark.parametrize("use", ["everything", "pairwise.complete.obs"])
def test_matrices(r, as_on_windows, name, use):
    x, y = np.random.default_rng(0).normal(size=(2, 30, 5))
    x[3, 1] = base.NA
    for matrices in [(x,), (x, y)]:
        assert_parity(r.function(name), as_on_windows(getattr(base, name)), *matrices, use=use)


def test_a_fair_die(r, as_on_windows):
    expected = r.eval("set.seed(1); rmultinom(3, 50, rep(1/6, 6))")
    base.set_seed(1)
    np.testing.assert_array_equal(as_on_windows(base.rmultinom)(3, 50, [1 / 6] * 6), expected)


def test_reading_numbers(r, as_on_windows):
    draw = np.random.default_rng(0)
    values = draw.normal(size=500) * 10.0 ** draw.integers(-35, 35, 500)
    # Near the middle of two doubles, rounding twice differs from rounding once.
    middles = [Decimal(value) + Decimal(np.spacing(value)) / 2 for value in values]
    texts = [f"{middle:.{digits}e}" for middle in middles for digits in (8, 18, 22)]
    texts += ["0e9999", "1e9999", "1e-320", "4.9e-324", "0." + "1234567890" * 4, "0x1.8p-3"]
    frame = as_on_windows(base.read_csv)(io.StringIO("\n".join(["x", *texts])))
    expected = r.function("as.numeric")(np.array(texts))
    np.testing.assert_array_equal(frame.x, expected)
    assert (frame.x != [float(text) for text in texts[:-1]] + [0.1875]).any()
