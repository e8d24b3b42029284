"""A copy of a project's folder, in which one script runs."""

import contextlib
import os
import shutil
import stat
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Self

import platformdirs

from pyport.parity.bridge.installation import temporary_variables
from pyport.parity.sandbox import journal

MOST_BYTES = 10**9
MOST_FILES = 20_000
# Windows lets any user link a folder, but not a file. The journal cannot see through a hard link.
_CAN_LINK_FILES = sys.platform != "win32"
# There the files that lie directly in the folders above the root are copied, up to this size.
_MOST_BYTES_ABOVE = 20_000_000
_LINKED = ".git", ".hg", ".svn", "renv", "node_modules"
_ENVIRONMENT_MARKS = "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"
_CACHE_VARIABLES = "XDG_CACHE_HOME", "MPLCONFIGDIR", "NUMBA_CACHE_DIR", "PYPORT_CACHE_DIR"


class Sandbox:
    """On entry `root` is copied into `scratch`. On exit all that the script wrote is undone.

    The paths in `share` are linked instead of copied. The files in `without`, named as `written`
    names them, are left out.
    """

    def __init__(
        self, root: Path, scratch: Path, share: Collection[Path] = (), without: Collection[str] = ()
    ) -> None:
        self._root = root.resolve()
        self._scratch = scratch.resolve()
        self._copy = self._scratch / "copy"
        self._share = {path.resolve() for path in share}
        self._without = {Path(os.path.normpath(self._root / name)) for name in without}
        self._copied: dict[Path, tuple[int, ...]] = {}
        self.variables = temporary_variables(self._scratch / "tmp") | {
            journal.SCRATCH: self._scratch.as_posix(),
            journal.EXEMPT: "\n".join(_exempt_folders(self._root)),
        }

    def __enter__(self) -> Self:
        entries = self._entries()
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self._clean)
            for name in ("journal", "tmp"):
                (self._scratch / name).mkdir(parents=True)
            self.inside(self._root).mkdir(parents=True)
            for ancestor in self._root.parents:
                self._link_children(ancestor)
            for path in entries:
                self._place(path)
            self._copied = {path: _version(path) for path in _files(self._copy)}
            on_failure.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            self._clean()
        except KeyboardInterrupt:
            # The user's files must not stay half restored.
            self._clean()
            raise

    def inside(self, real: Path) -> Path:
        """Return where a real path lies in the copy. One on another drive stays where it is."""
        real = real.resolve()
        if real.is_relative_to(self._root.anchor):
            return self._copy / real.relative_to(self._root.anchor)
        return real

    def outside(self, path: Path) -> Path:
        """Return the real path for one in the copy, and any other path as it is."""
        if path.absolute().is_relative_to(self._copy):
            return self._root.anchor / path.absolute().relative_to(self._copy)
        return path

    def written(self) -> dict[str, bytes]:
        """Return each file that was created or rewritten, by its path from the root."""
        paths = {x for x in _files(self._copy) if _version(x) != self._copied.get(x)}
        for backup in journal.backups(self._scratch):
            if backup.is_new_folder:
                paths.update(_files(backup.path))
            elif backup.path.is_file() and backup.has_changed:
                paths.add(backup.path)
        # Where a file was written both in the copy and by its real path, the later one counts.
        in_order = sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path))
        return {self.name_of(path): path.read_bytes() for path in in_order}

    def check_reads(self, since_ns: int) -> None:
        """Refuse a script that read, beyond its copy, what the other script may have written."""
        for path, modified_ns in journal.reads(self._scratch).items():
            if path in self._without:
                raise ValueError(
                    f"The Python script must compute {self.name_of(path)}, which the R script "
                    f"writes, but it reads the {path} that an earlier run left."
                )
            if modified_ns > since_ns:
                raise ValueError(
                    f"The Python script must not read what changes during the comparison, but it "
                    f"reads {path}, which the R script or another program has just written."
                )

    def name_of(self, path: Path | str) -> str:
        """Return the path from the root, for one in the copy or beyond it."""
        return path_from(self._root, self.outside(Path(path)))

    def _is_linked(self, path: Path) -> bool:
        if journal.is_link(path) or not self._share.isdisjoint([path, *path.parents]):
            return True
        if not os.access(path, os.R_OK):
            return True
        if not path.is_dir():
            return not path.is_file()
        is_environment = any(os.path.exists(path / mark) for mark in _ENVIRONMENT_MARKS)
        return is_environment or path.name in _LINKED

    def _walk(self, folder: Path) -> Iterator[Path]:
        for path in folder.iterdir():
            if path.name != "__pycache__" and path != self._scratch and path not in self._without:
                yield path
                if not self._is_linked(path) and path.is_dir():
                    yield from self._walk(path)

    def _entries(self) -> list[Path]:
        entries = []
        sizes: Counter[str] = Counter()
        counts: Counter[str] = Counter()
        total = 0
        for path in self._walk(self._root):
            entries.append(path)
            top = path.relative_to(self._root).parts[0]
            size = 0 if self._is_linked(path) else path.stat().st_size
            total += size
            sizes[top] += size
            counts[top] += 1
            if total > MOST_BYTES or len(entries) > MOST_FILES:
                largest, _ = (sizes if total > MOST_BYTES else counts).most_common(1)[0]
                raise ValueError(
                    f"Each script runs in a copy of {self._root}, which must hold at most "
                    f"{MOST_BYTES / 1e9:g} GB and {MOST_FILES:,} files, but it holds more, above "
                    f"all in {largest}: link that instead with --share {self._root / largest} "
                    "(share= in assert_scripts), or move the scripts to a folder of their own."
                )
        return entries

    def _link_children(self, ancestor: Path) -> None:
        with contextlib.suppress(PermissionError):
            for path in ancestor.iterdir():
                if path not in self._without and not self._root.is_relative_to(path):
                    # What the system keeps to itself, or has just removed, is left out.
                    with contextlib.suppress(OSError):
                        if _CAN_LINK_FILES or path.stat().st_size <= _MOST_BYTES_ABOVE:
                            _link(self.inside(ancestor) / path.name, path)

    def _place(self, path: Path) -> None:
        place = self.inside(path.parent) / path.name
        if path.is_symlink():
            target = Path(os.path.realpath(path))
            _link(place, self.inside(target) if _CAN_LINK_FILES else target)
        elif self._is_linked(path):
            _link(place, path)
        elif path.is_dir():
            place.mkdir()
        else:
            shutil.copy2(path, place)

    def _clean(self) -> None:
        journal.undo(self._scratch)
        for name in ("journal", "copy", "tmp"):
            shutil.rmtree(self._scratch / name, onerror=_remove_read_only)


def path_from(folder: Path, path: Path) -> str:
    """Return the way from `folder` to `path`, or the whole path if it is on another drive."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return path.as_posix()


def _link(place: Path, target: Path) -> None:
    if _CAN_LINK_FILES:
        place.symlink_to(target)
    elif not target.is_dir():
        shutil.copy2(target, place)
    elif sys.platform == "win32":
        import _winapi

        _winapi.CreateJunction(str(target), str(place))


def _remove_read_only(_: Callable[..., object], path: str, error: object) -> None:
    """Windows refuses to remove a file that may not be written."""
    with contextlib.suppress(OSError):
        if stat.S_ISREG(os.lstat(path).st_mode):
            os.chmod(path, stat.S_IWRITE)
            os.unlink(path)


def _version(path: Path) -> tuple[int, ...]:
    """Any write changes this. The ctime would do alone, but on Windows it is the creation's."""
    status = path.stat()
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not journal.is_link(Path(parent, name))]
        paths = (Path(parent, name) for name in names if "__pycache__" not in parent)
        yield from (path for path in paths if not path.is_symlink() and path.is_file())


def _exempt_folders(root: Path) -> list[str]:
    """List the folders that belong to the system and to libraries, and so hold no outputs."""
    home = Path(os.path.expanduser("~"))
    folders: list[str | Path] = [
        *("/dev", "/proc", "/sys", sys.prefix, sys.base_prefix, Path(__file__).parents[2]),
        *(home / name for name in (".cache", ".config", ".local", ".matplotlib")),
        *(path for path in home.glob(".*") if path.is_dir()),
        *filter(None, map(os.environ.get, _CACHE_VARIABLES)),
        platformdirs.user_cache_dir(),
    ]
    resolved = {Path(folder).resolve() for folder in folders}
    return sorted(f"{x.as_posix()}/" for x in resolved if not root.is_relative_to(x))
