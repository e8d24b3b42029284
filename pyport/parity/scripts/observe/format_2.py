"""Reads a run from a recording of format 2, which holds R's values but no text and no files."""

from pyport.parity.scripts.observe.events import (
    Caught,
    Place,
    Print,
    Role,
    Run,
    Statement,
    Style,
    Variable,
)
from pyport.parity.values.rvalue import RType, RValue, fields

_ROLES = {"assigned": Role.COMPUTED, "loaded": Role.LOADED}
_OF_LITERALS = {"c", "list", "-", ":", "("}


def as_run(written: RValue, file: str) -> Run:
    parts = fields(written)
    run = Run([], indices=frozenset(parts["indices"].data), has_output=False)
    for number, each in enumerate(parts["statements"].data, 1):
        run.statements.append(_statement(number, fields(each), file))
    for order, printed in enumerate(x for each in run.statements for x in each.prints):
        printed.order = order
    return run


def _statement(number: int, parts: dict[str, RValue], file: str) -> Statement:
    first_line = int(parts["lines"].elements[0])
    reads, words = (frozenset(parts[key].data) for key in ("reads", "words"))
    statement = Statement(number, Place(file, first_line), reads, words, "round" in words)
    statement.random_seed = parts["random_seed"] if parts["random_seed"].size else None
    for each in parts["values"].data:
        texts, line, value, read, unrounded = each.data
        use, name, shows, label = texts.data
        place = Place(file, int(line.elements[0]))
        sources = frozenset(read.data)
        if use in _ROLES:
            role = Role.LITERAL if sources <= _OF_LITERALS else _ROLES[use]
            statement.variables.append(Variable(statement, role, name, place, value, sources))
        elif use != "printed":
            statement.plots += use == "plot"
        elif name.startswith(("'", '"')):
            text = f"{value.data[0]}\n"
            chosen = Print(statement, 0, place, name, text, Style.TEXT, sources, (text,), True)
            statement.prints.append(chosen)
        else:
            known = None if unrounded.type is RType.NULL else unrounded
            caught = Caught(name, value, known, shows, text="\0")
            shown = Print(statement, 0, place, name, f"{label} \0\n", Style.TEXT, sources, (label,))
            shown.caught.append(caught)
            statement.prints.append(shown)
    return statement
