"""Places in a value. A path is a tuple of steps, and prints as R's way to get there."""

import re
from dataclasses import dataclass
from typing import Any, TypeAlias

from pyport.parity.values.rvalue import RType, RValue


@dataclass(frozen=True)
class Cell:
    """An element of a vector or an array, by its 0-based subscripts; with none, several."""

    subscripts: tuple[int, ...] = ()


@dataclass(frozen=True)
class Aspect:
    """Something about a value, such as its length. `{}` in the template stands for the value."""

    template: str


# A path starts with the value's name. After that, a name or a 0-based number is an item of a list.
Step: TypeAlias = str | int | Cell | Aspect
Path: TypeAlias = tuple[Step, ...]
# As users give one: in R's notation, such as "fit$rows", or as a tuple of names and positions.
GivenPath: TypeAlias = str | int | tuple[str | int, ...]

RESULT: Path = ("result",)
_STEP = re.compile(r"\$(?:`([^`]*)`|([^$\[]+))|\[\[(\d+)\]\]|\[(\d+(?:, *\d+)*)\]")


def render(path: Path) -> str:
    text = str(path[0])
    for step in path[1:]:
        match step:
            case Aspect(template):
                text = template.replace("{}", text, 1)
            case Cell(subscripts):
                text += f"[{', '.join(str(i + 1) for i in subscripts) or '...'}]"
            case int():
                text += f"[[{step + 1}]]"
            case _:
                text += f"${step}"
    return text


def is_within(path: Path, outer: Path) -> bool:
    return path[: len(outer)] == outer


def item_steps(names: list[Any], count: int) -> list[Step]:
    """Return the step to each item: its name, unless that is empty or repeated."""
    if len(names) != count:
        return list(range(count))
    seen: dict[str, int] = {}
    for name in names:
        seen[name] = seen.get(name, 0) + 1
    return [name if name and seen[name] == 1 else i for i, name in enumerate(names)]


def part_names(value: RValue) -> list[Any]:
    """Return the names of a list's items, a vector's elements or a matrix's columns."""
    dimnames = value.attributes.get("dimnames")
    if dimnames is not None and dimnames.size in (1, 2):
        return list(dimnames.data[-1].data)
    return value.attribute("names")


def parse(given: GivenPath, top_names: list[Any]) -> Path | None:
    """Return the path from "result" that a user means, or None if it is no path."""
    if isinstance(given, tuple):
        return (*RESULT, *given)
    if isinstance(given, int) or given in top_names:
        return (*RESULT, given)
    text = re.sub(r"^result(?=$|[$\[])", "", given)
    if text[:1] not in ("", "$", "["):
        text = f"${text}"
    if _STEP.sub("", text):
        return None
    steps: list[Step] = []
    for quoted, name, item, cell in _STEP.findall(text):
        if cell:
            steps.append(Cell(tuple(int(number) - 1 for number in cell.split(","))))
        else:
            steps.append(int(item) - 1 if item else quoted or name)
    return (*RESULT, *steps)


def resolve(option: str, given: GivenPath, result: RValue) -> Path:
    """Return the path to a part of R's result, or raise an error that lists the parts."""
    path = parse(given, part_names(result))
    resolved = RESULT
    value = result
    for step in path[1:] if path else [""]:
        names = part_names(value)
        steps = item_steps(names, len(names) or value.size)
        if isinstance(step, int) and 0 <= step < len(steps):
            step = steps[step]
        if step not in steps:
            raise ValueError(
                f"{option} must name parts of R's result, but {given!r} is not among those of "
                f"{render(resolved)}: {names[:50]}."
            )
        resolved = (*resolved, step)
        value = (
            value.data[steps.index(step)] if value.type is RType.LIST else RValue.of(RType.LIST, [])
        )
    return resolved
