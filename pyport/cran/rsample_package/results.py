"""rsample's splits and sets of splits, and the two sides of a split."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic

import pandas as pd

from pyport.cran.rows import Frame, take_rows
from pyport.cran.splits import Splitter, other_rows
from pyport.semantics.printing import format_table
from pyport.semantics.types import Ints


@dataclass(frozen=True, eq=False, repr=False)
class Split(Splitter, Generic[Frame]):
    """One division of the rows, as R's `rsplit`. It also serves as scikit-learn's `cv=`.

    Attributes
    ----------
    data : DataFrame
        All the rows.
    in_id, out_id : ndarray of int
        The 0-based positions of the training rows and of the testing rows.
    n_rows : int
        The number of rows.

    Examples
    --------
    >>> cran.initial_split(datasets.iris())
    Split of 150 rows: 112 for training and 38 for testing
    """

    data: Frame
    in_id: Ints
    n_rows: int
    # An apparent split tests on the rows that it trains on.
    _is_apparent: bool = False

    lists_training = True

    @functools.cached_property
    def out_id(self) -> Ints:
        return self.in_id if self._is_apparent else other_rows(self.in_id, self.n_rows)

    def _listed_rows(self) -> list[Ints]:
        return [self.in_id]

    def __repr__(self) -> str:
        sides = f"{len(self.in_id)} for training and {len(self.out_id)} for testing"
        return f"Split of {self.n_rows} rows: {sides}"


@dataclass(frozen=True, eq=False, repr=False)
class Resamples(Splitter, Generic[Frame]):
    """Several splits of the same rows, as R's `rset`. Iterating gives the splits.

    It also serves as scikit-learn's `cv=`, without the apparent split if there is one.

    Attributes
    ----------
    splits : list of Split
        The splits, for `training` and `testing`.
    id : list of str
        R's name for each split or, with repeats, for its repeat.
    id2 : list of str, or None
        With repeats, the name of each split's fold.
    n_rows : int
        The number of rows that were split.

    Examples
    --------
    >>> folds = cran.vfold_cv(datasets.iris(), v=3)
    >>> [len(cran.testing(split)) for split in folds]
    [50, 50, 50]
    """

    splits: list[Split[Frame]]
    id: list[str]
    id2: list[str] | None
    n_rows: int
    _title: str

    lists_training = True

    def _listed_rows(self) -> list[Ints]:
        return [split.in_id for split in self.splits if not split._is_apparent]

    def __iter__(self) -> Iterator[Split[Frame]]:
        return iter(self.splits)

    def __len__(self) -> int:
        return len(self.splits)

    def __repr__(self) -> str:
        table = pd.DataFrame({"id": self.id})
        if self.id2:
            table["id2"] = self.id2
        table["training"] = [len(split.in_id) for split in self.splits]
        table["testing"] = [len(split.out_id) for split in self.splits]
        return f"{self._title}\n{format_table(table)}"


def training(x: Split[Frame]) -> Frame:
    """Return the rows to train on, as `rsample::training` and `rsample::analysis` do.

    Parameters
    ----------
    x : Split
        The result of `initial_split`, or one of the splits of `vfold_cv` or `bootstraps`.

    Returns
    -------
    DataFrame
        The rows in R's order, with their row labels.

    Examples
    --------
    >>> split = cran.initial_split(datasets.iris(), rng=base.RNG(1))
    >>> cran.training(split).index[:4].tolist()
    [67, 128, 42, 13]
    """
    _check_split(x)
    return take_rows(x.data, x.in_id)


def testing(x: Split[Frame]) -> Frame:
    """Return the rows that are held out, as `rsample::testing` and `rsample::assessment` do.

    Parameters
    ----------
    x : Split
        As for `training`.

    Returns
    -------
    DataFrame
        The rows in the order of the data, with their row labels.

    Examples
    --------
    >>> split = cran.initial_split(datasets.iris(), rng=base.RNG(1))
    >>> cran.testing(split).index[:4].tolist()
    [3, 4, 7, 8]
    """
    _check_split(x)
    return take_rows(x.data, x.out_id)


# By its name, pytest would collect it from any test file that imports it.
testing.__test__ = False  # type: ignore[attr-defined]


def _check_split(x: object) -> None:
    if not isinstance(x, Split):
        raise TypeError(
            f"x must be one split, from initial_split or among .splits, not a {type(x).__name__}."
        )
