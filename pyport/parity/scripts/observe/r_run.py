"""Reads a run of R from the lists that script_variables.R writes and a recording keeps."""

from pyport.parity.scripts.observe.events import (
    Caught,
    Extent,
    Place,
    Print,
    Role,
    Run,
    Statement,
    Style,
    Variable,
)
from pyport.parity.values.rvalue import NULL, RType, RValue, fields


class _Site:
    def __init__(self, written: RValue) -> None:
        parts = fields(written)
        self.name, file, style, self.shows, extent, self.procedure = (
            parts[key].data[0] for key in ("name", "file", "style", "shows", "extent", "procedure")
        )
        self.place = Place(file, int(parts["line"].elements[0]))
        self.style = Style(style)
        self.extent = Extent(extent)
        self.wording = tuple(filter(None, parts["wording"].data))
        self.sources = frozenset(parts["sources"].data)
        self.is_chosen = bool(parts["is_chosen"].elements[0])


def as_run(written: RValue) -> Run:
    parts = fields(written)
    sites = list(map(_Site, parts["sites"].data))
    statements = [_statement(i, each, sites) for i, each in enumerate(parts["statements"].data, 1)]
    files = {name: text.data[0].encode("latin-1") for name, text in fields(parts["files"]).items()}
    run = Run(statements, files=files, indices=frozenset(parts["indices"].data))
    run.created = tuple(parts["created"].data)
    return run


def _statement(number: int, written: RValue, sites: list[_Site]) -> Statement:
    parts = fields(written)
    file = parts["file"].data[0]
    procedure = parts["procedure"].data[0]

    def with_arguments(names: list[str] | frozenset[str]) -> frozenset[str]:
        """A procedure's arguments come from whatever its caller read."""
        is_given = not frozenset(names).isdisjoint(parts["formals"].data)
        return frozenset(names).union(parts["given"].data if is_given else ())

    def caught_at(site: _Site, value: RValue, unrounded: RValue = NULL) -> Caught:
        is_current = site.procedure == procedure and site.shows not in parts["assigned"].data
        known = None if unrounded.type is RType.NULL else unrounded
        return Caught(site.name, value, known, site.shows if is_current else "", site.extent)

    reads = with_arguments(parts["reads"].data)
    statement = Statement(number, Place(file, int(parts["line"].elements[0])), reads)
    statement.rounds = bool(parts["rounds"].elements[0])
    statement.words = frozenset(parts["words"].data)
    statement.scope = "" if procedure == "main" else procedure
    statement.files = parts["files"].data
    statement.stores = parts["stores"].data
    statement.plots = int(parts["plots"].elements[0])
    statement.random_seed = parts["random_seed"] if parts["random_seed"].size else None
    statement.calls = tuple(parts["calls"].data)
    for each in parts["variables"].data:
        texts, line, value, sources = each.data
        role, name = texts.data
        place = Place(file, int(line.elements[0]))
        variable = Variable(statement, Role(role), name, place, value, with_arguments(sources.data))
        statement.variables.append(variable)
    for each in parts["prints"].data:
        numbers, text, values = each.data
        number, order, _, _, is_called_in_branch = map(int, numbers.elements)
        site = sites[number - 1]
        caught = [caught_at(sites[x.data[0].elements[0] - 1], *x.data[1:]) for x in values.data]
        if site.style is Style.FOREIGN:
            caught = [caught_at(site, NULL)]
        # Within a function, or through one, any of the statement's inputs may be the source.
        is_plain = site.procedure == procedure and site.sources.isdisjoint(parts["functions"].data)
        sources = with_arguments(site.sources) if is_plain else reads | site.sources
        is_chosen = site.is_chosen or bool(is_called_in_branch)
        printed = Print(statement, order, site.place, site.name, text.data[0], site.style, sources)
        printed.wording, printed.is_chosen, printed.caught = site.wording, is_chosen, caught
        statement.prints.append(printed)
    return statement
