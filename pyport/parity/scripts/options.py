"""The options of a comparison of two scripts."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from pyport.parity.compare.paths import Path, parse
from pyport.parity.scripts.events import Value
from pyport.parity.values.rvalue import plain_name


def _squeezed(code: str) -> str:
    return re.sub(r"\s", "", code).replace("'", '"')


def is_named(value: Value, name: str) -> bool:
    """Say whether a user means this R value: by its variable, its printed code or its line."""
    if name.isdigit():
        return value.line == int(name) or value.statement.first_line == int(name)
    return _squeezed(name) in (_squeezed(value.name), value.shows)


@dataclass(frozen=True)
class Options:
    """`assert_scripts` describes these. Names are those of the R script."""

    pair: Mapping[str, str] = field(default_factory=dict)
    take: Collection[str] = ()
    ignore: Collection[str] = ()
    positions: Collection[str] = ()
    rtol: float | None = None
    atol: float | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        for option in ("take", "ignore", "positions"):
            if isinstance(getattr(self, option), str):
                raise ValueError(f"{option} must be a list of names, not one string.")

    def check_names(self, values: list[Value]) -> None:
        """A name that is mistyped must not pass for an option that had nothing to do."""
        for option in ("pair", "take", "ignore", "positions"):
            for name in getattr(self, option):
                whole = re.split(r"\$|\[\[", name)[0]
                if not any(is_named(value, name) or is_named(value, whole) for value in values):
                    raise ValueError(
                        f"{option} must name a value of the R script, but none is called {name!r}."
                    )

    def partner_of(self, value: Value) -> str | None:
        """Return the Python variable that has been paired with this value by hand."""
        named = (python for r, python in self.pair.items() if is_named(value, r))
        return next(named, None) if value.is_variable or not value.shows else None

    def python_key(self, name: str) -> str:
        return plain_name(self.pair.get(name, name))


def lists(names: Collection[str], value: Value) -> bool:
    return any(is_named(value, name) for name in names)


def parts_named(names: Collection[str], value: Value) -> tuple[Path, ...]:
    """Return the paths of names such as `fit$call`, and the value's own if it is named whole."""
    root = (value.name,)
    paths: list[Path] = [root] if lists(names, value) else []
    for name in names:
        for own in filter(None, (value.name, value.shows)):
            if name.startswith((f"{own}$", f"{own}[[")):
                path = parse(name.removeprefix(own), [])
                paths += [(*root, *path[1:])] if path else []
    return tuple(paths)
