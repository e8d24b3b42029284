"""An undo log of what a script changes beyond its copy. journal.R keeps the same log for R.

Each record of the log is three fields that end in NUL: "backup", a path and a folder that holds
its old content if it had any; or "read", a path and the time of its last change.
"""

import contextlib
import filecmp
import os
import re
import shutil
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

SCRATCH = "PYPORT_SANDBOX"
EXEMPT = "PYPORT_SANDBOX_EXEMPT"
# Only so many files are watched for further growth, so that a statement's cost stays fixed.
_MOST_WATCHED = 32
_MOST_BYTES_IN_DOUBT = 50_000_000
_EVENTS = {
    *("open", "sqlite3.connect", "shutil.rmtree", "subprocess.Popen", "_winapi.CopyFile2"),
    *("os.system", "os.mkdir", "os.remove", "os.rmdir", "os.rename", "os.truncate"),
    *("os.link", "os.symlink"),
}
# These open files in compiled code, which raises no audit event.
_COMPILED_LIBRARIES = "polars.", "pyarrow.", "pandas.io.parquet"


class Stamp(NamedTuple):
    modified_ns: int
    size: int


class Backup(NamedTuple):
    """`saved` is absent if `path` was."""

    path: Path
    saved: Path

    @property
    def has_changed(self) -> bool:
        if _stamp(self.path) != _stamp(self.saved):
            return True
        # A file that was moved here brings its own time, which may be the same.
        are_files = self.path.is_file() and self.saved.is_file()
        return are_files and not filecmp.cmp(self.path, self.saved, shallow=False)

    @property
    def is_new_folder(self) -> bool:
        return self.path.is_dir() and not self.path.is_symlink() and _stamp(self.saved) is None

    def restore(self) -> None:
        if self.is_new_folder:
            shutil.rmtree(self.path)
        elif self.saved.is_dir() and not self.saved.is_symlink():
            self.path.mkdir(parents=True, exist_ok=True)
        elif self.has_changed:
            # A plain file is restored in place, which keeps its owner and its hard links.
            if self.path.is_symlink() or self.saved.is_symlink() or not self.saved.exists():
                self.path.unlink(missing_ok=True)
            if os.path.lexists(self.saved):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.saved, self.path, follow_symlinks=False)


def backups(scratch: Path) -> list[Backup]:
    # R withdraws a backup that proved needless by removing its folder.
    found = [Backup(path, Path(folder, path.name)) for path, folder in _records(scratch, "backup")]
    return [backup for backup in found if backup.saved.parent.is_dir()]


def reads(scratch: Path) -> dict[Path, int]:
    return {path: int(modified_ns) for path, modified_ns in _records(scratch, "read")}


def undo(scratch: Path) -> None:
    """Restore in reverse, so that a path's oldest backup counts. A failure stops no other."""
    with contextlib.ExitStack() as stack:
        for backup in backups(scratch):
            stack.callback(backup.restore)


def _records(scratch: Path, wanted: str) -> Iterator[tuple[Path, str]]:
    log = scratch / "journal" / "log"
    fields = iter(os.fsdecode(log.read_bytes()).split("\0")[:-1] if log.exists() else [])
    for kind, path, detail in zip(fields, fields, fields, strict=False):
        if kind == wanted:
            yield Path(path), detail


def is_link(path: Path | str) -> bool:
    """Unlike `os.path.islink`, this counts the junctions of Windows."""
    try:
        os.readlink(path)
    except (OSError, ValueError):
        return False
    return True


def _stamp(path: Path | str) -> Stamp | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return Stamp(status.st_mtime_ns, status.st_size)


class Journal:
    """The hook within the script's process."""

    def __init__(self, scratch: Path, exempt: list[Path]) -> None:
        self._folder = os.path.join(scratch, "journal")
        self._copy = os.path.join(scratch, "copy", "")
        self._exempt = tuple(os.path.join(folder, "") for folder in [scratch, *exempt])
        self._backed_up: set[str] = set()
        self._watched: dict[str, Stamp | None] = {}
        self._thread = threading.local()

    def recent(self) -> list[str]:
        """Return the files that were written since the last call."""
        stamps = {path: _stamp(path) for path in list(self._watched)}
        changed = {path: stamp for path, stamp in stamps.items() if stamp != self._watched[path]}
        idle = [(path, stamp) for path, stamp in stamps.items() if path not in changed]
        self._watched = dict([*idle, *changed.items()][-_MOST_WATCHED:])
        return [path for path in changed if os.path.isfile(path)]

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or getattr(self._thread, "is_busy", False):
            return
        self._thread.is_busy = True
        try:
            self._note(event, *arguments)
        finally:
            self._thread.is_busy = False

    def _note(self, event: str, target: Any, *rest: Any) -> None:
        if event in ("os.system", "subprocess.Popen"):
            self._command([target] if event == "os.system" else rest[0])
            return
        if not isinstance(target, str | bytes | os.PathLike):
            return
        target = os.fsdecode(target)
        if event == "open":
            self._open(os.path.realpath(target), flags=rest[1])
        elif event in ("os.truncate", "sqlite3.connect"):
            self._open(os.path.realpath(target), os.O_RDWR)
        elif event == "_winapi.CopyFile2":
            self._open(os.path.realpath(target), os.O_RDONLY)
            self._open(os.path.realpath(rest[0]), os.O_WRONLY | os.O_TRUNC)
        elif event in ("os.link", "os.symlink"):
            self._change(_entry(rest[0]))
        elif event == "os.mkdir":
            if not os.path.lexists(target):
                self._change(_entry(target))
        elif event == "os.rename":
            self._read(_entry(target))
            self._remove(_entry(target))
            self._change(_entry(rest[0]))
        # The steps of `rmtree` count from a descriptor, and its own event has covered them.
        elif rest[0] in (None, -1):
            self._remove(_entry(target))

    def _command(self, arguments: Any) -> None:
        """Another program may write to any file that its command names."""
        texts = [arguments] if isinstance(arguments, str | bytes) else arguments
        for word in re.split(r"[\s'\"<>|;()=]+", " ".join(map(os.fsdecode, texts))):
            path = os.path.realpath(word)
            if os.path.isfile(path):
                is_small = os.path.getsize(path) <= _MOST_BYTES_IN_DOUBT
                is_possible = is_small and os.access(path, os.W_OK)
            else:
                is_possible = os.path.isdir(os.path.dirname(path)) and not os.path.exists(path)
            if is_possible:
                self._change(path)

    def _open(self, path: str, flags: int) -> None:
        if os.path.exists(path) and not os.path.isfile(path):
            return
        if not flags & os.O_TRUNC:
            self._read(path)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._change(path)

    def _is_exempt(self, path: str) -> bool:
        is_foreign = (path + os.sep).startswith(self._exempt) and not path.startswith(self._copy)
        return is_foreign or "__pycache__" in path

    def _is_untouched_original(self, path: str) -> bool:
        return not (self._is_exempt(path) or path.startswith(self._copy) or path in self._backed_up)

    def _read(self, path: str) -> None:
        if not (self._is_untouched_original(path) and os.path.isfile(path)):
            return
        # A file within a folder that the script has made is its own.
        if self._backed_up.isdisjoint(map(str, Path(path).parents)):
            self._log("read", path, str(os.stat(path).st_mtime_ns))

    def _remove(self, path: str) -> None:
        self._change(path)
        if os.path.isdir(path) and not is_link(path) and not self._is_exempt(path):
            for name in os.listdir(path):
                self._remove(os.path.join(path, name))

    def _change(self, path: str) -> None:
        if not self._is_exempt(path):
            self._watched[path] = None
        if not self._is_untouched_original(path):
            return
        folder = tempfile.mkdtemp(dir=self._folder)
        if os.path.islink(path) or os.path.isfile(path):
            shutil.copy2(path, folder, follow_symlinks=False)
        elif os.path.exists(path):
            os.mkdir(os.path.join(folder, os.path.basename(path)))
        self._log("backup", path, folder)
        self._backed_up.add(path)

    def _log(self, kind: str, path: str, detail: str) -> None:
        with open(os.path.join(self._folder, "log"), "ab") as log:
            log.write(os.fsencode(f"{kind}\0{path}\0{detail}\0"))


def _entry(path: Any) -> str:
    """Resolve every link but the last, which is what gets removed or replaced."""
    folder, name = os.path.split(os.fsdecode(path).rstrip(os.sep))
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def install() -> Journal:
    """Start the journal in a process that was given a sandbox's variables."""
    exempt = list(map(Path, os.environ[EXEMPT].split("\n")))
    journal = Journal(Path(os.environ[SCRATCH]), exempt)
    sys.addaudithook(journal.audit)
    expanduser = os.path.expanduser

    def expand_and_note(path: Any) -> Any:
        expanded = expanduser(path)
        callers = [
            frame.f_code.co_qualname.lower()
            for frame, _ in traceback.walk_stack(sys._getframe())
            if frame.f_globals.get("__name__", "").startswith(_COMPILED_LIBRARIES)
        ]
        if callers:
            is_writing = any("write" in name or "sink" in name for name in callers)
            flags = os.O_WRONLY | os.O_TRUNC if is_writing else os.O_RDONLY
            journal.audit("open", (expanded, None, flags))
        return expanded

    # The compiled libraries do pass each path through this first.
    os.path.expanduser = expand_and_note
    return journal
