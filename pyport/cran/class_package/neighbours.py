"""`class::knn` and `class::knn.cv`."""

import functools
import itertools
import warnings
from typing import Any

import numpy as np
import pandas as pd

from pyport.base import factor
from pyport.base.random.rng import RNG, resolve_rng
from pyport.cran.class_package.election import ABOVE, BELOW, elect, shortlist
from pyport.engines.neighbours import distances
from pyport.engines.neighbours.exact import search
from pyport.engines.neighbours.folds import first_allowed
from pyport.runtime.progress import progress
from pyport.runtime.threads import slices
from pyport.validation.arrays import as_matrix, factors_as_numbers
from pyport.validation.frames import to_pandas
from pyport.validation.labels import as_labels
from pyport.validation.points import as_queries, check_reach, column_names
from pyport.validation.scalars import as_count, as_integer
from pyport.validation.types import Array, Data, Floats, Ints

# Rows found beyond the kth. Only a query whose ties outrun them needs R's full scan.
_SPARE = 8
_BLOCK_CELLS = 2**18
_REMEMBERED_SCANS = 4096


def knn(
    train: Data, test: Data, cl: Data, k: int = 1, l: int = 0, prob: bool = False,
    use_all: bool = True, *, rng: RNG | None = None,
) -> Any:  # fmt: skip
    """The class of each row of `test` by its k nearest rows of `train`, with ties drawn as in R.

    Returns a Categorical, missing where fewer than `l` votes agree; with `prob`, that and each
    winner's share of the votes. Unlike R's, it matches data frames' columns by name.
    """
    train = factors_as_numbers("train", to_pandas(train))
    test = factors_as_numbers("test", test)
    x = as_matrix("train", train)
    is_point = np.ndim(test) == 0 or (np.ndim(test) == 1 and x.shape[1] > 1)
    z = as_queries("test", test, column_names(train), x.shape[1], is_point)
    return _Classifier(x, z, cl, k, leaves_out_self=False).decide(
        l, prob, use_all, resolve_rng(rng)
    )


def knn_cv(
    train: Data, cl: Data, k: int = 1, l: int = 0, prob: bool = False, use_all: bool = True,
    *, rng: RNG | None = None,
) -> Any:  # fmt: skip
    """`knn` for each row of `train`, from all the other rows."""
    x = as_matrix("train", factors_as_numbers("train", train), least_rows=2)
    return _Classifier(x, x, cl, k, leaves_out_self=True).decide(l, prob, use_all, resolve_rng(rng))


class _Classifier:
    def __init__(self, x: Floats, z: Floats, cl: Data, k: int, leaves_out_self: bool) -> None:
        check_reach(x, z, squares=True)
        labels = as_labels("cl", cl, len(x), "train")
        self.labels = labels if isinstance(labels, pd.Categorical) else factor(labels)
        self.x, self.z, self.leaves_out_self = x, z, leaves_out_self
        self.available = len(x) - leaves_out_self
        k = as_count("k", k, 1)
        self.k = min(k, self.available)
        if self.k < k:
            warnings.warn(
                f"k = {k} exceeds the {self.k} rows that can vote; using {self.k}.", stacklevel=3
            )

    def decide(self, least: int, prob: bool, use_all: bool, rng: RNG) -> Any:
        least, count, levels = as_integer("l", least, 0), len(self.z), len(self.labels.categories)
        classes, extras, certain, needs_scan = self._voters()
        winners, shares = np.empty(count, np.int64), np.empty(count)
        elect.admits(count * (self.k + levels))
        shortlist.admits(int(needs_scan.sum()) * len(self.x))

        def hold(block: slice, voters: Array, extras: Ints, certain: Ints) -> None:
            uniforms = rng.stream.peek_uniform(len(voters) * levels + 2 * int(extras.sum()))
            rules = self.k, least, bool(use_all), np.zeros(levels, np.int64), uniforms
            drawn = elect(
                voters.astype(np.int64), extras, certain, *rules, winners[block], shares[block]
            )
            rng.stream.skip(drawn)

        # Draws must come in the queries' order, so each scanned query interrupts the blocks.
        scan = functools.lru_cache(_REMEMBERED_SCANS)(self._scan)
        scanned = np.flatnonzero(needs_scan).tolist()
        size = max(_BLOCK_CELLS // (levels + classes.shape[1]), 1)
        with rng.lock, progress("votes", count) as advance:
            for previous, query in itertools.pairwise([-1, *scanned, count]):
                for block in slices(previous + 1, query, size):
                    hold(block, classes[block], extras[block], certain[block])
                if query < count:
                    own_row = query if self.leaves_out_self else None
                    hold(slice(query, query + 1), *scan(tuple(self.z[query]), own_row))
                advance(query - previous)
        predicted = pd.Categorical.from_codes(winners, self.labels.categories)
        return (predicted, shares) if prob else predicted

    def _ties(self, squared: Floats) -> tuple[Ints, Ints]:
        """From ascending distances, a column a query: the extra voters and the certain ones."""
        kth = squared[self.k - 1]
        return (squared[self.k :] <= kth * ABOVE).sum(axis=0), (squared < kth * BELOW).sum(axis=0)

    def _voters(self) -> tuple[Array, Ints, Ints, Array]:
        k, count = self.k, len(self.z)
        width = min(k + _SPARE, self.available)
        classes = np.empty((count, width), self.labels.codes.dtype)
        extras, certain = np.empty((2, count), np.int64)
        needs_scan = np.empty(count, bool)

        def note(queries: Array, rows: Ints) -> None:
            if self.leaves_out_self:
                rows = first_allowed(rows, rows != queries, width)
            points = self.z.take(queries, axis=0)
            squared = np.array(
                [distances.squared(points - self.x.take(row, axis=0)) for row in rows]
            )
            tied, certain[queries] = self._ties(squared)
            classes[queries], extras[queries] = self.labels.codes.take(rows.T), tied
            # R's shortlist surely holds k - 1 extras, and every exact tie.
            may_be_dropped = (tied >= k) & (tied > (squared[k:] == squared[k - 1]).sum(axis=0))
            needs_scan[queries] = may_be_dropped | ((k + tied == width) & (width < self.available))

        search(self.x, self.z, width + self.leaves_out_self, distances.squared, note)
        return classes, extras, certain, needs_scan

    @functools.cached_property
    def _by_column(self) -> Floats:
        return np.asfortranarray(self.x)

    def _scan(self, point: tuple[float, ...], own_row: int | None) -> tuple[Array, Ints, Ints]:
        squared, codes = distances.squared(np.array(point) - self._by_column), self.labels.codes
        if own_row is not None:
            squared, codes = np.delete(squared, own_row), np.delete(codes, own_row)
        held = shortlist(squared, self.k)
        return codes[held][None], *self._ties(squared[held][:, None])
