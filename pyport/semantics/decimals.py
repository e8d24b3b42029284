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

from pyport.runtime.kernels import kernel
from pyport.runtime.signatures import ByteVector, IntMatrix, IntVector
from pyport.semantics.cells import Bytes, Cells
from pyport.semantics.long_double import loops
from pyport.semantics.long_double.arrays import (
    IS_X86,
    LongDoubles,
    as_double,
    as_long_double,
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
_ZERO = ord("0")
# Threads wait for each other between calls of NumPy, so a batch is as large as the cache allows.
DECIMALS_AT_ONCE = 2**16
# What NumPy takes to scan a batch.
_SECONDS_A_BATCH = 2e-4
_SECONDS_A_CELL = 2e-7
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


class _Parts(NamedTuple):
    """Each cell's last state, and its number as `signs * mantissas * 10 ** exponents`."""

    verdicts: Ints
    signs: Ints
    # These wrap around where they have more than `_EXACT_DIGITS` digits.
    mantissas: Ints
    lengths: Ints
    exponents: Ints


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
    for first in range(0, len(cells), DECIMALS_AT_ONCE):
        batch = slice(first, first + DECIMALS_AT_ONCE)
        lengths = cells[batch].lengths
        if lengths.max() <= _SHORT:
            yield batch
            continue
        _, bits = np.frexp(np.maximum(lengths, _SHORT))
        for size in np.unique(bits):
            yield first + np.flatnonzero(bits == size)


def _parse_batch(cells: Cells, dec: str) -> Numbers:
    verdicts, signs, gathered, lengths, exponents = _find_parts(cells, dec)
    kinds = np.full(len(cells), Kind.OTHER, np.uint8)
    kinds[verdicts == _State.BLANK.value] = Kind.MISSING
    is_whole = verdicts == _State.WHOLE.value
    is_number = is_whole | (verdicts == _State.DECIMAL.value)
    if not is_number.any():
        return Numbers(np.zeros(len(cells)), kinds)

    mantissas = gathered.view(np.uint64)
    kinds[is_number] = Kind.DOUBLE
    if lengths.max() <= 15 and exponents.min() >= -4 and exponents.max() <= 0:
        # Such a quotient is never so near a tie that rounding it twice would matter.
        values = mantissas.astype(np.float64) / _SMALL_POWERS.take(-exponents)
    else:
        values = np.zeros(len(cells))
        is_long = is_number & (lengths > _EXACT_DIGITS)
        kinds[is_number & ~is_long & (mantissas >= FIRST_INEXACT)] = Kind.INEXACT
        rest: slice | Bools = slice(None)
        if has_loop(values):
            loops.decimals(gathered, exponents, values)
            rest = is_long | (is_number & (np.abs(exponents) > _EXACT_EXPONENT))
        wide = as_long_double(mantissas[rest])
        with np.errstate(all="ignore"):
            if is_long.any():
                rounded = _long_mantissas(cells[is_long], dec)
                wide[is_long[rest]] = rounded
                kinds[np.flatnonzero(is_long)[as_double(rounded) >= FIRST_INEXACT]] = Kind.INEXACT
            values[rest] = _scaled(wide, exponents[rest], lengths[rest])
    kinds[is_whole & (values <= LARGEST_INTEGER)] = Kind.INTEGER
    values *= signs
    return Numbers(values, kinds)


def _find_parts(cells: Cells, dec: str) -> _Parts:
    """Follow the transitions, cell by cell in machine code or else for all cells in step."""
    if _walk.module.load_for(_SECONDS_A_BATCH + _SECONDS_A_CELL * len(cells)):
        parts = np.empty((len(_Parts._fields), len(cells)), np.int64)
        starts = np.ascontiguousarray(cells.starts)
        _walk(starts, np.ascontiguousarray(cells.ends), cells.buffer, _transitions(dec), parts)
        return _Parts(*parts)
    digits, states = _scan(cells, dec)
    in_mantissa = states <= _State.FRACTION_DIGIT.value
    return _Parts(
        verdicts=states[-1].astype(np.int64),
        signs=np.where((states == _State.MINUS.value).any(axis=0), -1, 1),
        mantissas=_gather(digits, in_mantissa, np.zeros(len(cells), np.int64)),
        lengths=_count(in_mantissa),
        exponents=_exponents(digits, states) - _count(states == _State.FRACTION_DIGIT.value),
    )


@kernel
def _walk(
    starts: IntVector, ends: IntVector, buffer: ByteVector, transitions: ByteVector, out: IntMatrix
) -> None:
    """Fill the rows of `out` with the `_Parts`."""
    for cell in range(len(starts)):
        position = starts[cell]
        end = ends[cell]
        state = np.int64(_State.START.value)
        mantissa = np.int64(0)
        length = places = exponent = 0
        sign = exponent_sign = 1
        while state < _State.BLANK.value:
            character = _byte_at(buffer, position) if position < end else np.int64(0)
            state = _byte_at(transitions, 256 * state + character)
            first = position
            position += 1
            if state <= _State.FRACTION_DIGIT.value:
                # Further digits leave the state as it is.
                mantissa = 10 * mantissa + (character - _ZERO)
                while position < end and 0 <= _byte_at(buffer, position) - _ZERO <= 9:
                    mantissa = 10 * mantissa + (_byte_at(buffer, position) - _ZERO)
                    position += 1
                length += position - first
                if state == _State.FRACTION_DIGIT.value:
                    places = position - first
            elif state == _State.MINUS.value:
                sign = -1
            elif state == _State.EXPONENT_MINUS.value:
                exponent_sign = -1
            elif state == _State.EXPONENT_DIGIT.value:
                exponent = _longer_exponent(exponent, character - _ZERO)
        out[0, cell] = state
        out[1, cell] = sign
        out[2, cell] = mantissa
        out[3, cell] = length
        out[4, cell] = exponent_sign * exponent - places


def _byte_at(buffer: Bytes, position: np.int64) -> np.int64:
    """An unsigned subscript spares machine code the test for a negative one."""
    return np.int64(buffer[np.uint64(position)])


def _longer_exponent(size: Any, digit: Any) -> Any:
    """Append a digit, which R ignores if the exponent is already out of all range."""
    return size + (size < 9999) * (9 * size + digit)


def _long_mantissas(cells: Cells, dec: str) -> LongDoubles:
    """Gather the digits in long double, which rounds at each of them."""
    digits, states = _scan(cells, dec)
    zeros = as_long_double(np.zeros(len(cells)))
    return _gather(digits, states <= _State.FRACTION_DIGIT.value, zeros)


def _scan(cells: Cells, dec: str) -> tuple[Bytes, Bytes]:
    """Return the bytes as digits, and the states, with a row for each step until all is decided."""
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
    return np.array(characters) - _ZERO, np.array(states)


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
        sizes = np.where(is_digit, _longer_exponent(sizes, digit), sizes)
    is_negative = (states[:, written] == _State.EXPONENT_MINUS.value).any(axis=0)
    exponents[written] = np.where(is_negative, -sizes, sizes)
    return exponents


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
