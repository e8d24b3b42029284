"""R's `table`."""

import enum
import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, overload

import numpy as np
import pandas as pd

from pyport.base.factors import Exclusion, as_exclusion
from pyport.semantics.factors import Coded, codes_and_levels
from pyport.semantics.missing import NA
from pyport.semantics.types import Data, Ints
from pyport.validation.arrays import as_parallel_vectors, as_vector
from pyport.validation.frames import (
    is_data_frame,
    is_dict_of_columns,
    labelled_matrix,
    marked_as_table,
    to_pandas,
)
from pyport.validation.scalars import match_choice

# The default of `exclude`, which gives way to `use_na` as no value that is passed does.
_MISSING = (NA, math.nan)
_MOST_CELLS = 2**31 - 1


class _UseNA(enum.StrEnum):
    NO = "no"
    IF_ANY = "ifany"
    ALWAYS = "always"


@overload
def table(
    columns: pd.DataFrame | Mapping[str, Data], /, *, exclude: Data | None = ...,
    use_na: str | None = ..., dnn: str | Sequence[str] | None = ...,
) -> "pd.Series[int] | pd.DataFrame": ...  # fmt: skip
@overload
def table(
    x: Data, /, *, exclude: Data | None = ..., use_na: str | None = ...,
    dnn: str | Sequence[str] | None = ...,
) -> "pd.Series[int]": ...  # fmt: skip
@overload
def table(
    x: Data, y: Data, /, *, exclude: Data | None = ..., use_na: str | None = ...,
    dnn: str | Sequence[str] | None = ...,
) -> pd.DataFrame: ...  # fmt: skip
@overload
def table(
    *vectors: Data, exclude: Data | None = ..., use_na: str | None = ...,
    dnn: str | Sequence[str] | None = ..., **named_vectors: Data,
) -> "pd.Series[int] | pd.DataFrame": ...  # fmt: skip
def table(
    *vectors: Data | Mapping[str, Data],
    exclude: Data | None = _MISSING,
    use_na: str | None = None,
    dnn: str | Sequence[str] | None = None,
    **named_vectors: Data,
) -> "pd.Series[int] | pd.DataFrame":
    """Count each level, or each combination of levels, as R's `table` does.

    Parameters
    ----------
    *vectors, **named_vectors : array_like of shape (n,)
        The values, whose levels are in the order of `factor`. A factor's unused levels count 0.
        A keyword names its dimension. One data frame, or dict of columns, stands for its columns.
    exclude : array_like or None, optional
        The values to leave out, which by default are the missing ones. None leaves out nothing.
    use_na : {"no", "ifany", "always"}, optional
        Whether missing values have a count of their own, which comes last and is labelled NaN.
        The default is "no", or "ifany" if `exclude` holds no missing value.
    dnn : sequence of str, optional
        A name for each dimension.

    Returns
    -------
    Series or DataFrame
        A Series for one vector. For two, a data frame with a row for each level of the first. For
        more, a Series with a level of its index for each vector: `unstack()` lays it out as R's
        `ftable` does, and `to_numpy().reshape(counts.index.levshape)` gives R's array.

    Notes
    -----
    NaN counts as NA, since pandas marks what is missing with it.

    Examples
    --------
    >>> base.table(["b", "a", None, "b"], use_na="ifany").to_dict()
    {'a': 1, 'b': 2, nan: 1}
    >>> base.table(said=["no", "yes", "yes"], truth=[0, 0, 1]).to_numpy()
    array([[1, 0],
           [1, 1]])
    """
    unnamed, named = _as_columns(vectors, named_vectors)
    columns = as_parallel_vectors("vector", unnamed, named)
    exclusion = as_exclusion(exclude)
    policy = _as_policy(use_na, exclusion, is_default=exclude is _MISSING)
    dimensions = [_dimension(each, exclusion, policy) for each in columns.values()]
    titles = [None] * len(unnamed) + list(named) if dnn is None else _as_titles(dnn, len(columns))
    axes = [each.levels.rename(title) for each, title in zip(dimensions, titles, strict=True)]
    counts = _counts(dimensions)
    if len(axes) == 1:
        return marked_as_table(pd.Series(counts, axes[0]))
    if len(axes) == 2:
        return marked_as_table(labelled_matrix(counts, *axes))
    # `from_product` would sort the levels by Python's rules.
    cells = np.indices(counts.shape).reshape(len(axes), -1)
    index = pd.MultiIndex([axis.tolist() for axis in axes], list(cells), names=titles)
    return marked_as_table(pd.Series(counts.ravel(), index))


def _as_columns(
    unnamed: Sequence[Any], named: dict[str, Any]
) -> tuple[Sequence[Any], Mapping[Any, Any]]:
    """Unpack a lone data frame, dict of columns or tuple of vectors, as R unpacks a list."""
    # This function's first signature was table(x, y=None), and calls of that keep their meaning.
    if set(named) <= {"x", "y"}:
        named = {name: named[name] for name in sorted(named) if named[name] is not None}
    if len(unnamed) == 2 and unnamed[1] is None:
        unnamed = unnamed[:1]
    if len(unnamed) != 1 or named:
        return unnamed, named
    lone = to_pandas(unnamed[0])
    if is_data_frame(lone) and not lone.columns.is_unique:
        return [column for _, column in lone.items()], {}
    if is_data_frame(lone) or is_dict_of_columns(lone):
        return (), dict(lone.items())
    if isinstance(lone, tuple) and any(np.ndim(each) for each in lone):
        return lone, {}
    return [lone], {}


def _as_policy(use_na: str | None, exclusion: Exclusion, is_default: bool) -> _UseNA:
    if use_na is None:
        return _UseNA.NO if exclusion.has_missing else _UseNA.IF_ANY
    policy = _UseNA(match_choice("use_na", use_na, [each.value for each in _UseNA]))
    if policy is not _UseNA.NO and exclusion.has_missing and not is_default:
        raise ValueError(f"use_na must be 'no' when exclude holds a missing value, not {use_na!r}.")
    return policy


def _as_titles(dnn: Any, count: int) -> list[Hashable]:
    titles = as_vector("dnn", dnn).tolist()
    if len(titles) != count:
        raise ValueError(f"dnn must name all {count} dimensions, not {len(titles)}.")
    return [title or None for title in titles]


def _dimension(values: Any, exclusion: Exclusion, policy: _UseNA) -> Coded:
    coded = codes_and_levels(values)
    is_missing = coded.codes < 0
    codes, levels = coded.without(exclusion.is_among(coded.levels))
    if policy is _UseNA.ALWAYS or (policy is _UseNA.IF_ANY and is_missing.any()):
        codes = np.where(is_missing, len(levels), codes)
        # Among objects, NaN does not turn integers into doubles.
        levels = pd.Index([*levels.tolist(), np.nan], dtype=object)
    # Narrow codes free their memory for the next dimension. Fresh memory costs more than counting.
    return Coded(codes.astype(np.min_scalar_type(-len(levels) - 1)), levels)


def _counts(dimensions: list[Coded]) -> Ints:
    shape = [len(each.levels) for each in dimensions]
    size = math.prod(shape)
    if size > _MOST_CELLS:
        raise ValueError(f"The table must have at most {_MOST_CELLS:,} cells, not {size:,}.")
    cells = dimensions[0].codes.astype(np.int64)
    is_counted = cells >= 0
    for codes, levels in dimensions[1:]:
        cells *= len(levels)
        cells += codes
        is_counted &= codes >= 0
    # Rows with a missing value all land in a spare cell.
    cells[~is_counted] = size
    return np.bincount(cells, minlength=size + 1)[:size].reshape(shape)
