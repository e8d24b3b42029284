"""What a run of R depended on, as reuse.R noted it, and whether that is still the same."""

import collections
import enum
import glob
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pyport.parity.bridge.rscript import read_messages
from pyport.parity.sandbox.copy import Sandbox
from pyport.parity.scripts.observe.events import Run
from pyport.runtime.cache import digest

# These reach beyond the process from compiled code, where R cannot watch them.
_OUTWARD_PACKAGES = {
    *("curl", "RCurl", "httr", "httr2", "httpuv", "websocket", "nanonext", "ssh", "gert", "git2r"),
    *("DBI", "RODBC", "odbc", "adbcdrivermanager", "mongolite", "redux", "duckdb"),
    *("processx", "sys", "ps", "reticulate", "rJava", "V8", "JuliaCall"),
    *("uuid", "openssl", "sodium", "dqrng", "fs"),
}
_UNREPEATABLE_NAMES = {
    *("proc.time", "system.time", "Sys.getpid", "Sys.procTime", "gc.time", ".Random.seed"),
    *("date_today", "date_now", "sys_time_now", "zoned_time_now", "microbenchmark"),
}
_URL = re.compile(r"(?!file:)[a-z0-9]+://|/vsi")
_DEVICES = "/dev/", "/proc/", "/sys/"
_HARMLESS_DEVICES = "/dev/null", "/dev/stdout", "/dev/stderr"
# What changes in an edit loop. Such a file counts only if R names it.
_EDITED_SUFFIXES = ".py", ".pyi", ".ipynb", ".toml", ".md", ".txt", ".log", ".json", ".html"
_NO_DATA = "__pycache__", "renv", "node_modules"


class DependencyKind(enum.StrEnum):
    VARIABLE = "variable"
    # A file as it is, or only that a folder is there.
    PATH = "path"
    # The names in a folder, and those at any depth.
    LISTING = "listing"
    TREE = "tree"
    # A file, or all the files in a folder.
    CONTENTS = "contents"
    PATTERN = "pattern"
    # The files of a project that compiled code may have read unseen.
    DATA = "data"


class Dependency(NamedTuple):
    kind: DependencyKind
    name: str

    def state(self, keep: Path | None) -> str:
        """Return a digest, so that no variable's value is stored."""
        found: object
        if self.kind is DependencyKind.VARIABLE:
            found = sorted(os.environ.items()) if self.name == "*" else os.environ.get(self.name)
        elif self.kind in (DependencyKind.LISTING, DependencyKind.TREE, DependencyKind.PATTERN):
            found = [(path, os.path.isdir(path)) for path in self.paths(keep)]
        else:
            found = [(path, stamp(path)) for path in self.paths(keep)]
        return digest(ascii(found).encode())

    def paths(self, keep: Path | None) -> list[str]:
        match self.kind:
            case DependencyKind.VARIABLE:
                return []
            case DependencyKind.PATH:
                return [self.name]
            case DependencyKind.PATTERN:
                # Brackets may be part of a folder's name, or a class that only R's glob knows.
                wider = re.sub(r"\[[^/]*\]", "*", self.name)
                return sorted(glob.glob(wider, include_hidden=True))
            case DependencyKind.DATA:
                return sorted(_data_files(self.name, keep))
        depth = "*" if self.kind is DependencyKind.LISTING else "**"
        pattern = os.path.join(glob.escape(self.name), depth)
        return [self.name, *sorted(glob.glob(pattern, recursive=True, include_hidden=True))]

    def has_changed_since(self, start_ns: int, root: Path, keep: Path | None) -> bool:
        """Say whether R may have seen something other than what is there now."""
        if self.kind is DependencyKind.VARIABLE or (
            self.kind is DependencyKind.PATH and os.path.isdir(self.name)
        ):
            return False
        paths = self.paths(keep)
        folder = Path(self.name).parent
        if not os.path.exists(self.name) and folder.is_relative_to(root):
            # Only its folder tells that a file was removed.
            paths.append(str(folder))
        if self.kind is DependencyKind.LISTING:
            paths = [self.name]
        elif self.kind is DependencyKind.TREE:
            paths = list(filter(os.path.isdir, paths))
        times = (os.stat(path) for path in paths if os.path.exists(path))
        return any(max(each.st_ctime_ns, each.st_mtime_ns) >= start_ns for each in times)


def stamp(path: str) -> tuple[int, ...]:
    """Unlike its time of modification, a file's `ctime` cannot be set back."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    if not stat.S_ISREG(status.st_mode):
        return (status.st_mode,)
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _data_files(root: str, keep: Path | None) -> Iterator[str]:
    kept = keep and keep.resolve()
    for parent, folders, names in os.walk(root):
        is_environment = "pyvenv.cfg" in names or "conda-meta" in folders
        if is_environment or Path(parent) == kept:
            folders.clear()
            continue
        folders[:] = [x for x in folders if not x.startswith(".") and x not in _NO_DATA]
        for name in names:
            if not name.startswith(".") and not name.endswith(_EDITED_SUFFIXES):
                yield os.path.join(parent, name)


class RunDependencies:
    """What reuse.R has written into `scratch`, for a `run` in a copy of `root`."""

    def __init__(self, run: Run, root: Path, scratch: Path) -> None:
        self._root = root
        self._scratch = scratch
        self._words = {word for each in run.statements for word in each.words if word}
        self._noted: dict[str, list[str]] = collections.defaultdict(list)
        for message in read_messages(scratch / "r" / "dependencies"):
            kind, names = message.data
            self._noted[kind.data[0]] += names.data

    def obstacle(self) -> str | None:
        """Say what the script does that another run might do otherwise."""
        devices = [x for x in self._noted[DependencyKind.PATH] if x.startswith(_DEVICES)]
        in_project = (str(self._root), str(self._scratch), *_HARMLESS_DEVICES)
        reasons = [
            *self._noted["obstacle"],
            *(f"loads {x}" for x in sorted(_OUTWARD_PACKAGES.intersection(self._noted["package"]))),
            *(f"uses {x}" for x in sorted(_UNREPEATABLE_NAMES & self._words)),
            *("names a URL" for word in self._words if _URL.match(word)),
            *(f"reads {x}" for x in devices if not x.startswith(in_project)),
        ]
        if not self._noted["end"]:
            reasons.append("could not be watched to its end")
        return next(iter(reasons), None)

    def dependencies(self) -> set[Dependency]:
        sandbox = Sandbox(self._root, self._scratch)
        found = {
            Dependency(DependencyKind.VARIABLE, name)
            for name in self._noted[DependencyKind.VARIABLE]
        }
        for kind in set(DependencyKind) - {DependencyKind.VARIABLE}:
            paths = (sandbox.outside(Path(name)) for name in self._noted[kind])
            real = (str(path) for path in paths if not path.is_relative_to(self._scratch))
            found.update(Dependency(kind, x) for x in real if x not in _HARMLESS_DEVICES)
        if self._noted["compiled"]:
            found.add(Dependency(DependencyKind.DATA, str(self._root)))
            named = (os.path.join(self._root, os.path.expanduser(word)) for word in self._words)
            found.update(
                Dependency(DependencyKind.PATH, path) for path in named if os.path.isfile(path)
            )
        return found | set(self._of_startup())

    def _of_startup(self) -> Iterator[Dependency]:
        """R reads these before anything can watch it."""
        chosen = filter(None, map(os.environ.get, ("R_ENVIRON", "R_ENVIRON_USER")))
        for name in (".Renviron", "~/.Renviron", *chosen):
            file = self._root / os.path.expanduser(name)
            yield Dependency(DependencyKind.PATH, str(file))
            text = file.read_text("utf-8", "replace") if file.is_file() else ""
            yield from (
                Dependency(DependencyKind.VARIABLE, x) for x in re.findall(r"\$\{(\w+)", text)
            )
        yield Dependency(DependencyKind.PATH, "/etc/localtime")
