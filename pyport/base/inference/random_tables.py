"""Random tables with given margins, by Patefield's (1981) algorithm AS 159.

It is in Applied Statistics 30, 91-97. Each cell is hypergeometric given the cells before it, and is
found by inversion, outwards from its mean.
"""

import math
from collections.abc import Callable

import numpy as np

from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.random.source import Source, draw_in_pieces, uniform
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatVector, IntMatrix, IntVector, Words
from pyport.semantics.numbers import format_numbers
from pyport.semantics.types import Bools

# A table of this many logarithms is kept.
MOST_COUNTED = 10**8


def log_factorials(total: int) -> FloatVector:
    """Return the logs of 0! to `total`!, added up one by one as in the algorithm."""
    if total > MOST_COUNTED:
        raise ValueError(f"The counts must add up to at most {MOST_COUNTED}, not {total}.")
    return np.append(0.0, np.log(np.arange(1, total + 1)).cumsum())


def _cell(source: Source, row: int, column: int, total: int, logs: FloatVector) -> int:
    """Draw how many of `total` cases are in both a row and a column of these sizes."""
    neither = total - row - column
    start = int(row * (column / total) + 0.5)
    margins = logs[row] + logs[total - row] + logs[total - column] + logs[column]
    cells = logs[start] + logs[column - start] + logs[row - start] + logs[neither + start]
    at_start = math.exp(margins - cells - logs[total])
    target = uniform(source)
    while True:
        above = below = start
        at_above = at_below = reached = at_start
        if reached >= target:
            return start
        while above < min(row, column) or below > max(0, -neither):
            if above < min(row, column):
                at_above *= (column - above) * (row - above) / ((above + 1) * (neither + above + 1))
                above += 1
                reached += at_above
                if reached >= target:
                    return above
            if below > max(0, -neither):
                at_below *= below * (neither + below) / ((column - below + 1) * (row - below + 1))
                below -= 1
                reached += at_below
                if reached >= target:
                    return below
        # Rounding has left the probabilities short of the target.
        target = reached * uniform(source)


def _table(
    source: Source, rows: IntVector, columns: IntVector, logs: FloatVector, cells: IntVector
) -> None:
    """Fill `cells`, which has the columns end to end. The last row holds what is yet to place."""
    height = len(rows)
    for j in range(len(columns)):
        cells[j * height + height - 1] = columns[j]
    unplaced = len(logs) - 1
    for i in range(height - 1):
        in_row = int(rows[i])
        total = unplaced
        unplaced -= in_row
        for j in range(len(columns)):
            last = j * height + height - 1
            in_column = int(cells[last])
            count = in_row
            if total > 0 and j < len(columns) - 1:
                count = _cell(source, in_row, in_column, total, logs)
            cells[j * height + i] = count
            cells[last] -= count
            in_row -= count
            total -= in_column


@kernel
def _tables(
    out: IntMatrix,
    rows: IntVector,
    columns: IntVector,
    logs: FloatVector,
    words: Words,
    scale: float,
    used: IntVector,
) -> int:
    source = Source(words, scale, used)
    for i in range(len(out)):
        start = used[0]
        _table(source, rows, columns, logs, out[i])
        if used[0] > len(words):
            used[0] = start
            return i
    return len(out)


def simulate_tables(
    rows: IntVector,
    columns: IntVector,
    count: int,
    statistic: Callable[[IntMatrix], FloatVector],
    rng: RNG | None,
) -> FloatVector:
    """Return a statistic of `count` tables with these margins, drawn as by R's `r2dtable`.

    `statistic` gets many tables at once, each as a row that has its columns end to end.
    """
    logs = log_factorials(int(rows.sum()))
    size = len(rows) * len(columns)
    statistics = np.empty(count)

    def fill_piece(piece: slice, words: Words, scale: float, used: IntVector) -> int:
        tables = np.empty((piece.stop - piece.start, size), np.int64)
        made = _tables(tables, rows, columns, logs, words, scale, used)
        statistics[piece][:made] = statistic(tables[:made])
        return made

    rng = resolve_rng(rng)
    with rng.lock:
        draw_in_pieces(fill_piece, count, size, rng.stream)
    return statistics


def monte_carlo_p_value(is_as_extreme: Bools) -> float:
    """The observed data count as one more replicate."""
    return (1 + int(is_as_extreme.sum())) / (len(is_as_extreme) + 1)


def simulated_method(method: str, replicates: int) -> str:
    [count] = format_numbers([float(replicates)])
    return f"{method} with simulated p-value\n\t (based on {count} replicates)"
