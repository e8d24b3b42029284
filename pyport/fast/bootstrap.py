"""The bootstrap on R's resamples."""

import functools

from pyport.base.random.rng import RNG, resolve_rng
from pyport.engines.resampling.named import Name, NamedStatistic
from pyport.engines.resampling.replicates import draw_in_turn, replicate
from pyport.engines.resampling.statistic import Evaluator, Statistic
from pyport.engines.resampling.summary import summarise
from pyport.engines.results import BtResult
from pyport.semantics.types import Data, StatisticFunction
from pyport.validation.resampled import as_resampled
from pyport.validation.scalars import as_integer


def bt(
    df: Data,
    f: StatisticFunction | Name,
    r: int,
    *,
    probs: Data | None = None,
    vectorized: bool = False,
    n_jobs: int | None = None,
    rng: RNG | None = None,
) -> BtResult:
    """Bootstrap a statistic, on the resamples that the book's `bt` draws in R.

    For R's `boot::boot`, which draws other resamples, call `pyport.cran.boot`.

    Parameters
    ----------
    df : DataFrame or array_like of n rows
        The data, whose rows are resampled.
    f : callable or {"mean", "median", "sd", "var", "cor", "quantile"}
        `f(df, index)` returns a number, or several, for the rows at the 0-based positions
        `index`. As in R, it may assign to `df` without harm. A name stands for that function of
        `pyport.base`, and is much faster. It needs data of one column, or of two for "cor".
    r : int
        The number of resamples.
    probs : float or array_like, optional
        The probabilities of "quantile".
    vectorized : bool, default False
        Whether `f` takes a matrix `index` with a resample in each row, and returns a value or a
        row for each.
    n_jobs : int, optional
        How many joblib workers run `f`. An `f` that draws random numbers runs here instead.
    rng : RNG, optional
        The stream to draw from, in place of the one that `set_seed` seeds.

    Returns
    -------
    BtResult
        The statistic in `.original`, with its `.bias`, `.stderr` and `.replicates`.

    Notes
    -----
    Unlike R's, it gives a result for each element when `f` returns several. The elements of a
    Series, a data frame or a dict are matched by label, and the result keeps the labels.

    Examples
    --------
    >>> base.set_seed(1)
    >>> result = pyport.bt(datasets.portfolio(), lambda df, index: df.X.iloc[index].mean(), 1000)
    >>> round(result.stderr, 4)
    0.1061
    """
    rows = as_resampled("df", df)
    statistic: Evaluator
    if isinstance(f, str):
        statistic = NamedStatistic("f", f, rows, probs)
    elif probs is None:
        statistic = Statistic("f", f, rows, vectorized)
    else:
        raise ValueError("probs must be left out, since only f='quantile' would use it.")
    r = as_integer("r", r, 1)
    draw = functools.partial(draw_in_turn, statistic.n)
    original, replicates = replicate(statistic, r, draw, resolve_rng(rng), n_jobs)
    if original.size == 1:
        original = original.reshape(())
        replicates = replicates.reshape(r)
    return BtResult(*summarise(original, replicates, statistic.layout), replicates)
