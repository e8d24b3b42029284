"""What a factor is, and how any vector gets its codes and levels.

R compares labels as text, in which a number has 15 significant digits. Codes count from 0 here,
and -1 is a missing value.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.coercion import as_text
from pyport.semantics.collation import collation_ranks
from pyport.semantics.numbers import number_as_text
from pyport.semantics.types import Bools, Factor, Ints


class Coded(NamedTuple):
    """Each element's position among the levels, and the levels in R's order."""

    codes: Ints
    levels: "pd.Index[Any]"

    @property
    def is_unused(self) -> Bools:
        return np.asarray(np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:] == 0)

    def without(self, is_dropped: Bools) -> "Coded":
        """Drop some levels, so that their elements become missing."""
        if not is_dropped.any():
            return self
        places = np.where(is_dropped, -1, np.cumsum(~is_dropped) - 1)
        return Coded(recode(self.codes, places), self.levels[~is_dropped])


def is_factor(values: Any) -> bool:
    """Say whether a vector is a pandas Categorical or an Arrow dictionary."""
    dtype = getattr(values, "dtype", None)
    return isinstance(dtype, pd.CategoricalDtype) or is_arrow_factor(values)


def is_arrow_factor(values: Any) -> bool:
    """Say whether a vector of pandas or of pyarrow is a dictionary, without importing pyarrow."""
    return is_arrow_dictionary(getattr(values, "dtype", None) or getattr(values, "type", None))


def is_arrow_dictionary(dtype: Any) -> bool:
    return hasattr(getattr(dtype, "pyarrow_dtype", dtype), "index_type")


def arrow_as_factor(values: Any) -> Factor:
    """Convert an Arrow dictionary, whose entries are the levels in their order."""
    import pyarrow as pa

    array = pa.array(values) if hasattr(values, "dtype") else values
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    # Unlike levels, the entries may repeat or be null.
    places, levels = pd.factorize(array.dictionary.to_pandas(integer_object_nulls=True))
    codes = array.indices.cast("int64").fill_null(-1).to_numpy()
    return pd.Categorical.from_codes(recode(codes, places), levels, array.type.ordered)


def is_binned_by_pandas(factor: Factor) -> bool:
    """Say whether the levels are intervals, which `pd.cut` orders unasked and R's `cut` doesn't."""
    return isinstance(factor.categories, pd.IntervalIndex)


def recode(codes: Ints, new_codes: Any, out: Ints | None = None) -> Ints:
    """Replace each code by `new_codes[code]`, leaving -1 for what is missing.

    `out` may be `codes`, since fresh memory costs more than the work.
    """
    lookup = np.concatenate([new_codes, [-1]]).astype(np.int64)
    # In any other mode, NumPy fills a copy of `out` first.
    return lookup.take(codes, out=out, mode="wrap")


def codes_and_levels(vector: Any) -> Coded:
    """Do as R's `as.factor`, to what `as_vector` returns."""
    if isinstance(vector, pd.Categorical):
        if vector.categories.dtype.name == "str":
            # Distinct strings never merge, and these have the type that `as_levels` would give.
            return Coded(vector.codes.astype(np.int64), vector.categories.rename(None))
        merged, levels = code_labels(np.asarray(vector.categories))
        return Coded(recode(vector.codes, merged), as_levels(levels))
    codes, found = code_labels(vector)
    if found.dtype.kind in "OUT" and any(isinstance(level, str) for level in found):
        by_level = collation_ranks(map(as_text, found)).argsort(kind="stable")
    else:
        by_level = found.argsort()
    places = np.empty_like(by_level)
    places[by_level] = np.arange(len(by_level))
    return Coded(recode(codes, places, out=codes), as_levels(np.asarray(found[by_level])))


def as_levels(labels: Any) -> "pd.Index[Any]":
    levels: pd.Index[Any] = pd.Index(_hashable(labels))
    return levels


def _hashable(labels: Any) -> Any:
    """pandas hashes only single and double precision, in the machine's own byte order."""
    if not isinstance(labels, np.ndarray):
        return labels
    if labels.dtype.type is np.float16:
        # By way of its digits, 0.1 stays the label 0.1.
        return labels.astype(str).astype(np.float64)
    if labels.dtype.type is np.longdouble:
        return labels.astype(np.float64)
    return labels if labels.dtype.isnative else labels.astype(labels.dtype.newbyteorder("="))


def label_key(label: Any) -> str:
    """Return text that two labels share when R takes them for the same.

    R writes the double 100000 as 1e+05 and may write the integer in full. Python's integers stand
    for either, so here they are all one label.
    """
    text = as_text(label)
    mantissa, _, exponent = text.partition("e+")
    if exponent.isdigit() and mantissa.lstrip("-").replace(".", "", 1).isdigit():
        number = float(text)
        if abs(number) < 2**53 and number_as_text(number) == text:
            return str(int(number))
    return text


def match_labels(labels: Any, table: Any) -> Ints:
    """Return the first place of each label in `table`, or -1, as R's `match` does."""
    wanted, keys = _comparable([labels, table])
    # Of equal keys, the one that is entered last stands.
    places = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))
    return np.array([places.get(key, -1) for key in wanted], np.int64)


def _comparable(sides: list[Any]) -> list[list[str]]:
    """Write each side's labels as text that is equal where R takes them for the same."""
    if all(pd.api.types.infer_dtype(side) == "string" for side in sides):
        texts = [np.asarray(side, object) for side in sides]
        if all(map(is_all_text, texts)):
            return [side.tolist() for side in texts]
    sides = [as_levels(side).to_numpy() for side in sides]
    kinds = {pd.api.types.infer_dtype(side) for side in sides}
    # Beside numbers, TRUE is 1. Beside text, it is "TRUE".
    if "boolean" in kinds and kinds & {"integer", "floating", "mixed-integer-float"}:
        sides = [side.astype(np.float64) for side in sides]
    # Only a number can be written in two ways.
    key = as_text if kinds == {"string"} else label_key
    return [list(map(key, side)) for side in sides]


def is_all_text(objects: Any) -> bool:
    """Say whether a list or an array of objects holds strings and nothing else, not even NA."""
    return pd.api.types.infer_dtype(objects, skipna=False) == "string"


def code_labels(labels: Any) -> tuple[Ints, Any]:
    """Number the distinct labels of a vector as they appear, with -1 for a missing one.

    The second result holds one label for each number.
    """
    if labels.dtype == object and pd.api.types.infer_dtype(labels).startswith("mixed"):
        # pandas takes True and 1 for the same label, so it gets text.
        keys = np.array([label_key(label) for label in labels], object)
        keys[pd.isna(labels)] = None
        codes, _ = pd.factorize(keys)
        numbers, firsts = np.unique(codes, return_index=True)
        return codes, labels[firsts[numbers >= 0]]
    codes, found = pd.factorize(_hashable(labels))
    if labels.dtype.type is str:
        return codes, np.asarray(found)
    if not _may_be_written_alike(found):
        return codes, found
    merged, _ = pd.factorize(np.array([label_key(label) for label in found], object))
    _, firsts = np.unique(merged, return_index=True)
    return recode(codes, merged), found[firsts]


def _may_be_written_alike(distinct: Any) -> bool:
    """Say whether two of these are doubles that are close enough to share 15 digits."""
    if pd.api.types.infer_dtype(np.asarray(distinct)) != "floating":
        return False
    ordered = np.sort(np.asarray(distinct, np.float64))
    return bool((np.diff(ordered) <= 1e-13 * np.abs(ordered[1:])).any())
