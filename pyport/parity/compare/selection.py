"""Which parts of a result count, and which of them hold positions."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyport.parity.compare.paths import (
    RESULT,
    GivenPath,
    Path,
    Step,
    is_within,
    item_steps,
    parse,
    part_names,
    resolve,
)
from pyport.parity.values.rvalue import RType, RValue, is_code


@dataclass(frozen=True)
class Selection:
    """With no `only`, everything counts that `ignore` does not name."""

    only: tuple[Path, ...] = ()
    ignore: tuple[Path, ...] = ()
    positions: tuple[Path, ...] = ()

    def leaves_out(self, path: Path) -> bool:
        if any(is_within(path, ignored) for ignored in self.ignore):
            return True
        if not self.only:
            return False
        return not any(is_within(path, kept) or is_within(kept, path) for kept in self.only)

    def demanded(self, path: Path) -> set[Step]:
        """Return the steps from `path` to the parts that `only` asks for by name."""
        inner = (kept for kept in self.only if len(kept) > len(path) and is_within(kept, path))
        return {kept[len(path)] for kept in inner}

    def divides(self, path: Path) -> bool:
        """Say whether the parts of the value at `path` are treated differently."""
        named = (*self.only, *self.ignore, *self.positions)
        return any(len(other) > len(path) and is_within(other, path) for other in named)


def check_paths(option: str, paths: object) -> None:
    if isinstance(paths, str) or not isinstance(paths, Sequence):
        raise ValueError(f"{option} must be a list of names from R's list, not {paths!r}.")


def select(
    result: RValue,
    only: Sequence[GivenPath] | None,
    ignore: Sequence[GivenPath],
    positions: bool | Sequence[GivenPath],
) -> Selection:
    """Make the selection that the options of `assert_parity` ask for, from R's result."""
    if only is not None and not only:
        raise ValueError("only must be a list of names from R's list, not an empty one.")
    if isinstance(positions, bool):
        positions = [()] if positions else []
    return Selection(
        tuple(resolve("only", path, result) for path in only or ()),
        tuple(_ignored(path, result) for path in ignore),
        tuple(dict.fromkeys(resolve("positions", path, result) for path in positions)),
    )


def check_leaves_some(selection: Selection, compared: RValue) -> None:
    """Refuse a selection with which any port would agree."""
    if all(map(selection.leaves_out, selection.only or _parts(compared))):
        raise ValueError("ignore must leave some part of R's result to compare.")


def _ignored(given: GivenPath, result: RValue) -> Path:
    """A part that only Python has can be ignored too."""
    try:
        return resolve("ignore", given, result)
    except ValueError:
        path = parse(given, [])
        if path is None or not all(isinstance(step, str) for step in path):
            raise
        return path


def _parts(result: RValue) -> list[Path]:
    names = part_names(result)
    steps = item_steps(names, len(names))
    if result.type is RType.LIST:
        steps = [step for step, part in zip(steps, result.data, strict=False) if not is_code(part)]
    return [(*RESULT, step) for step in steps] or [RESULT]
