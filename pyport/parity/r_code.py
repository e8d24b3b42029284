"""R values as R source that gives them back exactly."""

import math

from pyport.parity.values import RValue

_TYPED_NA = {"logical": "NA", "integer": "NA_integer_", "double": "NA_real_"}


def r_string(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped) + '"'


def r_name(name: str) -> str:
    """`name` as a symbol, whatever it holds."""
    is_plain = name.isascii() and name[:1].isalpha() and name.replace(".", "_").isidentifier()
    return name if is_plain else "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def r_function(text: str, is_code: bool) -> str:
    return f"({text})" if is_code else r_name(text)


def r_code(value: RValue) -> str:
    if value.type == "NULL":
        return "NULL"
    if value.type == "function":
        return r_function(*value.data[1:])
    if value.type == "list":
        bare = f"list({', '.join(map(r_code, value.data))})"
    else:
        pairs = zip(value.elements.tolist(), value.missing, strict=True)
        na = _TYPED_NA.get(value.type, "NA_character_")
        elements = [na if is_missing else _literal(value.type, x) for x, is_missing in pairs]
        bare = f"c({', '.join(elements)})" if elements else f"{value.type}(0)"
        bare = elements[0] if len(elements) == 1 else bare
    attributes = "".join(f", {r_name(k)} = {r_code(v)}" for k, v in value.attributes.items())
    return f"structure({bare}{attributes})" if attributes else bare


def _literal(kind: str, element: float | str) -> str:
    if isinstance(element, str):
        return r_string(element)
    if kind != "double":
        return f"{element}L" if kind == "integer" else str(bool(element)).upper()
    if math.isfinite(element):
        # R misreads a few of Python's shortest forms, but never 17 digits.
        return f"{element:.17g}"
    return "NaN" if math.isnan(element) else "Inf" if element > 0 else "-Inf"
