"""The labels along each axis of a value, whichever container holds them."""

import re
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.parity.compare.causes import NA_GROUP
from pyport.parity.compare.differences import LISTED, Difference, Kind, show
from pyport.parity.compare.paths import Aspect, Cell, Path
from pyport.parity.values.rvalue import (
    NULL,
    RType,
    RValue,
    has_automatic_rows,
    plain_name,
    strings,
)
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import label_key

_NUMBER = r"-?(?:\d+\.?\d*(?:e[-+]?\d+)?|[Ii]nf)"
_INTERVAL = re.compile(rf"([(\[])({_NUMBER}), ?({_NUMBER})([)\]])")
_PERCENTAGE = re.compile(rf"({_NUMBER}) ?%")
_SCIENTIFIC = re.compile(r"\d(?:\.\d+)?e\+\d+")
_SYNONYMS = {"all": "sum", "residual": "residuals", "f": "fvalue"}
# The numbers of fewer rows than this may well be the answer, such as which rows are outliers.
_FEW_ROWS = 10


class Axis(NamedTuple):
    """`labels` is None where a side has none."""

    labels: "pd.Index[Any] | None" = None
    name: Hashable = None
    # Whether these may be row numbers, which count from 0 in Python and from 1 in R.
    are_rows: bool = False


def _of_pandas(index: "pd.Index[Any]") -> Axis:
    is_unnamed = all(name is None for name in index.names)
    if is_unnamed and isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index))):
        return Axis()
    return Axis(index, index.name, are_rows=is_unnamed)


def _of_r(labels: RValue, name: Hashable = None, are_rows: bool = True) -> Axis:
    if labels.type is RType.NULL or not labels.size:
        return Axis()
    return Axis(pd.Index(labels.elements, dtype=labels.elements.dtype), name or None, are_rows)


def axes_of(value: RValue) -> list[Axis]:
    """Return an axis for each dimension of a vector, a list, an array or a data frame."""
    if value.notes.axes:
        return [_of_pandas(index) for index in value.notes.axes]
    names = _of_r(value.attributes.get("names", NULL))
    if value.is_frame:
        return [
            Axis() if has_automatic_rows(value) else _of_r(value.attributes["row.names"]),
            names,
        ]
    rank = len(value.attribute("dim"))
    dimnames = value.attributes.get("dimnames")
    if dimnames is None:
        return [names] if rank <= 1 else [Axis()] * rank
    titles = dimnames.attribute("names") or [None] * rank
    # The labels of a table, or of what `tapply` gives, are values of the data.
    are_rows = rank == 2 and not value.inherits("table")
    return [
        _of_r(labels, title, are_rows and i == 0)
        for i, (labels, title) in enumerate(zip(dimnames.data, titles, strict=False))
    ]


def texts_of(labels: "pd.Index[Any]") -> list[str | None]:
    """Write labels as R would. A MultiIndex's are joined with dots, as by R's `interaction`."""

    def text(label: Any) -> str | None:
        if isinstance(label, tuple):
            return ".".join(str(text(part)) for part in label)
        return None if pd.isna(label) else as_text(label)

    return [text(label) for label in labels.to_numpy()]


def spelling(text: str | None) -> str | None:
    """Spell a label so that the ways in which R and pandas write the same thing are alike."""
    if text is None or text == "<NA>":
        return None
    interval = _INTERVAL.fullmatch(text)
    if interval:
        opening, low, high, closing = interval.groups()
        return f"{opening}{float(low)},{float(high)}{closing}"
    percentage = _PERCENTAGE.fullmatch(text)
    if percentage:
        return label_key(float(percentage[1]) / 100)
    return _in_full(text.removesuffix(" 00:00:00"))


def _in_full(text: str) -> str:
    """R writes a level as 1e+05 or as 100000, by its type, and so in a term such as `size1e+05`."""
    return _SCIENTIFIC.sub(lambda number: label_key(number[0]), text)


def dotted(text: str | None) -> str | None:
    spelt = spelling(text)
    return spelt and spelt.replace("_", ".")


def plain(text: str | None) -> str | None:
    spelt = spelling(text)
    return spelt and (plain_name(spelt) if re.search("[A-Za-z]", spelt) else spelt)


def term(text: str | None) -> str | None:
    """Spell a term alike for R, patsy and formulaic: `C(g)[T.b]` and `factor(g)b` are `gb`."""
    if text is None:
        return None
    if text in ("(Intercept)", "Intercept", "const"):
        return "(Intercept)"
    text = re.sub(r"\b(np|numpy)\.|\s", "", text).replace("**", "^")
    # R's name may have a loop's counter where Python's has its value. The columns tell them apart.
    text = re.sub(r"\b(poly|bs|ns)\(([\w.]+),[^()]*\)", r"\1(\2)", text)
    text = re.sub(r"""Q\(['"](.*?)['"]\)|`(.*?)`""", r"\1\2", text)
    text = re.sub(r"\b(?:C|factor|as\.factor)\(([\w.]+)(?:,[^\[]*)?\)", r"\1", text)
    text = re.sub(r"\[(?:T\.)?([^\]]*)\]", lambda level: _level(level[1]), text)
    return ":".join(sorted(_in_full(text).replace("_", ".").split(":")))


def _level(text: str) -> str:
    return {"True": "TRUE", "False": "FALSE"}.get(text, text.removesuffix(".0"))


def usual(text: str | None) -> str | None:
    """Spell alike the labels that R and Python's libraries give one row or column of a table."""
    spelt = plain(term(text))
    return spelt and _SYNONYMS.get(spelt, spelt)


Spelling = Callable[[str | None], str | None]


def pairing(
    in_r: list[Any], in_python: list[Any], spellings: Sequence[Spelling]
) -> list[int | None] | None:
    """Find each of R's names among Python's; or return None if names are empty or repeated."""
    best: list[int | None] | None = None
    for spell in spellings:
        their_keys = list(map(spell, in_r))
        places = {spell(name): i for i, name in enumerate(in_python)}
        if "" in their_keys or len(set(their_keys)) < len(in_r) or len(places) < len(in_python):
            continue
        found = [places.get(key) for key in their_keys]
        if best is None or found.count(None) < best.count(None):
            best = found
    return best


def term_order(r: Axis, python: Axis) -> list[int] | None:
    """Return where Python has each of R's terms, if both list the same terms of a model."""
    if r.labels is None or python.labels is None or len(r.labels) != len(python.labels):
        return None
    if python.labels.dtype.kind != "O" or len(python.labels) > 10_000:
        return None
    in_python = texts_of(python.labels)
    if not any(
        re.search(r"^Intercept$|^const$|\w\)?\[|^(np\.\w+|I|Q)\(", x or "") for x in in_python
    ):
        return None
    places = pairing(texts_of(r.labels), in_python, [term])
    return None if places is None or None in places else [int(x or 0) for x in places]


def _as_integers(labels: "pd.Index[Any]") -> Any:
    if labels.dtype.kind in "iu":
        return labels.to_numpy()
    try:
        return labels.to_numpy().astype(str).astype(np.int64)
    except (ValueError, OverflowError):
        return None


def _without_repeat_numbers(in_r: "pd.Index[Any]", in_python: "pd.Index[Any]") -> "pd.Index[Any]":
    """R numbers the repeats of a row: 7, 7.1, 7.2."""
    if len(in_r) != len(in_python) or in_python.is_unique or not in_r.is_unique:
        return in_r
    texts = in_r.astype(str)
    bare = np.where(in_python.duplicated(), texts.str.replace(r"\.\d+$", "", regex=True), texts)
    return pd.Index(bare, dtype=object)


def _agree(r: Axis, python: Axis, is_lenient: bool) -> bool:
    if r.labels is None or python.labels is None or r.labels.equals(python.labels):
        return True
    labels = _without_repeat_numbers(r.labels, python.labels) if r.are_rows else r.labels
    numbers = _as_integers(labels) if python.labels.dtype.kind in "iu" else None
    if numbers is not None:
        if np.array_equal(numbers, python.labels):
            return True
        are_row_numbers = r.are_rows and (python.are_rows or labels.dtype.kind == "i")
        if are_row_numbers and np.array_equal(numbers, python.labels + 1):
            return True
        # R's data may have gaps in its row numbers that a file of it does not.
        if are_row_numbers and is_lenient and len(numbers) == len(python.labels) > _FEW_ROWS:
            our_order = python.labels.to_numpy().argsort(kind="stable")
            return np.array_equal(numbers.argsort(kind="stable"), our_order)
    in_r = texts_of(labels)
    in_python = texts_of(python.labels)
    spellings = [dotted, usual] if is_lenient else [dotted]
    return in_r == in_python or any(
        list(map(x, in_r)) == list(map(x, in_python)) for x in spellings
    )


def label_differences(
    r: Axis, python: Axis, path: Path, is_lenient: bool = False
) -> list[Difference]:
    """Compare the labels of one axis. `path` ends in the aspect that holds them."""
    if _agree(r, python, is_lenient):
        return []
    assert r.labels is not None
    assert python.labels is not None
    in_r = texts_of(r.labels)
    in_python = texts_of(python.labels)
    their_keys = list(map(dotted, in_r))
    our_keys = list(map(dotted, in_python))
    cause = ""
    if set(their_keys) == set(our_keys) and len(in_r) == len(in_python):
        cause = "the same labels in another order: R sorts groups by level, as a, A, b, B"
    elif set(their_keys) - set(our_keys) == {None}:
        cause = NA_GROUP
    if len(in_r) != len(in_python):
        return _unshared(in_r, in_python, path, cause)
    if len(in_r) <= LISTED:
        return [Difference(Kind.LABELS, path, show(strings(in_r)), show(strings(in_python)), cause)]
    first = next(i for i, key in enumerate(their_keys) if key != our_keys[i])
    sides = show(strings([in_r[first]])), show(strings([in_python[first]]))
    return [Difference(Kind.LABELS, (*path, Cell((first,))), *sides, cause)]


def _unshared(in_r: list[Any], in_python: list[Any], path: Path, cause: str) -> list[Difference]:
    def only_in(these: list[Any], those: list[Any]) -> str:
        keys = set(map(dotted, those))
        alone = [label for label in these if dotted(label) not in keys]
        return f"also has {show(strings(alone[:LISTED]))}" if alone else "has no others"

    return [
        Difference(Kind.LABELS, path, only_in(in_r, in_python), only_in(in_python, in_r), cause)
    ]


def swapped_names(r: list[Axis], python: list[Axis], path: Path) -> list[Difference]:
    """Notice axes that have each other's names. Names that merely differ say nothing."""
    in_r = [plain(axis.name) if isinstance(axis.name, str) else None for axis in r]
    in_python = [plain(axis.name) if isinstance(axis.name, str) else None for axis in python]
    for their_name, our_name in zip(in_r, in_python, strict=True):
        if their_name and their_name != our_name and their_name in in_python:
            sides = (show(strings(str(axis.name) for axis in side)) for side in (r, python))
            where = (*path, Aspect("names(dimnames({}))"))
            return [Difference(Kind.LABELS, where, *sides, cause="transposed")]  # type: ignore[misc]
    return []
