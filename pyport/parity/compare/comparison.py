"""Walks an R value and a Python one together, and notes every difference.

Containers are matched leniently, since R and Python hold the same answer differently. Labels,
levels, classes and other attributes count wherever both sides have them.
"""

import itertools
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyport.parity.adapters import adapt
from pyport.parity.compare import causes, labels, shapes
from pyport.parity.compare.attributes import attribute_differences, shared_attributes
from pyport.parity.compare.differences import LISTED, Difference, Kind, show
from pyport.parity.compare.elements import (
    Agreement,
    Rules,
    class_mismatch,
    compare_elements,
    show_compared,
)
from pyport.parity.compare.labels import Axis, axes_of, label_differences
from pyport.parity.compare.paths import Aspect, Cell, Path, is_within, item_steps, part_names
from pyport.parity.compare.selection import Selection
from pyport.parity.compare.series import time_differences
from pyport.parity.values.rvalue import (
    NUMBERS,
    RType,
    RValue,
    has_automatic_rows,
    is_code,
    row_count,
)
from pyport.parity.values.to_r import shifted

_LONG = 10_000


@dataclass
class Comparison:
    rules: Rules = field(default_factory=Rules)
    selection: Selection = field(default_factory=Selection)
    # It gives the lengths of the inputs, which help to name a cause.
    lengths: Callable[[], Collection[int]] = tuple
    # How pairs of long vectors have fared, for a caller whose values share them and outlive it.
    long_vectors: dict[Any, tuple[Agreement, Any, Any]] | None = None
    differences: list[Difference] = field(default_factory=list)
    # The parts that R prints and that Python's object cannot give. They are no differences.
    absent: list[Path] = field(default_factory=list)
    # The largest difference between finite numbers, on the scale of `rtol`.
    largest: float = 0

    def add(self, r: RValue, python: RValue, path: Path) -> None:
        if self.selection.leaves_out(path):
            return
        if path in self.selection.positions:
            python = shifted(python)
        r, python, absent = adapt(r, python, self.selection.demanded(path))
        absent_paths = ((*path, name) for name in absent)
        self.absent += [each for each in absent_paths if not self.selection.leaves_out(each)]
        if RType.OPAQUE in (r.type, python.type):
            self._differ(Kind.OPAQUE, path, show(r), show(python), causes.LEFT_OUT)
        elif RType.NULL in (r.type, python.type):
            if r.type is not python.type:
                self._differ(Kind.VALUE, path, show(r), show(python))
        elif r.is_frame:
            self._against_frame(r, python, path)
        elif self.selection.divides(path):
            self._lists(r, python, path)
        elif python.is_frame and r.type is not RType.LIST:
            self._against_vector(r, python, path)
        elif RType.LIST in (r.type, python.type):
            self._lists(r, python, path)
        else:
            self._arrays(r, python, path)

    def _differ(self, kind: Kind, path: Path, r: object, python: object, cause: str = "") -> None:
        self.differences.append(Difference(kind, path, str(r), str(python), cause))

    def _is_excused(self, part: RValue, whole: RValue, path: Path) -> bool:
        """Say whether a part needs no partner. Code does only if nothing else is there to prove."""
        if self.selection.leaves_out(path):
            return True
        return is_code(part) and not is_code(whole) and path not in self.selection.only

    def _add_part(self, part: RValue, whole: RValue, python: RValue, path: Path) -> None:
        if not self._is_excused(part, whole, path):
            self.add(part, python, path)

    def _labels(self, r: Axis, python: Axis, path: Path) -> None:
        self.differences += label_differences(r, python, path, self.rules.is_lenient)

    def _differ_in_shape(self, r: RValue, python: RValue, path: Path) -> None:
        in_r = shapes.shape_of(r)
        in_python = shapes.shape_of(python)
        are_vectors = len(in_r) == len(in_python) == 1
        unshared = []
        if len(in_r) == len(in_python):
            pairs = zip(
                axes_of(r), axes_of(python), _label_paths(path, len(in_python)), strict=True
            )
            unshared = [each for pair in pairs for each in label_differences(*pair)]
        cause = ""
        if are_vectors and not unshared:
            cause = causes.length_cause(r, python)
        elif not are_vectors and in_r == in_python[::-1]:
            cause = "transposed"
            unshared = []
        aspect = Aspect("length({})" if are_vectors else "dim({})")
        sides = ("x".join(map(str, shape)) for shape in (in_r, in_python))
        self._differ(Kind.SHAPE, (*path, aspect), *sides, cause=cause)  # type: ignore[misc]
        self.differences += unshared

    def _against_vector(self, r: RValue, frame: RValue, path: Path) -> None:
        matrix = shapes.as_matrix(frame)
        if matrix is not None:
            self._arrays(r, matrix, path)
        elif len(shapes.shape_of(r)) == 2:
            self._frames(shapes.as_frame(r), frame, path)
        else:
            self._lists(r, frame, path)

    def _against_frame(self, r: RValue, python: RValue, path: Path) -> None:
        if len(shapes.shape_of(python)) == 2:
            self._frames(r, python if python.is_frame else shapes.as_frame(python), path)
        elif python.type is RType.LIST or _is_one_row(r, python):
            self._lists(r, python, path)
        elif python.notes.axes:
            self._frames(r, shapes.column_as_frame(python), path)
        elif r.size == 1:
            self.add(r.data[0], python, (*path, *item_steps(r.attribute("names"), 1)))
        else:
            self._differ_in_shape(r, python, path)

    def _frames(self, r: RValue, python: RValue, path: Path) -> None:
        wanted = {str(name).replace("_", ".") for name in r.attribute("names")}
        python = shapes.with_index_as_columns(python, wanted)
        their_rows, their_columns = axes_of(r)
        our_rows, our_columns = axes_of(python)
        if row_count(r) != row_count(python):
            cause = causes.NA_GROUP if _lacks_na_group(r, python) else ""
            self._differ(
                Kind.SHAPE, (*path, Aspect("nrow({})")), row_count(r), row_count(python), cause
            )
            self._labels(their_rows, our_rows, _row_names(path))
            return
        self._labels(their_rows, our_rows, _row_names(path))
        spellings = [labels.spelling, labels.dotted]
        if self.rules.is_lenient:
            spellings += [labels.plain, labels.usual]
        places = None
        if their_columns.labels is not None and our_columns.labels is not None:
            in_python = labels.texts_of(our_columns.labels)
            places = labels.pairing(r.attribute("names"), in_python, spellings)
        if places is None or "" in python.attribute("names"):
            self._items_in_order(r, python, path)
            return
        self._items_by_name(r, python, places, path)
        compared = [
            place
            for step, place in zip(r.attribute("names"), places, strict=True)
            if place is not None and not self.selection.leaves_out((*path, step))
        ]
        if compared != sorted(compared) and not self.rules.is_lenient:
            sides = show(r.attributes["names"]), show(python.attributes["names"])
            self._differ(Kind.LABELS, (*path, Aspect("names({})")), *sides, "column order")
        self._attributes(r, python, path)

    def _lists(self, r: RValue, python: RValue, path: Path) -> None:
        """Compare item by item. Either side may be a vector, whose items are its elements."""
        r, python = _as_lists(r, python)
        in_r = part_names(r)
        our_axis = axes_of(python)[-1]
        places: list[int | None] | None = None
        # A Series is in an order, which counts. A dict or an object is not.
        is_series = len(python.notes.axes) == 1 and not python.notes.is_unordered
        is_in_order = is_series and not self.selection.divides(path)
        if in_r and not python.size:
            places = [None] * len(in_r)
        elif in_r and our_axis.labels is not None and not is_in_order:
            in_python = labels.texts_of(our_axis.labels)
            places = labels.pairing(in_r, in_python, [labels.spelling, labels.plain, labels.term])
        if places is None:
            self._items_in_order(r, python, path)
        else:
            self._items_by_name(r, python, places, path)
            self._attributes(r, python, path)
        their_axes = axes_of(r)
        our_axes = axes_of(python)
        if len(their_axes) == len(our_axes) == 2:
            self._labels(their_axes[0], our_axes[0], _row_names(path))

    def _items_by_name(
        self, r: RValue, python: RValue, places: list[int | None], path: Path
    ) -> None:
        in_python = shapes.items_of(python)
        part = "column" if r.is_frame or r.notes.is_unordered else "part"
        steps = item_steps(part_names(r), len(places))
        for step, item, place in zip(steps, shapes.items_of(r), places, strict=True):
            if place is not None:
                self._add_part(item, r, in_python[place], (*path, step))
            elif not self._is_excused(item, r, (*path, step)):
                cause = causes.LEFT_OUT if part == "part" else f"the column {step} is missing"
                self._differ(Kind.MISSING, (*path, step), show(item), "absent", cause)
        if python.notes.is_object or python.notes.is_model or not in_python:
            return
        our_labels = axes_of(python)[-1].labels
        assert our_labels is not None
        names = labels.texts_of(our_labels)
        for place in sorted(set(range(len(in_python))).difference(places)):
            extra = (*path, str(names[place]))
            if not self._is_excused(in_python[place], r, extra):
                cause = f"the column {names[place]} is extra" if part == "column" else ""
                self._differ(Kind.EXTRA, extra, "absent", show(in_python[place]), cause)

    def _items_in_order(self, r: RValue, python: RValue, path: Path) -> None:
        in_r = shapes.items_of(r)
        in_python = shapes.items_of(python)
        if len(in_r) != len(in_python):
            self._differ_in_shape(r, python, path)
            return
        if "" not in python.attribute("names") or not python.is_frame:
            names = (*path, Aspect("names({})"))
            self._labels(axes_of(r)[-1], axes_of(python)[-1], names)
        for step, item, our_item in zip(
            item_steps(part_names(r), len(in_python)), in_r, in_python, strict=True
        ):
            self._add_part(item, r, our_item, (*path, step))
        self._attributes(r, python, path)

    def _arrays(self, r: RValue, python: RValue, path: Path) -> None:
        rank = len(shapes.shape_of(r))
        if rank > 2:
            python = shapes.unstacked(python, rank)
        axes = _paired_axes(r, python)
        if axes is None:
            self._differ_in_shape(r, python, path)
            return
        if class_mismatch(r, python):
            sides = (
                show(x.attributes["class"]) if "class" in x.attributes else x.type
                for x in (r, python)
            )
            self._differ(Kind.CLASS, (*path, Aspect("class({})")), *sides)
            return
        self._attributes(r, python, path)
        in_r, in_python = axes
        order = labels.term_order(in_r[0], in_python[0]) if in_r else None
        if order is not None:
            cells = np.arange(python.size).reshape(len(order), -1, order="F")
            python = shapes.take(python, cells[order].ravel("F"))
            in_python[0] = Axis()
        for pair in zip(in_r, in_python, _label_paths(path, len(in_python)), strict=True):
            self._labels(*pair)
        self.differences += labels.swapped_names(in_r, in_python, path)
        self.differences += time_differences(r, python, path)
        # No tolerance makes one position as good as the next.
        are_positions = any(is_within(path, each) for each in self.selection.positions)
        rules = Rules(nan_is_na=self.rules.nan_is_na) if are_positions else self.rules
        agreement = self._compare_elements(r, python, rules)
        self.largest = max(self.largest, agreement.largest)
        if not agreement.same.all():
            self._list_elements(agreement, r.attribute("dim"), path)

    def _compare_elements(self, r: RValue, python: RValue, rules: Rules) -> Agreement:
        if self.long_vectors is None or r.size < _LONG:
            return compare_elements(r, python, rules)
        key = (
            id(r.data),
            id(python.data),
            rules,
            repr(r.attribute("levels") + python.attribute("levels")),
        )
        if key not in self.long_vectors:
            # The data is kept too, so that no other takes its `id`.
            self.long_vectors[key] = compare_elements(r, python, rules), r.data, python.data
        return self.long_vectors[key][0]

    def _list_elements(self, agreement: Agreement, dim: list[int], path: Path) -> None:
        wrong = np.flatnonzero(~agreement.same)
        cause = _cause(agreement, dim, self.lengths())
        for position in wrong[:LISTED]:
            subscripts = np.unravel_index(position, dim or [agreement.r.size], "F")
            place = (*path, Cell(tuple(map(int, subscripts)))) if agreement.r.size > 1 else path
            sides = (show_compared(side, position) for side in (agreement.r, agreement.python))
            why = causes.NA_AGAINST_NAN if agreement.unlike_nan[position] else cause
            self._differ(Kind.VALUE, place, *sides, cause=why)  # type: ignore[misc]
        if len(wrong) > LISTED:
            self._differ(
                Kind.VALUE, (*path, Cell()), f"{len(wrong) - LISTED} more values", "others"
            )

    def _attributes(self, r: RValue, python: RValue, path: Path) -> None:
        if not (r.attributes and python.attributes):
            return
        self.differences += attribute_differences(r, python, path, self.rules.is_lenient)
        for name in shared_attributes(r, python):
            aspect = Aspect(f"attr({{}}, {name!r})")
            self._add_part(r.attributes[name], r, python.attributes[name], (*path, aspect))


def _as_lists(r: RValue, python: RValue) -> tuple[RValue, RValue]:
    """Make a list of a table that stands against a list."""
    is_table = [len(shapes.shape_of(side)) == 2 for side in (r, python)]
    is_list = [side.type is RType.LIST for side in (r, python)]
    # Without labels, Python goes through a matrix or nested lists row by row.
    by_row = not python.is_frame and axes_of(python)[-1].labels is None
    if is_table == [True, False] and is_list[1]:
        return shapes.as_columns(shapes.transposed(r) if by_row and not r.is_frame else r), python
    if is_table == [False, True] and is_list[0]:
        return r, shapes.as_columns(shapes.transposed(python) if by_row else python)
    return r, python


def _is_one_row(frame: RValue, vector: RValue) -> bool:
    """Say whether a vector's elements stand for the columns of a data frame."""
    if row_count(frame) != 1 or frame.size != vector.size:
        return False
    label = axes_of(vector)[0].labels
    is_named = label is not None and isinstance(label[0], str)
    return frame.size != 1 or (is_named and has_automatic_rows(frame))


def _row_names(path: Path) -> Path:
    return (*path, Aspect("rownames({})"))


def _label_paths(path: Path, rank: int) -> list[Path]:
    if rank == 1:
        return [(*path, Aspect("names({})"))]
    return [(*path, Aspect(f"dimnames({{}})[[{axis + 1}]]")) for axis in range(rank)]


def _paired_axes(r: RValue, python: RValue) -> tuple[list[Axis], list[Axis]] | None:
    """Return the axes that stand against each other, or None if the shapes differ."""
    in_r = shapes.shape_of(r)
    in_python = shapes.shape_of(python)
    if in_r == in_python:
        return axes_of(r), axes_of(python)
    # A vector stands for a matrix of one row or one column.
    is_flat = min(len(in_r), len(in_python)) == 1 and r.size == python.size
    if not is_flat or max(in_r) != max(in_python) or max(in_python) != r.size:
        return None
    if r.size > 1:
        return [axes_of(r)[in_r.index(r.size)]], [axes_of(python)[in_python.index(r.size)]]
    # A lone element's label may be that of its row or that of its column.
    pairs = list(itertools.product(axes_of(r), axes_of(python)))
    agreeing = (pair for pair in pairs if not label_differences(*pair, ("",)))
    their_axis, our_axis = next(agreeing, pairs[0])
    return [their_axis], [our_axis]


def _lacks_na_group(r: RValue, python: RValue) -> bool:
    """Say whether R's extra rows are those with NA in a first column that has none in Python."""
    if not (r.size and python.size):
        return False
    dropped = row_count(r) - row_count(python)
    return dropped == np.count_nonzero(r.data[0].missing) and not python.data[0].missing.any()


def _cause(agreement: Agreement, dim: list[int], lengths: Collection[int]) -> str:
    r = agreement.r
    python = agreement.python
    if "class" in r.attributes:
        return ""
    if {r.type, python.type} <= NUMBERS - {RType.COMPLEX}:
        return causes.numeric_cause(r.elements, python.elements, dim, lengths)
    is_permuted = sorted(map(str, r.elements)) == sorted(map(str, python.elements))
    return causes.OTHER_ORDER if r.type is python.type and is_permuted else ""
