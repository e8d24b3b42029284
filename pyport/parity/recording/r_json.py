"""R values as JSON. It depends on no library's types, so it reads the same everywhere."""

import math
from typing import Any

import numpy as np

from pyport.parity.values.rvalue import NA_INTEGER, NULL, Opaque, RType, RValue
from pyport.semantics.missing import NA

_SPECIAL = {"NaN": math.nan, "Inf": math.inf, "-Inf": -math.inf, None: NA}


def _doubles(numbers: np.ndarray) -> list[Any]:
    written: list[Any] = numbers.tolist()
    missing = RValue.of(RType.DOUBLE, numbers).missing
    for i in np.flatnonzero(~np.isfinite(numbers)):
        if np.isnan(numbers[i]):
            written[i] = None if missing[i] else "NaN"
        else:
            written[i] = "Inf" if numbers[i] > 0 else "-Inf"
    return written


def as_json(value: RValue) -> Any:
    """Write a value as `{type: elements}`, with its attributes if it has any. NA is null."""
    kind = "integer64" if value.inherits("integer64") else value.type.value
    elements: Any
    match value.type:
        case RType.NULL:
            return None
        case RType.REFERENCE:
            origin, text, meaning = value.data
            elements = [origin.label, text, meaning]
        case RType.OPAQUE:
            elements = [value.data.kind, value.data.text]
        case RType.LIST:
            elements = [as_json(item) for item in value.data]
        case RType.DOUBLE if kind == "integer64":
            elements = value.elements.view(np.int64).tolist()
        case RType.DOUBLE | RType.COMPLEX:
            elements = _doubles(value.elements.view(np.float64))
        case RType.LOGICAL | RType.INTEGER:
            elements = [None if x == NA_INTEGER else x for x in value.elements.tolist()]
        case _:
            elements = value.elements.tolist()
    if not value.attributes:
        return {kind: elements}
    return {kind: elements, "attributes": {k: as_json(x) for k, x in value.attributes.items()}}


def from_json(written: Any) -> RValue:
    if written is None:
        return NULL
    kind, elements = next(iter(written.items()))
    attributes = {name: from_json(x) for name, x in written.get("attributes", {}).items()}
    if kind == "integer64":
        return RValue(RType.DOUBLE, np.array(elements, np.int64).tobytes(), attributes)
    match RType(kind):
        case RType.OPAQUE:
            return RValue(RType.OPAQUE, Opaque(*elements), {})
        case RType.LIST:
            elements = map(from_json, elements)
        case RType.DOUBLE | RType.COMPLEX:
            doubles = np.array([_SPECIAL.get(x, x) for x in elements], np.float64)
            return RValue(RType(kind), doubles.tobytes(), attributes)
        case RType.LOGICAL | RType.INTEGER:
            elements = [NA_INTEGER if x is None else x for x in elements]
    return RValue.of(RType(kind), elements).with_attributes(attributes)
