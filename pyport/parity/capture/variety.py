"""Picks the most varied of a function's calls."""

import collections
import itertools
from collections.abc import Hashable

import numpy as np

from pyport.parity.capture.calls import CapturedCall
from pyport.parity.values.rvalue import RType, RValue


def _traits(value: RValue) -> Hashable:
    """Describe a value by what tends to send code down another branch."""
    shape = value.type, tuple(value.attributes), tuple(value.attribute("class"))
    size = value.size.bit_length()
    if value.type is RType.LIST:
        return shape, size, frozenset(map(_traits, value.data[:20]))
    if value.type in (RType.INTEGER, RType.DOUBLE):
        numbers = value.elements[~value.missing]
        with np.errstate(invalid="ignore"):
            kinds = numbers < 0, numbers == 0, ~np.isfinite(numbers), numbers % 1 != 0
        has_ties = len(np.unique(numbers)) < len(numbers)
        return shape, size, value.missing.any(), has_ties, *(kind.any() for kind in kinds)
    # A lone string or logical is usually an option.
    if value.size == 1 and value.type in (RType.CHARACTER, RType.LOGICAL):
        return shape, value.elements[0]
    return shape, size, value.missing.any()


def _spread_out(calls: list[CapturedCall]) -> list[CapturedCall]:
    """Order calls so that any first few are from all over the run: 0, 4, 2, 6, 1, 5, 3, 7."""
    width = len(calls).bit_length()
    order = sorted(range(len(calls)), key=lambda i: f"{i:0{width}b}"[::-1])
    return [calls[i] for i in order]


def most_varied(calls: list[CapturedCall], limit: int) -> list[CapturedCall]:
    """Take one call of each kind in turn, and return them in the order in which R made them."""
    kinds = collections.defaultdict(list)
    for call in calls:
        arguments = tuple((given.name, _traits(given.value)) for given in call.arguments)
        kinds[arguments, call.answer.outcome].append(call)
    in_turn = itertools.zip_longest(*map(_spread_out, kinds.values()))
    ordered = filter(None, itertools.chain.from_iterable(in_turn))
    chosen = set(map(id, itertools.islice(ordered, limit)))
    return [call for call in calls if id(call) in chosen]
