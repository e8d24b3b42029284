"""R's `kmeans`."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyport.base.multivariate import partitions
from pyport.base.multivariate.labels import (
    Clusters,
    column_labels,
    labelled_clusters,
    row_labels,
)
from pyport.base.multivariate.partitions import Fault, Partition
from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.transforms import scale
from pyport.runtime import threads
from pyport.semantics.long_double.sums import total
from pyport.semantics.printing import format_named_vector, format_r_matrix, format_vector
from pyport.semantics.types import Data, Floats, Ints
from pyport.validation.arrays import as_matrix
from pyport.validation.frames import labelled_matrix
from pyport.validation.options import refuse_unsupported
from pyport.validation.scalars import as_count, match_choice

_ALGORITHMS = {
    "Hartigan-Wong": partitions.hartigan_wong,
    "Lloyd": partitions.lloyd,
    "Forgy": partitions.lloyd,
    "MacQueen": partitions.macqueen,
}
# With fewer terms than this in one pass, a start spends most of its time in Python.
_WORTH_THREADS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Kmeans:
    """The clusters of k-means, which count from 1 and label the rows of `centers`."""

    cluster: Clusters
    centers: pd.DataFrame
    totss: float
    withinss: Floats
    tot_withinss: float
    betweenss: float
    size: Ints
    iter: int
    ifault: int | None

    def fitted(self) -> pd.DataFrame:
        """Return the centre of each row's cluster, as R's `fitted` does."""
        return self.centers.iloc[np.asarray(self.cluster) - 1]

    def __repr__(self) -> str:
        sizes = ", ".join(map(str, self.size))
        if isinstance(self.cluster, pd.Series):
            clusters = format_named_vector(self.cluster.index, self.cluster, 7, 1)
        else:
            clusters = format_vector(self.cluster)
        share = f"{100 * self.betweenss / self.totss:5.1f}" if self.totss else "  NaN"
        blocks = [
            f"K-means clustering with {len(self.size)} clusters of sizes {sizes}",
            f"Cluster means:\n{format_r_matrix(self.centers)}",
            f"Clustering vector:\n{clusters}",
            "Within cluster sum of squares by cluster:\n"
            f"{format_vector(self.withinss)}\n"
            f" (between_SS / total_SS = {share} %)",
        ]
        if self.ifault == Fault.UNCONVERGED:
            blocks.append("Warning: did *not* converge in specified number of iterations")
        return "\n\n".join(blocks)


def kmeans(
    x: Data,
    centers: int | Data,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: str = "Hartigan-Wong",
    trace: bool = False,
    *,
    rng: RNG | None = None,
) -> Kmeans:
    """Divide the rows of a matrix into clusters, as R's `kmeans` does, with R's draws.

    Parameters
    ----------
    x : array_like of shape (n,) or (n, p)
        The observations, none of which may be missing.
    centers : int or array_like of shape (k, p)
        The number of clusters, whose first centres are then drawn from the rows; or those centres.
    iter_max : int, default 10
        The most iterations of one start. A start that needs more gives a warning.
    nstart : int, default 1
        How many starts to draw. The one with the least sum of squares is kept.
    algorithm : str, default "Hartigan-Wong"
        Or "Lloyd", "Forgy", which is the same, or "MacQueen".
    trace : bool, default False
        It is not supported.
    rng : RNG, optional
        The stream to draw from, in place of the default one.

    Returns
    -------
    Kmeans
        It has `cluster`, `centers`, `totss`, `withinss`, `tot_withinss`, `betweenss`, `size`,
        `iter` and `ifault`. The clusters count from 1, and are a Series if the rows have labels.

    References
    ----------
    Hartigan, J. A. and Wong, M. A. (1979). Algorithm AS 136: a k-means clustering algorithm.
    Applied Statistics, 28, 100-108.

    Examples
    --------
    >>> base.set_seed(1)
    >>> base.kmeans([1, 9, 2, 6], 2).cluster
    array([1, 2, 1, 2])
    """
    refuse_unsupported("kmeans", {"trace": bool(trace)}, {"trace": False})
    points = np.ascontiguousarray(as_matrix("x", x))
    iter_max = as_count("iter_max", iter_max, 1)
    nstart = as_count("nstart", nstart, 1)
    run = _ALGORITHMS[match_choice("algorithm", algorithm, _ALGORITHMS)]
    starts = _starts(points, centers, nstart, resolve_rng(rng))
    k = len(starts[0])
    if k == 1:
        run = partitions.macqueen
    if run is partitions.hartigan_wong and k == len(points):
        raise ValueError(f"centers must be fewer than the {k} rows of x, for Hartigan-Wong.")
    best = None
    for found in _partitions(run, points, starts, iter_max):
        _warn_of_faults(found, iter_max)
        if best is None or total(found.withinss) < total(best.withinss):
            best = found
    assert best is not None
    totss = float(total(scale(points, scale=False).ravel("F") ** 2))
    within = float(total(best.withinss))
    return Kmeans(
        cluster=labelled_clusters(best.cluster + 1, row_labels(x)),
        centers=labelled_matrix(best.centers, range(1, k + 1), column_labels(x)),
        totss=totss,
        withinss=best.withinss,
        tot_withinss=within,
        betweenss=totss - within,
        size=np.bincount(best.cluster, minlength=k),
        iter=best.iterations,
        ifault=None if best.fault is None else int(best.fault),
    )


def _partitions(
    algorithm: Callable[[Floats, Floats, int], Partition],
    x: Floats,
    starts: list[Floats],
    iter_max: int,
) -> Iterator[Partition]:
    """Run the algorithm from each start in turn, or from several at once if `x` is large."""

    def from_start(start: Floats) -> Partition:
        # An empty cluster has NaN for its centre.
        with np.errstate(invalid="ignore", divide="ignore"):
            return algorithm(x, start, iter_max)

    is_large = x.size * len(starts[0]) >= _WORTH_THREADS
    # Each partition is as long as the data, so only a few are held at a time.
    for batch in threads.slices(0, len(starts), 8 * threads.thread_count() if is_large else 1):
        yield from threads.run(from_start, starts[batch], "kmeans", uses_blas=False)


def _starts(x: Floats, centers: Any, nstart: int, rng: RNG) -> list[Floats]:
    given = np.ascontiguousarray(as_matrix("centers", centers))
    if given.size > 1:
        _check_centers(given, x)
        return [given]
    k = as_count("centers", given.item(), 1, len(x), "the rows of x")
    # For a single start, R draws from all the rows, and from the distinct ones only if it must.
    if nstart == 1:
        start = x[rng.positions(len(x), k, False)]
        if len(_distinct_rows(start)) == k:
            return [start]
    distinct = _distinct_rows(x)
    as_count("centers", k, 1, len(distinct), "the distinct rows of x")
    return [distinct[rng.positions(len(distinct), k, False)] for _ in range(nstart)]


def _check_centers(centers: Floats, x: Floats) -> None:
    if centers.shape[1] != x.shape[1]:
        raise ValueError(f"centers must have x's {x.shape[1]} columns, not {centers.shape[1]}.")
    if len(centers) > len(x):
        raise ValueError(f"centers must have at most x's {len(x)} rows, not {len(centers)}.")
    if len(_distinct_rows(centers)) < len(centers):
        raise ValueError("centers must have distinct rows.")


def _distinct_rows(x: Floats) -> Floats:
    # Rows are slow to sort, and one column of measurements often tells them all apart.
    if len(np.unique(x[:, 0])) == len(x):
        return x
    _, firsts = np.unique(x, axis=0, return_index=True)
    return x[np.sort(firsts)]


def _warn_of_faults(found: Partition, iter_max: int) -> None:
    if found.fault is Fault.UNCONVERGED:
        warnings.warn(f"kmeans did not converge in {iter_max} iterations.", stacklevel=3)
    if found.fault is Fault.CYCLING:
        warnings.warn("kmeans stopped in a quick-transfer stage that did not end.", stacklevel=3)
    if not np.bincount(found.cluster, minlength=len(found.centers)).all():
        warnings.warn(partitions.EMPTY_CLUSTER, stacklevel=3)
