"""Keeps a short list of the nearest rows in order, within a kernel."""

from pyport.runtime.signatures import FloatVector, IntVector


def insert(values: FloatVector, rows: IntVector, size: int, value: float, row: int) -> None:
    """Insert into the first `size`, which are sorted by value and then by row.

    What falls off the end of `values` is lost.
    """
    place = size
    while place and (
        value < values[place - 1] or (value == values[place - 1] and row < rows[place - 1])
    ):
        if place < len(values):
            values[place] = values[place - 1]
            rows[place] = rows[place - 1]
        place -= 1
    if place < len(values):
        values[place] = value
        rows[place] = row
