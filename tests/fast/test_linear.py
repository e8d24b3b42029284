from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies as st

import pyport
from pyport import faithful
from pyport.base import triangles
from pyport.catalog import PORTS
from pyport.catalog.entries import condition
from pyport.engines.least_squares import held_out
from pyport.parity import assert_parity


@pytest.fixture(params=["whole", "in blocks"])
def any_size(request, monkeypatch):
    """In blocks, small inputs take the paths of large ones: Cholesky, threads, condensed folds."""
    if request.param == "in blocks":
        monkeypatch.setattr(triangles, "BLOCK_CELLS", 8)
        monkeypatch.setattr(triangles, "_HOUSEHOLDER_CELLS", 8)
        monkeypatch.setattr(held_out, "_CONDENSED_ABOVE", 2)


@given(PORTS["cv.linear"].generated)
def test_it_is_the_faithful_cv_linear(any_size, example):
    rtol, _ = PORTS["cv.linear"].tolerance(*example["args"])
    expected = faithful.cv_linear(*example["args"])
    assert pyport.cv_linear(*example["args"]) == pytest.approx(expected, rel=rtol)


def in_rationals(X, y, k):
    """The cross-validated error with no rounding at all."""
    both = np.vectorize(Fraction, otypes=[object])(np.c_[X, y])
    total = 0
    for test in np.array_split(np.arange(len(y)), k):
        train = np.delete(both, test, axis=0)
        system = train[:, :-1].T @ train
        for i in range(len(system)):
            pivot = system[i] / system[i, i]
            system -= np.outer(system[:, i], pivot)
            system[i] = pivot
        total += sum((both[test, -1] - both[test, :-1] @ system[:, -1]) ** 2)
    return float(total / len(y))


@pytest.mark.parametrize("k", [2, 7, 30, 60])
@pytest.mark.parametrize(("start", "degree"), [(0, 1), (30, 2), (1960, 2), (1960, 3), (1960, 4)])
def test_errors_grow_with_the_condition_number_not_its_square(any_size, start, degree, k):
    year = start + np.random.default_rng(0).permutation(60).astype(float)
    X, y = np.vander(year, degree + 1), np.sin(year)
    tolerance = 1e-12 + 20 * np.finfo(float).eps * condition(X)
    assert pyport.cv_fast(X, y, k) == pytest.approx(in_rationals(X, y, k), rel=tolerance)


@pytest.mark.parametrize("k", [2, 10, 40])
@pytest.mark.parametrize("outlier", [1e3, 1e9])
def test_a_fold_of_extreme_leverage_is_refitted(any_size, outlier, k):
    X, y = np.c_[np.ones(40), np.cos(np.arange(40))], np.sin(np.arange(40.0) ** 2)
    X[17, 1] = outlier
    assert pyport.cv_linear(X, y, k) == pytest.approx(in_rationals(X, y, k), rel=1e-11)


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_columns_of_extreme_scale(any_size, scale):
    X, y = np.c_[np.ones(40), np.cos(np.arange(40)) * scale], np.sin(np.arange(40.0) ** 2)
    assert pyport.cv_linear(X, y, 4) == pytest.approx(in_rationals(X, y, 4), rel=1e-11)


def test_a_perfect_fit_has_no_error(any_size):
    X = np.c_[np.ones(40), np.arange(40)]
    assert pyport.cv_linear(X, X @ [3, 2], 4) < 1e-25


@given(st.integers(2, 40), st.integers(0, 39))
def test_the_fold_without_full_rank_is_named(any_size, k, row):
    X = np.c_[np.ones(40), np.cos(np.arange(40)), np.arange(40) == row]
    fold = next(i for i, rows in enumerate(np.array_split(np.arange(40), k)) if row in rows)
    with pytest.raises(ValueError, match=f"without fold {fold} "):
        pyport.cv_linear(X, np.arange(40.0), k)


@pytest.mark.parametrize("offset", [0, 100, 1e6])
def test_large_designs_on_any_thread_count(reference, monkeypatch, offset):
    random = np.random.default_rng(0)
    X, y = (
        np.c_[np.ones(40_001), random.normal(offset, size=(40_001, 7))],
        random.normal(size=40_001),
    )
    assert_parity(
        reference["cv.by.lm"], pyport.cv_linear, X, y, 3, rtol=1e-15 * condition(X) + 1e-12
    )
    results = set()
    for threads in "125":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.add(tuple(pyport.cv_linear(X, y, k) for k in (3, 4000, 40_001)))
    assert len(results) == 1
