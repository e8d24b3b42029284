"""R's `sample` and `sample.int`."""

import numbers
from typing import Any, overload

import numpy as np

from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.random.weighted import weighted
from pyport.semantics.types import Array, Data, Floats, Ints, Vector
from pyport.validation.arrays import as_numeric, as_vector, refuse_frame
from pyport.validation.labels import by_key
from pyport.validation.scalars import as_count, as_integer

_LARGEST_POPULATION = 45 * 10**14


@overload
def sample(
    x: int | range, size: float | None = ..., replace: bool = ..., prob: Data | None = ...,
    *, rng: RNG | None = ...,
) -> Ints: ...  # fmt: skip
@overload
def sample(
    x: Array, size: float | None = ..., replace: bool = ..., prob: Data | None = ...,
    *, rng: RNG | None = ...,
) -> Array: ...  # fmt: skip
@overload
def sample(
    x: Data | Vector, size: float | None = ..., replace: bool = ..., prob: Data | None = ...,
    *, rng: RNG | None = ...,
) -> Vector: ...  # fmt: skip
def sample(
    x: Data | Vector,
    size: float | None = None,
    replace: bool = False,
    prob: Data | None = None,
    *,
    rng: RNG | None = None,
) -> Vector:
    """Draw items at random, as R's `sample` does.

    Parameters
    ----------
    x : int or array_like
        The items, or a number n for the items 1 to n. `range(n)` gives 0-based positions.
    size : int, optional
        How many to draw. The default is all of them. A fraction is dropped, as in R.
    replace : bool, default False
        Whether an item may be drawn again.
    prob : array_like or dict, optional
        A weight for each item.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    ndarray of shape (size,)
        The items. Those of a factor, or with missing values, come in an array of pandas.

    Notes
    -----
    Unlike R's, a vector of one number is a population of one: `sample([5])` gives 5.

    Examples
    --------
    >>> base.set_seed(2027)
    >>> base.sample(10, 4)
    array([ 8,  7, 10,  3])
    """
    if isinstance(x, numbers.Real):
        x = range(1, as_integer("x", x, 1, _LARGEST_POPULATION) + 1)
    if not isinstance(x, range):
        refuse_frame("x", x)
        x = as_vector("x", x)
    positions = _positions(x, size, replace, prob, resolve_rng(rng))
    if not isinstance(x, range):
        drawn: Vector = x[positions]
        return drawn
    if x.step != 1:
        positions *= x.step
    if x.start:
        positions += x.start
    return positions


def sample_int(
    n: float,
    size: float | None = None,
    replace: bool = False,
    prob: Data | None = None,
    *,
    rng: RNG | None = None,
) -> Ints:
    """Draw whole numbers from 1 to `n`, as R's `sample.int` does.

    Parameters
    ----------
    n : int
        The largest number. For 0-based positions, subtract 1 or write `sample(range(n))`.
    size, replace, prob, rng
        As for `sample`.

    Returns
    -------
    ndarray of int, of shape (size,)
        The numbers.

    Examples
    --------
    >>> base.set_seed(2027)
    >>> base.sample_int(10, 4)
    array([ 8,  7, 10,  3])
    """
    population = range(1, as_integer("n", n, 0, _LARGEST_POPULATION) + 1)
    return _positions(population, size, replace, prob, resolve_rng(rng)) + 1


def _positions(population: Any, size: float | None, replace: bool, prob: Any, rng: RNG) -> Ints:
    n = len(population)
    if size is None:
        size = n
    if replace and n:
        size = as_count("size", size, 0)
    else:
        size = as_count("size", size, 0, n, "the population, when replace is False")
    if prob is None:
        return rng.positions(n, size, replace)
    weights = as_weights(by_key("prob", prob, population, "item of x"), 1 if replace else size, n)
    with rng.lock:
        return weighted(rng.stream, weights, size, replace, rng.sample_kind == "Rounding")


def as_weights(prob: Data, needed: int, count: int | None = None) -> Floats:
    """Check that there are `count` weights, of which at least `needed` are positive."""
    weights: Floats = as_vector("prob", as_numeric("prob", prob))
    if count is not None and len(weights) != count:
        raise ValueError(f"prob must have one value for each of {count} items, not {len(weights)}.")
    is_allowed = np.isfinite(weights) & (weights >= 0)
    if not is_allowed.all():
        row = is_allowed.argmin()
        raise ValueError(f"prob must be finite and at least 0, but row {row} is {weights[row]}.")
    positive = np.count_nonzero(weights)
    if positive < max(needed, 1):
        raise ValueError(
            f"prob must have at least {max(needed, 1)} positive values, not {positive}."
        )
    return weights
