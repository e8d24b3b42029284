"""R's `set.seed`, `runif`, `rnorm` and `sample`, bit for bit, with R's default generators."""

import numbers

import numpy as np

from pyport.base.random import sampling
from pyport.base.random.normal import normal_quantiles
from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.random.sampling import PIECE
from pyport.base.random.twister import twist
from pyport.base.random.weighted import weighted
from pyport.validation.arrays import as_numeric, as_vector, refuse_frame
from pyport.validation.labels import by_key
from pyport.validation.scalars import as_count, as_integer
from pyport.validation.types import Data, Floats, Vector

_LARGEST_POPULATION = 45 * 10**14


def _parameter(name: str, values: Data, n: int) -> Floats:
    """A distribution's parameter: one value, or a vector recycled to `n`."""
    parameter = as_numeric(name, values).ravel(order="F")
    if not (parameter.size and np.isfinite(parameter).all()):
        raise ValueError(f"{name} must be finite, not {values!r}.")
    return parameter if parameter.size == 1 else np.resize(parameter, n)


def _stretched(kind: str, n: int, origin: Floats, spread: Floats, rng: RNG | None) -> Floats:
    """origin + spread * (standard draws). Where the spread is 0, R draws nothing."""
    varying = spread > 0
    count = n if varying.all() else int(varying.sum())
    rng = resolve_rng(rng)
    twist.admits(count)
    if kind == "normal":
        normal_quantiles.admits(count)
    draws = np.empty(count)
    with rng.lock:
        for start in range(0, count, PIECE):
            piece = draws[start : start + PIECE]
            if kind == "normal":
                normal_quantiles(sampling.fine_uniform(rng.stream, len(piece), 27), piece)
            else:
                rng.stream.uniform(len(piece), out=piece)
    if count < n:
        drawn, draws = draws, np.zeros(n)
        draws[np.broadcast_to(varying, n)] = drawn
    if (spread != 1).any():
        draws *= spread
    if origin.any():
        draws += origin
    return draws


def runif(n: float, min: Data = 0.0, max: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """`n` uniform draws. Bounds that R answers with NaN are refused."""
    n = as_count("n", n, 0)
    low, high = _parameter("min", min, n), _parameter("max", max, n)
    if (high < low).any():
        raise ValueError(f"max must be at least min, but they are {max!r} and {min!r}.")
    return _stretched("uniform", n, low, high - low, rng)


def rnorm(n: float, mean: Data = 0.0, sd: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """`n` normal draws. A negative `sd`, which R answers with NaN, is refused."""
    n = as_count("n", n, 0)
    centre, spread = _parameter("mean", mean, n), _parameter("sd", sd, n)
    if (spread < 0).any():
        raise ValueError(f"sd must be at least 0, not {sd!r}.")
    return _stretched("normal", n, centre, spread, rng)


def sample(
    x: Data,
    size: float | None = None,
    replace: bool = False,
    prob: Data | None = None,
    *,
    rng: RNG | None = None,
) -> Vector:
    """`size` items of `x`, or of 1..x for a number; `sample(range(n))` gives positions.

    Unlike R's, a vector of one number is a population of one: `sample([5])` is `[5]`.
    """
    if isinstance(x, numbers.Real):
        x = range(1, as_integer("x", x, 1, _LARGEST_POPULATION) + 1)
    refuse_frame("x", x)
    population = x if isinstance(x, range) else as_vector("x", x)
    n = len(population)
    size = n if size is None else size
    if replace and n:
        size = as_count("size", size, 0)
    else:
        size = as_count("size", size, 0, n, "the population, when replace is False")
    twist.admits(size)
    if prob is None:
        positions = resolve_rng(rng).positions(n, size, replace)
    else:
        prob = by_key("prob", prob, population, "item of x")
        weights = _weights(prob, n, 1 if replace else max(size, 1))
        rng = resolve_rng(rng)
        with rng.lock:
            positions = weighted(rng.stream, weights, size, replace, rng.sample_kind == "Rounding")
    if not isinstance(population, range):
        drawn: Vector = population[positions]
        return drawn
    if population.step != 1:
        positions *= population.step
    if population.start:
        positions += population.start
    return positions


def _weights(prob: Data, n: int, needed: int) -> Floats:
    weights: Floats = as_vector("prob", as_numeric("prob", prob))
    if len(weights) != n:
        raise ValueError(f"prob must have one value for each of {n} items, not {len(weights)}.")
    if (bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))).size:
        raise ValueError(
            f"prob must be finite and at least 0, but row {bad[0]} is {weights[bad[0]]}."
        )
    if (positive := np.count_nonzero(weights)) < needed:
        raise ValueError(f"prob must have at least {needed} positive values, not {positive}.")
    return weights
