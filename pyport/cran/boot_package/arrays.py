"""`boot::boot.array`: the resamples of a bootstrap, drawn again from where its stream started."""

import copy
from collections.abc import Iterator

import numpy as np

from pyport.cran.boot_package.bootstrap import Boot, check_boot
from pyport.cran.boot_package.plan import Sim
from pyport.engines.resampling.replicates import BLOCK_CELLS
from pyport.runtime.threads import slices
from pyport.semantics.types import Array, Ints


def boot_array(boot_out: Boot, indices: bool = False) -> Ints:
    """Recover the resamples of a bootstrap, as R's `boot::boot.array` does.

    Parameters
    ----------
    boot_out : Boot
        The result of an ordinary bootstrap or of permutations.
    indices : bool, default False
        Whether to return the positions that were drawn, and not how often each row was.

    Returns
    -------
    ndarray of int, of shape (R, n)
        A row for each replicate, of counts or of 0-based positions. No stream moves.

    Notes
    -----
    Unlike R's, after `simple=True` it gives the resamples that were really drawn.

    Examples
    --------
    >>> b = cran.boot([2.5, 4, 7], lambda x, i: x[i].mean(), 2, rng=base.RNG(1))
    >>> cran.boot_array(b, indices=True)
    array([[0, 0, 0],
           [2, 1, 2]])
    >>> cran.boot_array(b)
    array([[3, 0, 0],
           [0, 1, 2]])
    """
    check_boot("boot_out", boot_out)
    if boot_out._plan.sim is Sim.PARAMETRIC:
        raise ValueError("boot_out must have resamples, but it is of sim='parametric'.")
    if indices:
        return np.vstack(list(_resamples(boot_out)))
    return row_counts(boot_out).astype(np.int64)


def row_counts(b: Boot) -> Array:
    """Return how often each row is in each resample, in the narrowest type that holds that."""
    n = b._plan.n
    blocks = []
    for resamples in _resamples(b):
        cells = resamples + n * np.arange(len(resamples))[:, None]
        counts = np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)
        blocks.append(counts.astype(np.min_scalar_type(n)))
    return np.vstack(blocks)


def _resamples(b: Boot) -> Iterator[Ints]:
    """Yield blocks that have a resample in each row."""
    plan = b._plan
    rng = copy.copy(b._start)
    draw = plan.drawer(rng)
    for block in slices(0, plan.R, max(BLOCK_CELLS // plan.n, 1)):
        yield draw(rng, block)
    if plan.simple and rng.stream.position - b._start.stream.position != b._draws:
        raise ValueError(
            "The resamples cannot be drawn again, since the statistic drew random numbers "
            "between them; call boot with simple=False."
        )
