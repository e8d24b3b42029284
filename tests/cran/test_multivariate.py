import numpy as np
import pytest

from pyport import base, cran
from pyport.parity import assert_parity

STEPS = np.abs(np.subtract.outer(np.arange(40), np.arange(40)))
SIGMA = 0.6**STEPS
ZEROS = np.zeros(40)


@pytest.fixture(scope="module")
def vectors(r):
    return r.function("function(x) eigen(x, symmetric = TRUE)$vectors")(SIGMA)


def test_without_rs_vectors_it_warns_and_only_their_signs_differ(r, vectors):
    def own(sigma):
        with pytest.warns(UserWarning, match="may not be R's"):
            return np.abs(cran.mvrnorm(5, ZEROS, sigma) @ vectors)

    in_r = r.function("function(s) abs(MASS::mvrnorm(5, s[, 1] * 0, s) %*% eigen(s)$vectors)")
    assert_parity(in_r, own, SIGMA, seed=1, atol=1e-11)


def test_vectors_as_r_prints_them_will_do(vectors):
    exact = cran.mvrnorm(5, ZEROS, SIGMA, vectors=vectors, rng=base.RNG(1))
    printed = cran.mvrnorm(5, ZEROS, SIGMA, vectors=vectors.round(7), rng=base.RNG(1))
    assert printed == pytest.approx(exact, abs=1e-5)
    with pytest.raises(ValueError, match="eigenvectors of sigma in its columns"):
        cran.mvrnorm(5, ZEROS, SIGMA, vectors=vectors.T)


@pytest.mark.parametrize("method", ["eigen", "svd", "chol"])
def test_rmvnorm_needs_no_help_with_many_variables(r, method):
    in_r = r.function("mvtnorm::rmvnorm")
    assert_parity(in_r, cran.rmvnorm, 3, ZEROS, SIGMA, method, seed=1, atol=1e-12)


@pytest.mark.parametrize("method", ["eigen", "svd", "chol"])
def test_an_indefinite_sigma_is_warned_of_or_refused(method):
    with pytest.warns(UserWarning, match="the eigenvalue -1"):
        cran.rmvnorm(1, sigma=[[1, 2], [2, 1]], method=method)
    with pytest.raises(ValueError, match="the eigenvalue -1"):
        cran.mvrnorm(1, [0, 0], [[1, 2], [2, 1]])


def test_shapes_must_match():
    assert cran.mvrnorm(3, 0, 4).shape == (3, 1)
    with pytest.raises(ValueError, match=r"each of the 3 values of mu, not shape \(2, 2\)"):
        cran.mvrnorm(1, [0, 0, 0], np.eye(2))
