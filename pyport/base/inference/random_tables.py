"""Random tables with given margins, by Patefield's (1981) algorithm AS 159.

It is in Applied Statistics 30, 91-97. Each cell is hypergeometric given the cells before it, and is
found by inversion, outwards from its mean.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from pyport.base.random.rng import RNG, resolve_rng
from pyport.base.random.source import Source, draw_in_pieces, uniform
from pyport.base.random.stream import Stream
from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import FloatVector, IntMatrix, IntVector, Words
from pyport.runtime.threads import run, slices, thread_count
from pyport.semantics.numbers import format_numbers
from pyport.semantics.types import Bools, Floats

# A table of this many logarithms is kept.
MOST_COUNTED = 10**8
_WORDS_A_PIECE = 2**14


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
    reach = max(min(row, column) - start, start - max(0, -neither))
    while True:
        at_above = at_below = reached = at_start
        if reached >= target:
            return start
        # The table at `start`. Past either end a factor is 0, so that side adds nothing more.
        a, b, c, d = float(start), float(row - start), float(column - start), float(neither + start)
        for step in range(1, reach + 1):
            at_above *= (b + 1 - step) * (c + 1 - step) / ((a + step) * (d + step))
            reached += at_above
            if reached >= target:
                return start + step
            at_below *= (a + 1 - step) * (d + 1 - step) / ((b + step) * (c + step))
            reached += at_below
            if reached >= target:
                return start - step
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

    def fill(out: Floats, piece: slice, words: Words, scale: float, used: IntVector) -> int:
        tables = np.empty((piece.stop - piece.start, size), np.int64)
        made = _tables(tables, rows, columns, logs, words, scale, used)
        # NumPy is slow along a short axis, so the tables lie side by side.
        out[piece][:made] = statistic(np.asfortranarray(tables[:made]))
        return made

    rng = resolve_rng(rng)
    with rng.lock:
        free_cells = (len(rows) - 1) * (len(columns) - 1)
        done = _fill_on_threads(partial(fill, statistics), count, free_cells, rng.stream)
        draw_in_pieces(partial(fill, statistics[done:]), count - done, size, rng.stream)
    return statistics


def _fill_on_threads(
    fill: Callable[[slice, Words, float, IntVector], int],
    count: int,
    free_cells: int,
    stream: Stream,
) -> int:
    """Draw tables for as long as each takes one word a free cell, and return how many that was.

    All but the sparsest tables do, and then it is known at which word each piece will start.
    """
    if count * free_cells <= _WORDS_A_PIECE:
        return 0
    at_once = math.ceil(_WORDS_A_PIECE / free_cells)

    def fills_exactly(piece: slice, words: Words) -> bool:
        used = np.zeros(1, np.int64)
        made = fill(piece, words, stream.generator.scale, used)
        return made * free_cells == used.item() == len(words)

    for batch in slices(0, count, 4 * thread_count() * at_once):
        pieces = slices(batch.start, batch.stop, at_once)
        words = stream.peek((batch.stop - batch.start) * free_cells)
        shares = [words[part] for part in slices(0, len(words), at_once * free_cells)]
        jobs = zip(pieces, shares, strict=True)
        if not all(run(lambda job: fills_exactly(*job), jobs, "tables", uses_blas=False)):
            return int(batch.start)
        stream.skip(len(words))
    return count


def sums_in_order(terms: Floats) -> Floats:
    """Add up each row from left to right, as R does, since rounding decides the ties."""
    # NumPy adds in pairs, but it has to subtract in order.
    sums: Floats = -np.subtract.reduce(terms, axis=1, initial=0)
    return sums


def monte_carlo_p_value(is_as_extreme: Bools) -> float:
    """The observed data count as one more replicate."""
    return (1 + int(is_as_extreme.sum())) / (len(is_as_extreme) + 1)


def simulated_method(method: str, replicates: int) -> str:
    [count] = format_numbers([float(replicates)])
    return f"{method} with simulated p-value\n\t (based on {count} replicates)"
