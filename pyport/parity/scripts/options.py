"""The options of a comparison of two scripts."""

import re
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path as FilePath, PurePosixPath

from pyport.parity.compare.paths import Path, parse
from pyport.parity.scripts.observe.events import Caught, Print, Run, Variable
from pyport.parity.scripts.sources import Script
from pyport.parity.values.rvalue import plain_name


@dataclass(frozen=True)
class Launch:
    """How the two scripts are run."""

    seed: int | None = None
    cwd: FilePath | None = None
    share: Collection[FilePath] = ()
    keep: FilePath | None = None
    timeout: float | None = None
    start_ns: int = field(default_factory=time.time_ns)

    def folder_of(self, script: Script) -> FilePath:
        return (self.cwd or script.home).resolve()

    def keep_files(self, side: str, files: Mapping[str, bytes]) -> None:
        if self.keep is None:
            return
        (self.keep / side).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            parts = ("up" if part == ".." else part for part in PurePosixPath(name).parts)
            file = self.keep.joinpath(side, *parts)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)


def _squeezed(code: str) -> str:
    return re.sub(r"\s", "", code).replace("'", '"')


def names_of(subject: Variable | Print, caught: Caught | None = None) -> set[str]:
    """Return what a user may call a variable, a print, or one value in a print."""
    names = {subject.name}
    for file, line in (subject.place, subject.statement.place):
        names |= {str(line), f"{file}:{line}", f"{PurePosixPath(file).name}:{line}"}
    if caught is not None:
        names |= {caught.name, caught.shows}
    return names


def lists(given: Iterable[str], names: Collection[str]) -> bool:
    return any(_squeezed(each) in map(_squeezed, names) for each in given)


def parts_named(given: Iterable[str], names: Collection[str], root: str) -> tuple[Path, ...]:
    """Return the paths from `root` of such names as `fit$call`."""
    paths = []
    for each in given:
        whole = _whole_of(each)
        path = parse(each.removeprefix(whole), []) if whole != each else None
        if path is not None and lists([whole], names):
            paths.append((root, *path[1:]))
    return tuple(paths)


def _whole_of(name: str) -> str:
    last_call = name.rfind(")") + 1
    return name[:last_call] + re.split(r"\$|\[\[", name[last_call:])[0]


@dataclass(frozen=True)
class Options:
    """What counts. `assert_scripts` describes these."""

    pair: Mapping[str, str] = field(default_factory=dict)
    take: Collection[str] = ()
    ignore: Collection[str] = ()
    positions: Collection[str] = ()
    rtol: float | None = None
    atol: float | None = None
    only: Collection[str] = ()
    ignore_python: Collection[str] = ()

    def __post_init__(self) -> None:
        for option in ("take", "ignore", "positions", "only", "ignore_python"):
            if isinstance(getattr(self, option), str):
                raise ValueError(f"{option} must be a list of names, not one string.")

    def check_names(self, r: Run) -> None:
        """A name that is mistyped must not pass for an option that had nothing to do."""
        known = {*r.files, *(name for each in r.statements for name in each.stores)}
        for statement in r.statements:
            known.add(str(statement.place.line))
            known.update(*map(names_of, statement.subjects))
            known.update(*(names_of(x, caught) for x in statement.prints for caught in x.caught))
        for option in ("pair", "take", "ignore", "positions", "only"):
            for name in getattr(self, option):
                if not lists([name, _whole_of(name)], known):
                    raise ValueError(
                        f"{option} must name a value of the R script, but none is called {name!r}."
                    )

    def leaves_out(self, names: Collection[str]) -> bool:
        """Say whether what R has under these names is ignored, or is not among `only`."""
        if lists(self.ignore, names):
            return True
        return bool(self.only) and not lists(map(_whole_of, self.only), names)

    def partner_of(self, names: Collection[str]) -> str | None:
        """Return the Python variable that has been paired by hand."""
        return next((python for r, python in self.pair.items() if lists([r], names)), None)

    def python_key(self, name: str) -> str:
        return plain_name(self.pair.get(name, name))
