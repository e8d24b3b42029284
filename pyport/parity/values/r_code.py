"""R values as R source that gives them back exactly."""

import math
from typing import Any

import numpy as np

from pyport.parity.values.rvalue import CATEGORIES, ESTIMATES, RType, RValue
from pyport.semantics.quoting import quote_name, quote_string

_TYPED_NA = {
    RType.LOGICAL: "NA",
    RType.INTEGER: "NA_integer_",
    RType.DOUBLE: "NA_real_",
    RType.COMPLEX: "NA_complex_",
    RType.CHARACTER: "NA_character_",
}


def r_code(value: RValue, keep_notes: bool = True) -> str:
    """Without `keep_notes`, pyport's own attributes are left out."""
    if not keep_notes:
        value = value.without_attributes(CATEGORIES, ESTIMATES)
    if value.type is RType.NULL:
        return "NULL"
    if value.type is RType.REFERENCE:
        return str(value.data.as_code())
    if value.type is RType.OPAQUE:
        return f"<{value.data.kind}>"
    if value.inherits("formula"):
        return f"as.formula({quote_string(value.data[0])})"
    if value.inherits("integer64"):
        numbers = ", ".join(f'"{number}"' for number in value.elements.view(np.int64))
        return f"bit64::as.integer64(c({numbers}))"
    attributes = [f"{quote_name(name)} = {r_code(each)}" for name, each in value.attributes.items()]
    if attributes:
        return f"structure({_bare(value)}, {', '.join(attributes)})"
    return _bare(value)


def _bare(value: RValue) -> str:
    if value.type is RType.LIST:
        return f"list({', '.join(map(r_code, value.data))})"
    elements = [
        _TYPED_NA[value.type] if is_missing else _literal(value.type, element)
        for element, is_missing in zip(value.elements.tolist(), value.missing, strict=True)
    ]
    if len(elements) == 1:
        return elements[0]
    return f"c({', '.join(elements)})" if elements else f"{value.type}(0)"


def _literal(kind: RType, element: Any) -> str:
    match kind:
        case RType.CHARACTER:
            return quote_string(element)
        case RType.LOGICAL:
            return str(bool(element)).upper()
        case RType.INTEGER:
            return f"{element}L"
        case RType.RAW:
            return f"as.raw({element})"
        case RType.COMPLEX:
            return f"complex(real = {_double(element.real)}, imaginary = {_double(element.imag)})"
    return _double(element)


def _double(number: float) -> str:
    if math.isnan(number):
        return "NaN"
    if math.isinf(number):
        return "Inf" if number > 0 else "-Inf"
    # R misreads a few of Python's shortest forms, but never 17 digits.
    return f"{number:.17g}"
