"""Reads decimal numbers with R's arithmetic, many at a time.

R gathers the digits in a long double, scales that by a power of ten, and rounds to a double. It
thus rounds at least twice, and Python's `float` differs from it on a few decimals in 10,000.
"""

import enum
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport.semantics.cells import BATCH, Bytes, Cells
from pyport.semantics.long_double import loops
from pyport.semantics.long_double.arrays import (
    IS_X86,
    LongDoubles,
    as_double,
    as_long_double,
    is_emulated,
)
from pyport.semantics.long_double.sums import has_loop
from pyport.semantics.types import Bools, Floats, Ints

LARGEST_INTEGER = 2**31 - 1
# Whole numbers from here on do not all fit in a double.
FIRST_INEXACT = 2**53
# With no more digits than this, neither 64 bits nor a long double round while gathering them.
_EXACT_DIGITS = 19 if IS_X86 else min(int(np.finfo(np.longdouble).precision), 19)
# 10 ** 27 is the last power that x86's long double holds exactly.
_EXACT_EXPONENT = 27
_SHORT = 63
_SMALL_POWERS = np.array([1.0, 10.0, 100.0, 1000.0, 10000.0])
ASCII_SPACES = " \t\n\v\f\r"


class Kind(enum.IntEnum):
    """What a cell holds. A column has the greatest kind of its cells."""

    MISSING = 0
    INTEGER = 1
    DOUBLE = 2
    # A double with more digits than it can hold.
    INEXACT = 3
    OTHER = 4


class Numbers(NamedTuple):
    """`values` means nothing where a cell is missing or no number."""

    values: Floats
    kinds: Bytes


class _State(enum.IntEnum):
    """What a cell's last character was, or from BLANK on, what the whole cell proved to be."""

    WHOLE_DIGIT = 0
    FRACTION_DIGIT = enum.auto()
    START = enum.auto()
    PLUS = enum.auto()
    MINUS = enum.auto()
    LEADING_POINT = enum.auto()
    POINT = enum.auto()
    E = enum.auto()
    EXPONENT_PLUS = enum.auto()
    EXPONENT_MINUS = enum.auto()
    EXPONENT_DIGIT = enum.auto()
    TRAILING_SPACE = enum.auto()
    BLANK = enum.auto()
    WHOLE = enum.auto()
    DECIMAL = enum.auto()
    NO_NUMBER = enum.auto()


@functools.cache
def _transitions(dec: str) -> Bytes:
    """Return the state that follows each state and byte. A NUL stands for the end of the cell."""
    digits = "0123456789"
    ending = {ASCII_SPACES: _State.TRAILING_SPACE, "\0": _State.DECIMAL}
    unsigned = {digits: _State.WHOLE_DIGIT, dec: _State.LEADING_POINT}
    fraction = {digits: _State.FRACTION_DIGIT, "eE": _State.E} | ending
    exponent = {digits: _State.EXPONENT_DIGIT}
    signs = {"+": _State.PLUS, "-": _State.MINUS}
    rules = {
        _State.START: unsigned | signs | {ASCII_SPACES: _State.START, "\0": _State.BLANK},
        _State.PLUS: unsigned,
        _State.MINUS: unsigned,
        _State.WHOLE_DIGIT: fraction
        | {digits: _State.WHOLE_DIGIT, dec: _State.POINT, "\0": _State.WHOLE},
        _State.LEADING_POINT: {digits: _State.FRACTION_DIGIT},
        _State.POINT: fraction,
        _State.FRACTION_DIGIT: fraction,
        _State.E: exponent | {"+": _State.EXPONENT_PLUS, "-": _State.EXPONENT_MINUS},
        _State.EXPONENT_PLUS: exponent,
        _State.EXPONENT_MINUS: exponent,
        _State.EXPONENT_DIGIT: exponent | ending,
        _State.TRAILING_SPACE: ending,
    }
    table = np.full((len(_State), 256), _State.NO_NUMBER, np.uint8)
    for verdict in (_State.BLANK, _State.WHOLE, _State.DECIMAL):
        table[verdict] = verdict
    for state, steps in rules.items():
        for characters, following in steps.items():
            table[state, list(characters.encode())] = following
    return table.ravel()


def parse_decimals(cells: Cells, dec: str) -> Numbers:
    """Read cells such as `12`, `-0.5` and `1e-3`, which may have ASCII spaces around them."""
    numbers = Numbers(np.empty(len(cells)), np.empty(len(cells), np.uint8))
    for batch in _batches(cells):
        numbers.values[batch], numbers.kinds[batch] = _parse_batch(cells[batch], dec)
    return numbers


def _batches(cells: Cells) -> Iterator[slice | Ints]:
    """A batch costs as much as if all its cells were the longest, so long ones go apart."""
    for first in range(0, len(cells), BATCH):
        batch = slice(first, first + BATCH)
        lengths = cells[batch].lengths
        if lengths.max() <= _SHORT:
            yield batch
            continue
        _, bits = np.frexp(np.maximum(lengths, _SHORT))
        for size in np.unique(bits):
            yield first + np.flatnonzero(bits == size)


def _parse_batch(cells: Cells, dec: str) -> Numbers:
    characters, states = _scan(cells, dec)
    verdicts = states[-1]
    kinds = np.full(len(cells), Kind.OTHER, np.uint8)
    kinds[verdicts == _State.BLANK.value] = Kind.MISSING
    is_whole = verdicts == _State.WHOLE.value
    is_number = is_whole | (verdicts == _State.DECIMAL.value)
    if not is_number.any():
        return Numbers(np.zeros(len(cells)), kinds)

    digits = characters[:-1] - ord("0")
    states = states[:-1]
    in_mantissa = states <= _State.FRACTION_DIGIT.value
    lengths = _count(in_mantissa)
    mantissas = _gather(digits, in_mantissa, np.zeros(len(cells), np.uint64))
    exponents = _exponents(digits, states) - _count(states == _State.FRACTION_DIGIT.value)
    kinds[is_number] = Kind.DOUBLE
    if lengths.max() <= 15 and exponents.min() >= -4 and exponents.max() <= 0:
        # Such a quotient is never so near a tie that rounding it twice would matter.
        values = mantissas.astype(np.float64) / _SMALL_POWERS.take(-exponents)
    else:
        values = np.zeros(len(cells))
        is_long = is_number & (lengths > _EXACT_DIGITS)
        kinds[is_number & ~is_long & (mantissas >= FIRST_INEXACT)] = Kind.INEXACT
        rest: slice | Bools = slice(None)
        if is_emulated() and has_loop(values):
            values = _scaled_by_kernel(mantissas, exponents)
            rest = is_long | (is_number & (np.abs(exponents) > _EXACT_EXPONENT))
        wide = as_long_double(mantissas[rest])
        with np.errstate(all="ignore"):
            if is_long.any():
                zeros = as_long_double(np.zeros(np.count_nonzero(is_long)))
                gathered = _gather(digits[:, is_long], in_mantissa[:, is_long], zeros)
                wide[is_long[rest]] = gathered
                kinds[np.flatnonzero(is_long)[as_double(gathered) >= FIRST_INEXACT]] = Kind.INEXACT
            values[rest] = _scaled(wide, exponents[rest], lengths[rest])
    kinds[is_whole & (values <= LARGEST_INTEGER)] = Kind.INTEGER
    np.negative(values, out=values, where=(states == _State.MINUS.value).any(axis=0))
    return Numbers(values, kinds)


def _scan(cells: Cells, dec: str) -> tuple[Bytes, Bytes]:
    """Return the characters and the states, with a row for each step, until all is decided."""
    transitions = _transitions(dec)
    lengths = cells.lengths
    state = np.full(len(cells), _State.START, np.uint8)
    characters: list[Bytes] = []
    states: list[Bytes] = []
    while state.min() < _State.BLANK.value:
        step = len(states)
        character = cells.buffer[step:].take(cells.starts, mode="clip")
        character *= lengths > step
        state = transitions.take(state * np.uint16(256) + character)
        characters.append(character)
        states.append(state)
    return np.array(characters), np.array(states)


def _count(flags: Bools) -> Ints:
    counts: Ints = flags.sum(axis=0, dtype=np.min_scalar_type(len(flags))).astype(np.int64)
    return counts


def _gather(digits: Bytes, is_wanted: Bools, total: NDArray[Any]) -> NDArray[Any]:
    """Make a number of the wanted digits of each column, in order, in a `total` of zeros."""
    factors = is_wanted * np.uint8(9) + np.uint8(1)
    for factor, digit in zip(factors, digits * is_wanted, strict=True):
        total *= factor
        total += digit
    return total


def _exponents(digits: Bytes, states: Bytes) -> Ints:
    """Return the number after each cell's `e`, or 0."""
    exponents = np.zeros(digits.shape[1], np.int64)
    in_exponent = states == _State.EXPONENT_DIGIT.value
    written = np.flatnonzero(in_exponent.any(axis=0))
    if not len(written):
        return exponents
    sizes = exponents[written]
    for is_digit, digit in zip(in_exponent[:, written], digits[:, written], strict=True):
        # R ignores further digits of an exponent that is already out of all range.
        sizes = np.where(is_digit & (sizes < 9999), 10 * sizes + digit, sizes)
    is_negative = (states[:, written] == _State.EXPONENT_MINUS.value).any(axis=0)
    exponents[written] = np.where(is_negative, -sizes, sizes)
    return exponents


def _scaled_by_kernel(mantissas: NDArray[np.uint64], exponents: Ints) -> Floats:
    """Do what `_scaled` does, where both the mantissa and the power of ten are exact."""
    low = mantissas % 2**32
    high = mantissas - low
    exponents = exponents.clip(-_EXACT_EXPONENT, _EXACT_EXPONENT)
    values = np.empty(len(mantissas))
    loops.decimals(high.astype(np.float64), low.astype(np.float64), exponents, values)
    return values


def _scaled(mantissas: LongDoubles, exponents: Ints, lengths: Ints) -> Floats:
    """Return `mantissas * 10 ** exponents`, where the mantissas have `lengths` digits."""
    scaled = mantissas.copy()
    # Near the smallest doubles, R first brings the mantissa below 1, a digit at a time.
    tiny = np.flatnonzero(exponents + lengths < -300)
    for step in range(lengths[tiny].max(initial=0)):
        scaled[tiny[lengths[tiny] > step]] /= 10
    exponents[tiny] += lengths[tiny]

    powers, reciprocals = _powers_of_ten(mantissas.dtype)
    sizes = np.minimum(np.abs(exponents), len(powers) - 1)
    is_minute = exponents < -307
    scaled[is_minute] *= reciprocals[sizes[is_minute]]
    np.divide(scaled, powers[sizes], out=scaled, where=(exponents < 0) & ~is_minute)
    grown = np.flatnonzero(exponents > 0)
    # Zero stays zero even where the power has overflowed.
    grown = grown[scaled[grown].astype(bool)]
    scaled[grown] *= powers[sizes[grown]]

    values: Floats = as_double(scaled)
    largest = np.flatnonzero(values == np.finfo(np.float64).max)
    # R does not round down to the largest double.
    values[largest[scaled[largest] > values[largest]]] = np.inf
    return values


@functools.cache
def _powers_of_ten(dtype: np.dtype[Any]) -> tuple[LongDoubles, LongDoubles]:
    """Return 10 ** n and 10 ** -n as repeated squaring rounds them, up to an n that overflows."""
    powers = as_long_double([1.0]).astype(dtype)
    reciprocals = as_long_double([1.0]).astype(dtype)
    square = as_long_double(10.0)
    # Only an infinity gives no 0 here.
    while float(powers[-1] * 0) == 0:
        powers = np.append(powers, powers * square)
        reciprocals = np.append(reciprocals, reciprocals / square)
        square *= square
    return powers, reciprocals
