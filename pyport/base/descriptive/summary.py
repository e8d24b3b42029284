"""R's `summary` of a vector, a factor and a data frame."""

import itertools
import math
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, overload

import numpy as np
import pandas as pd

from pyport.base import rounding
from pyport.base.quantiles import quantile
from pyport.base.summaries import mean
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import codes_and_levels, is_factor
from pyport.semantics.numbers import format_numbers, number_as_text, signif, widest
from pyport.semantics.printing import format_matrix, format_named_texts
from pyport.semantics.types import Array, Data
from pyport.validation.arrays import as_floats, as_vector
from pyport.validation.frames import as_frame, is_dict_of_columns, is_table, to_pandas
from pyport.validation.scalars import as_integer

_STATISTICS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
_MISSING = "NA's"
# An index is sliced sooner than it is made.
_LABELS = pd.Index([*_STATISTICS, _MISSING])
_PRINTED_DIGITS = 4
_Result_co = TypeVar("_Result_co", covariant=True)


class _Summarisable(Protocol[_Result_co]):
    def summary(self) -> _Result_co: ...


class VectorSummary(pd.Series):
    """A Series with R's labels that prints as R's summary does. What is made of it is a Series."""

    def __repr__(self) -> str:
        texts = _texts(self, _PRINTED_DIGITS)
        # R leaves a missing statistic blank, unless there is a count of NAs beside it.
        if _MISSING not in self.index:
            texts = np.where(self.isna(), "", texts).tolist()
        return format_named_texts(self.index, texts)


@dataclass(frozen=True, eq=False, repr=False)
class FrameSummary:
    """`cells` is R's table of text, and `result[name]` is the summary of one column in full."""

    cells: Array
    headings: list[str]
    _columns: dict[Any, VectorSummary]

    def __getitem__(self, name: Any) -> VectorSummary:
        return self._columns[name]

    def __repr__(self) -> str:
        rows = [self.headings, *([cell or "" for cell in row] for row in self.cells)]
        widths = [widest(column) for column in zip(*rows, strict=True)]
        headings, *body = (list(map(str.ljust, row, widths)) for row in rows)
        return format_matrix(pd.DataFrame(body, [""] * len(body), headings, dtype=object))


@overload
def summary(
    object: pd.DataFrame, *, maxsum: int | None = ..., digits: int | None = ...,
    quantile_type: int = ...,
) -> FrameSummary: ...  # fmt: skip
@overload
def summary(
    object: Data, *, maxsum: int | None = ..., digits: int | None = ..., quantile_type: int = ...
) -> VectorSummary: ...
@overload
def summary(object: _Summarisable[_Result_co], **options: Any) -> _Result_co: ...
def summary(object: Any, **options: Any) -> Any:
    """Summarise a vector, a factor, a data frame or a fit, as R's `summary` does.

    Parameters
    ----------
    object : array_like, DataFrame or result
        A matrix counts as a data frame. Of anything with a `summary()` method, that is called.
    **options
        The arguments of that method, or else these. `maxsum` is the most counts to give for a
        factor: 100, or 7 in a data frame. `digits` is how many significant digits to round a
        vector's summary to, or to show of a data frame's. `quantile_type` is the `type` of
        `quantile`.

    Returns
    -------
    VectorSummary, FrameSummary or the result's own summary
        That of a vector is a Series. That of a data frame gives one for each column's name.

    Notes
    -----
    Dates, times, lists and the result of `table` are refused. For the test that R reports of a
    table, call ``chisq_test(counts, correct=False)``.

    Examples
    --------
    >>> base.summary([1, 2, 6, None])
       Min. 1st Qu.  Median    Mean 3rd Qu.    Max.    NA's
        1.0     1.5     2.0     3.0     4.0     6.0       1
    """
    # A data frame's column may be named "summary", but is not callable.
    if callable(getattr(object, "summary", None)):
        return object.summary(**options)
    for name in options.keys() - {"maxsum", "digits", "quantile_type"}:
        raise TypeError(f"summary of data has no argument {name!r}.")
    return _of_data(to_pandas(object), **options)


def _of_data(
    data: Any, maxsum: int | None = None, digits: int | None = None, quantile_type: int = 7
) -> VectorSummary | FrameSummary:
    if is_table(data):
        raise ValueError(
            "object must not be a table; chisq_test(object, correct=False) gives the test in R's "
            "summary of one, and object.to_numpy().ravel() gives its counts as a vector."
        )
    if maxsum is not None:
        maxsum = as_integer("maxsum", maxsum, 2)
    if digits is not None:
        digits = as_integer("digits", digits, 1, 15)
    if isinstance(data, np.ndarray) and data.ndim == 2:
        data = pd.DataFrame(data, columns=[f"V{j + 1}" for j in range(data.shape[1])])
    if isinstance(data, pd.DataFrame) or is_dict_of_columns(data):
        frame = as_frame("object", data)
        return _of_frame(frame, maxsum or 7, digits or _PRINTED_DIGITS, quantile_type)
    result = _of_vector("object", data, maxsum or 100, quantile_type)
    return result if digits is None else _rounded(result, digits)


def _of_vector(name: str, data: Any, maxsum: int, quantile_type: int) -> VectorSummary:
    vector = as_vector(name, data)
    if is_factor(vector):
        return _of_factor(vector, maxsum)
    is_missing = pd.isna(vector)
    missing = {_MISSING: int(is_missing.sum())} if is_missing.any() else {}
    present = vector[~is_missing]
    kind = pd.api.types.infer_dtype(present)
    if kind in ("string", "empty"):
        return VectorSummary(
            {"Length": str(len(vector)), "Class": "character", "Mode": "character"}
        )
    if kind == "boolean":
        trues = int(present.sum())
        counts = {"FALSE": len(present) - trues, "TRUE": trues} | missing
        return VectorSummary({"Mode": "logical"} | {k: str(n) for k, n in counts.items() if n})
    if kind not in ("integer", "floating", "mixed-integer-float"):
        raise ValueError(f"{name} must hold numbers, truth values, text or a factor, not {kind}.")
    quartiles = quantile(as_floats(name, present), type=quantile_type)
    statistics = np.array([*quartiles[:3], mean(present), *quartiles[3:], *missing.values()])
    return VectorSummary(statistics, _LABELS[: len(statistics)])


def _of_factor(factor: Any, maxsum: int) -> VectorSummary:
    codes, levels = codes_and_levels(factor)
    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    missing = len(codes) - counts.sum()
    labels = [as_text(level) for level in levels]
    room = maxsum - bool(missing)
    if len(levels) > room:
        commonest = np.argsort(-counts, kind="stable")[: room - 1]
        labels = [*(labels[i] for i in commonest), "(Other)"]
        counts = np.append(counts[commonest], counts.sum() - counts[commonest].sum())
    if missing:
        labels.append(_MISSING)
        counts = np.append(counts, missing)
    return VectorSummary(counts, labels)


def _rounded(result: VectorSummary, digits: int) -> VectorSummary:
    if result.dtype.kind != "f":
        return result
    values = result.to_numpy(copy=True)
    values[: len(_STATISTICS)] = signif(values[: len(_STATISTICS)], digits)
    return VectorSummary(values, result.index)


def _texts(result: VectorSummary, digits: int) -> list[str]:
    if result.dtype.kind != "f":
        return [str(value) for value in result]
    values = result.to_numpy(copy=True)
    # Digits far below the largest are dropped. R's own rounding decides a quartile that is a tie.
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    if largest:
        values = rounding.round(values, max(math.floor(digits + 4.5 - math.log10(largest)), 0))
    statistics = values[: len(_STATISTICS)]
    missing = values[len(_STATISTICS) :]
    return [*format_numbers(statistics, digits), *map(number_as_text, missing)]


def _of_frame(frame: pd.DataFrame, maxsum: int, digits: int, quantile_type: int) -> FrameSummary:
    if not len(frame.columns):
        raise ValueError("object must have at least one column.")
    summaries = {}
    headings = []
    columns = []
    for name, column in frame.items():
        result = summaries[name] = _of_vector(f"The column {name!r}", column, maxsum, quantile_type)
        texts = _texts(_rounded(result, 12), digits)
        if result.dtype.kind != "f":
            justify = str.rjust if result.dtype.kind == "i" else str.ljust
            texts = [justify(text, widest(texts)) for text in texts]
        labels = result.index.tolist()
        margin = widest(labels)
        pairs = zip(labels, texts, strict=True)
        columns.append([f"{label:<{margin}}:{text}  " for label, text in pairs])
        # The heading is centred over the colons.
        headings.append(" " * int(margin - len(str(name)) / 2) + str(name))
    return FrameSummary(
        np.array(list(itertools.zip_longest(*columns)), object), headings, summaries
    )
