"""The bootstrap on R's resamples."""

from typing import Any

import numpy as np

from pyport.base import mean, sd
from pyport.base.arguments import Floats, Ints, whole
from pyport.base.random.draws import RNG, chosen
from pyport.base.random.stream import twist
from pyport.engines.resampling.replicates import Draw, Evaluator, replicate
from pyport.engines.results import BtResult
from pyport.shared import inputs


def bt(
    df: Any,
    f: inputs.Statistic,
    r: int,
    *,
    vectorized: bool = False,
    n_jobs: int | None = None,
    rng: RNG | None = None,
) -> BtResult:
    """The statistic `f(df, index)`, with its bias and standard error over r resamples of the rows.

    Unlike R's, it gives a result for each element when `f` returns several.

    vectorized: `index` has a resample in each row, and `f` returns a value or a row for each.
    n_jobs: how many joblib workers run `f`. An `f` that draws random numbers runs here instead.
    """
    inputs.function("f", f)
    df, r, rng = inputs.resampled("df", df), whole("r", r, 1), chosen(rng)
    draw = resampler(rng, df.shape[0], r)
    original, replicates = replicate(Evaluator("f", f, df, vectorized), r, draw, rng, n_jobs)
    if original.size == 1:
        original, replicates = original.reshape(()), replicates.reshape(r)
    original, bias, stderr = summarised(original, replicates)
    return BtResult(original, bias, stderr, replicates)


def resampler(rng: RNG, n: int, count: int) -> Draw:
    """Draws resamples of n rows one after another, of which there will be `count` in all."""
    twist.admits(n * count)

    def draw(numbers: slice) -> Ints:
        return rng.positions(n, (numbers.stop - numbers.start) * n).reshape(-1, n)

    return draw


def summarised(original: Floats, replicates: Floats) -> list[Any]:
    """The original value, the bias and the standard error."""
    by_element = np.moveaxis(replicates, 0, -1)
    with np.errstate(invalid="ignore"):
        summary = [original, mean(by_element, axis=-1) - original, sd(by_element, axis=-1)]
    return summary if original.ndim else list(map(float, summary))
