"""Names and strings, written so that R's parser reads them back as they are."""

from pyport.semantics.names import make_names

_ESCAPES = str.maketrans({
    "\\": r"\\", "\a": r"\a", "\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t",
    "\v": r"\v",
})  # fmt: skip


def quote_name(name: str) -> str:
    """Put a name in backticks unless it is syntactic."""
    return name if make_names([name]) == [name] else _quoted(name, "`")


def quote_string(text: str, escapes_invisible: bool = True) -> str:
    """R's `deparse` does not escape an invisible character, such as a no-break space."""
    quoted = _quoted(text, '"')
    if not escapes_invisible:
        return quoted
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)


def _quoted(text: str, quote: str) -> str:
    return quote + text.translate(_ESCAPES).replace(quote, "\\" + quote) + quote
