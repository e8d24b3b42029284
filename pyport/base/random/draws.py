"""R's `set.seed`, `runif`, `rnorm` and `sample`, bit for bit, with R's default generators."""

import numbers
import secrets
from typing import Literal, get_args

import numpy as np

from pyport.base.arguments import Array, Data, Floats, Ints, floats, vector, whole
from pyport.base.random import sampling
from pyport.base.random.normal import normal_quantiles
from pyport.base.random.sampling import PIECE
from pyport.base.random.stream import Stream, twist
from pyport.base.random.weighted import weighted

SampleKind = Literal["Rejection", "Rounding"]
_LARGEST_SEED = 2**31 - 1
_LARGEST_POPULATION = 45 * 10**14


class RNG:
    """An independent stream that starts as R's does after `set.seed(seed)`.

    `sample_kind="Rounding"` is the sampler of R before 3.6. Use a stream from one thread at a time.
    """

    def __init__(self, seed: int | None = None, *, sample_kind: SampleKind = "Rejection") -> None:
        if sample_kind not in get_args(SampleKind):
            raise ValueError(f"sample_kind must be 'Rejection' or 'Rounding', not {sample_kind!r}.")
        seed = secrets.randbits(31) if seed is None else seed
        self.stream = Stream(whole("seed", seed, -_LARGEST_SEED, _LARGEST_SEED))
        self.sample_kind = sample_kind

    def positions(self, n: int, size: int, replace: bool = True) -> Ints:
        """R's `sample.int(n, size, replace) - 1`, without the checks of `sample`."""
        draw = sampling.with_replacement if replace else sampling.without_replacement
        return draw(self.stream, n, size, self.sample_kind == "Rounding")


_default = RNG()


def chosen(rng: RNG | None) -> RNG:
    """The stream that an `rng=` argument stands for."""
    if rng is not None and not isinstance(rng, RNG):
        raise TypeError(f"rng must be a pyport.base.RNG, such as RNG(1), not {rng!r}.")
    return rng or _default


def set_seed(seed: int | None, *, sample_kind: SampleKind | None = None) -> None:
    """Seed the default stream. As in R, a `sample_kind` holds until another is given."""
    _default.stream.peek(0)  # Reseeding counts as a use of a frozen stream.
    fresh = RNG(seed, sample_kind=sample_kind or _default.sample_kind)
    _default.stream, _default.sample_kind = fresh.stream, fresh.sample_kind


def _parameter(name: str, values: Data, n: int) -> Floats:
    """A distribution's parameter: one value, or a vector recycled to `n`."""
    parameter = floats(name, values).ravel(order="F")
    if not (parameter.size and np.isfinite(parameter).all()):
        raise ValueError(f"{name} must be finite, not {values!r}.")
    return parameter if parameter.size == 1 else np.resize(parameter, n)


def _stretched(kind: str, n: int, origin: Floats, spread: Floats, rng: RNG | None) -> Floats:
    """origin + spread * (standard draws). Where the spread is 0, R draws nothing."""
    varying = spread > 0
    count = n if varying.all() else int(varying.sum())
    stream = chosen(rng).stream
    twist.admits(count)
    if kind == "normal":
        normal_quantiles.admits(count)
    draws = np.empty(count)
    for start in range(0, count, PIECE):
        piece = draws[start : start + PIECE]
        if kind == "normal":
            normal_quantiles(sampling.fine_uniform(stream, len(piece), 27), piece)
        else:
            stream.uniform(len(piece), out=piece)
    if count < n:
        drawn, draws = draws, np.zeros(n)
        draws[np.broadcast_to(varying, n)] = drawn
    if (spread != 1).any():
        draws *= spread
    if origin.any():
        draws += origin
    return draws


def runif(n: int, min: Data = 0.0, max: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """`n` uniform draws. Bounds that R answers with NaN are refused."""
    n = whole("n", n, 0)
    low, high = _parameter("min", min, n), _parameter("max", max, n)
    if (high < low).any():
        raise ValueError(f"max must be at least min, but they are {max!r} and {min!r}.")
    return _stretched("uniform", n, low, high - low, rng)


def rnorm(n: int, mean: Data = 0.0, sd: Data = 1.0, *, rng: RNG | None = None) -> Floats:
    """`n` normal draws. A negative `sd`, which R answers with NaN, is refused."""
    n = whole("n", n, 0)
    centre, spread = _parameter("mean", mean, n), _parameter("sd", sd, n)
    if (spread < 0).any():
        raise ValueError(f"sd must be at least 0, not {sd!r}.")
    return _stretched("normal", n, centre, spread, rng)


def sample(
    x: Data,
    size: int | None = None,
    replace: bool = False,
    prob: Data | None = None,
    *,
    rng: RNG | None = None,
) -> Array:
    """`size` items of `x`, or of 1..x for a number; `sample(range(n))` gives positions.

    Unlike R's, a vector of one number is a population of one: `sample([5])` is `[5]`.
    """
    if isinstance(x, numbers.Real):
        x = range(1, whole("x", x, 1, _LARGEST_POPULATION) + 1)
    population = x if isinstance(x, range) else vector("x", x)
    n = len(population)
    size = n if size is None else size
    if replace and n:
        size = whole("size", size, 0)
    else:
        size = whole("size", size, 0, n, "the population, when replace is False")
    twist.admits(size)
    if prob is None:
        positions = chosen(rng).positions(n, size, replace)
    else:
        weights = _weights(prob, n, 1 if replace else max(size, 1))
        rng = chosen(rng)
        positions = weighted(rng.stream, weights, size, replace, rng.sample_kind == "Rounding")
    if not isinstance(population, range):
        return population[positions]
    if population.step != 1:
        positions *= population.step
    if population.start:
        positions += population.start
    return positions


def _weights(prob: Data, n: int, needed: int) -> Floats:
    weights = vector("prob", floats("prob", prob))
    if len(weights) != n:
        raise ValueError(f"prob must have one value for each of {n} items, not {len(weights)}.")
    if (bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))).size:
        raise ValueError(
            f"prob must be finite and at least 0, but row {bad[0]} is {weights[bad[0]]}."
        )
    if (positive := np.count_nonzero(weights)) < needed:
        raise ValueError(f"prob must have at least {needed} positive values, not {positive}.")
    return weights
