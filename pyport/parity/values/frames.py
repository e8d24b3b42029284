"""pandas' types in both directions: factors, named vectors, data frames and labelled matrices."""

import hashlib
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Self

import numpy as np
import pandas as pd

from pyport.parity.values.converters import register_converter
from pyport.parity.values.rvalue import CATEGORIES, NA_INTEGER, RType, RValue, strings
from pyport.parity.values.to_r import NA_INTEGER64, as_names
from pyport.parity.values.wrappers import Attributed, Formula, Labelled, Noted
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import arrow_as_factor, is_arrow_factor
from pyport.validation.frames import IS_MATRIX

# The key in a pandas object's `attrs` under which it remembers what it was in R.
IN_R = "r"
# These describe the rows as they were, so an edited data frame cannot keep them.
_GROUPED = {"grouped_df", "rowwise_df"}


@dataclass(frozen=True, eq=False)
class InR:
    """The attributes that pandas has no place for. pandas hands them on to what it derives."""

    attributes: dict[str, Any]
    shape: tuple[int, ...]
    is_array: bool
    # Of the values, if the attributes say something about them.
    digest: bytes | None = None
    # A data frame's columns that are lists or have attributes of their own, by position.
    columns: dict[int, Attributed] = field(default_factory=dict)

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def _digest(frame: pd.DataFrame) -> bytes:
    # The cells of a list column cannot be hashed as they are.
    columns = (x.map(repr) if x.dtype == object else x for _, x in frame.items())
    hashes = b"".join(pd.util.hash_pandas_object(x).to_numpy().tobytes() for x in columns)
    return hashlib.sha256(hashes).digest()


def _factor_to_r(factor: pd.Categorical) -> Attributed:
    categories = factor.categories
    attributes: dict[str, Any] = {
        "levels": as_names(categories),
        "class": ["ordered", "factor"] if factor.ordered else ["factor"],
    }
    if categories.dtype.kind in "biuf":
        attributes["levels"] = strings(map(as_text, categories.to_numpy()))
        attributes[CATEGORIES] = categories.to_numpy()
    codes = np.where(factor.codes < 0, NA_INTEGER, factor.codes.astype(np.int32) + 1)
    return Attributed(RValue.of(RType.INTEGER, codes), attributes)


def _factor_from_r(value: Attributed) -> Attributed:
    attributes = dict(value.attributes)
    levels = pd.Index(np.ravel(attributes.pop("levels", [])).tolist())
    classes = np.ravel(attributes.pop("class")).tolist()
    if levels.hasnans or not levels.is_unique or classes not in (["factor"], ["ordered", "factor"]):
        return value
    if CATEGORIES in attributes:
        typed = pd.Index(np.ravel(attributes.pop(CATEGORIES)))
        # R may have renamed the levels since.
        if list(map(as_text, typed.to_numpy())) == levels.tolist():
            levels = typed
    codes = pd.array(value.value).to_numpy(np.int64, na_value=0) - 1
    return Attributed(pd.Categorical.from_codes(codes, levels, "ordered" in classes), attributes)


def _extension_to_r(array: Any) -> Any:
    if type(array) is pd.arrays.NumpyExtensionArray:  # Text may be of a subclass.
        return np.asarray(array)
    if is_arrow_factor(array):
        return Noted(arrow_as_factor(array), {"is_dictionary": True})
    if array.dtype.kind in "biuf":
        dtype = getattr(array.dtype, "numpy_dtype", None)
        filler = False if array.dtype.kind == "b" else 0
        return np.ma.masked_array(array.to_numpy(dtype, na_value=filler), array.isna())
    return array.to_numpy(object, na_value=None)


def _dimnames(axes: "list[pd.Index[Any]]") -> Any:
    labels = tuple(None if isinstance(axis, pd.RangeIndex) else as_names(axis) for axis in axes)
    if all(axis.name is None for axis in axes):
        return labels
    return Attributed(labels, {"names": strings(str(axis.name or "") for axis in axes)})


def _array_to_r(values: Any, source: Any, in_r: InR) -> Attributed:
    attributes = {"dim": list(source.shape), "dimnames": _dimnames(source.axes)}
    if source.shape == in_r.shape:
        attributes |= in_r.attributes
    return Attributed(values, attributes)


def _series_to_r(series: "pd.Series[Any]") -> Any:
    in_r = series.attrs.get(IN_R)
    if isinstance(in_r, InR) and in_r.is_array and len(in_r.shape) == 1:
        return _array_to_r(series.array, series, in_r)
    return Labelled(series.array, (series.index,))


def _frame_to_r(frame: pd.DataFrame) -> Any:
    columns = [column for _, column in frame.items()]
    labelled = Labelled(tuple(column.array for column in columns), (frame.index, frame.columns))
    in_r = frame.attrs.get(IN_R)
    if not isinstance(in_r, InR):
        return labelled
    if in_r.is_array:
        is_matrix = len(in_r.shape) == 2 and len(set(frame.dtypes)) == 1
        return _array_to_r(pd.concat(columns).array, frame, in_r) if is_matrix else labelled
    if in_r.digest is None or (frame.shape == in_r.shape and in_r.digest == _digest(frame)):
        restored = tuple(in_r.columns.get(i, column) for i, column in enumerate(labelled.value))
        return Attributed(labelled._replace(value=restored), in_r.attributes)
    classes = [name for name in np.ravel(in_r.attributes["class"]) if name not in _GROUPED]
    return Attributed(labelled, {"class": classes})


def as_index(labels: Any) -> "pd.Index[Any]":
    index: pd.Index[Any] = pd.Index(np.ravel(np.array(labels, object)).tolist())
    return index


def frame_from_r(
    columns: list[Attributed], rows: "pd.Index[Any]", attributes: dict[str, Any]
) -> pd.DataFrame:
    """`attributes` has the names and the class, and whatever else R's data frame had."""
    series = {}
    special = {}
    for i, column in enumerate(columns):
        cells = column.value
        if isinstance(cells, tuple) or column.attributes:
            special[i] = column
        if isinstance(cells, tuple):
            cells = np.fromiter(cells, object, len(cells))
        series[i] = pd.Series(cells, dtype=cells.dtype)
    frame = pd.DataFrame(series, pd.RangeIndex(len(rows))).set_axis(rows)
    others = dict(attributes)
    frame.columns = as_index(others.pop("names"))
    if special or others.keys() > {"class"}:
        frame.attrs[IN_R] = InR(others, frame.shape, False, _digest(frame), special)
    elif np.ravel(others["class"]).tolist() != ["data.frame"]:
        frame.attrs[IN_R] = InR(others, frame.shape, is_array=False)
    return frame


def array_from_r(values: Any, axes: "list[pd.Index[Any]]", attributes: dict[str, Any]) -> Any:
    """Make a Series of a table of one variable, and a data frame of a matrix with dimnames."""
    labelled: Any
    if len(axes) == 1:
        labelled = pd.Series(values, axes[0], values.dtype)
    else:
        rows, columns = axes
        parts = (values[j * len(rows) : (j + 1) * len(rows)] for j in range(len(columns)))
        series = {j: pd.Series(part, dtype=part.dtype) for j, part in enumerate(parts)}
        labelled = pd.DataFrame(series, pd.RangeIndex(len(rows)))
        labelled = labelled.set_axis(rows).set_axis(columns, axis=1)
        labelled.attrs[IS_MATRIX] = True
    labelled.attrs[IN_R] = InR(attributes, labelled.shape, is_array=True)
    return labelled


def _integer64_from_r(value: Attributed) -> Attributed:
    numbers = value.value.view(np.int64)
    missing = numbers == NA_INTEGER64
    others = {name: each for name, each in value.attributes.items() if name != "class"}
    return Attributed(
        pd.arrays.IntegerArray(numbers, missing) if missing.any() else numbers, others
    )


def _formula_from_r(value: Attributed) -> Formula:
    return Formula(value.value[0])


register_converter(pd.Categorical, _factor_to_r, r_class="factor", from_r=_factor_from_r)
register_converter(pd.api.extensions.ExtensionArray, _extension_to_r)
register_converter(pd.Series, _series_to_r)
register_converter(pd.DataFrame, _frame_to_r)
register_converter(pd.Index, lambda index: index.to_flat_index().array)
register_converter(type(pd.NA), lambda _: RValue.of(RType.LOGICAL, [NA_INTEGER]))
register_converter(PurePath, str)
register_converter(bytes, lambda data: RValue(RType.RAW, data, {}))
register_converter(r_class="integer64", from_r=_integer64_from_r)
register_converter(
    Formula,
    lambda text: Attributed(str(text), {"class": "formula"}),
    r_class="formula",
    from_r=_formula_from_r,
)
