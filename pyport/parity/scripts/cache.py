"""Keeps R's runs in the user's cache folder, so that an edit to the Python needs no new one.

An entry is a zip file, whose checksums show damage. It holds what R left in its scratch folder,
the files that the script wrote, and the state of all that the run depended on.
"""

import contextlib
import json
import os
import platform
import re
import shutil
import tempfile
import zipfile
from pathlib import Path

from pyport.parity.bridge.installation import R_FILES, R_PACKAGE, find_rscript
from pyport.parity.scripts.observe.dependencies import (
    Dependency,
    DependencyKind,
    RunDependencies,
    stamp,
)
from pyport.parity.scripts.observe.events import Run
from pyport.parity.scripts.options import Launch
from pyport.parity.scripts.sources import RScript
from pyport.runtime import cache

MOST_BYTES = 2 * 10**9
_STEERING = re.compile(r"_?R_|(LC|LD|DYLD|OMP|OPENBLAS|MKL)_|(TZ|TZDIR|LANG|HOME|PATH|USER)$")
_SCRIPTS = Path(__file__).parent
_HARNESS = [
    *R_FILES,
    R_PACKAGE / "main.R",
    *sorted(_SCRIPTS.parent.glob("sandbox/*.py")),
    *(_SCRIPTS / "observe" / name for name in ("dependencies.py", "events.py", "r_side.py")),
    _SCRIPTS / "cache.py",
    _SCRIPTS / "sources.py",
]


def folder() -> Path:
    return Path(os.environ.get("PYPORT_RUNS_DIR") or cache.root() / "runs")


class CachedRun:
    """The entry for one script as it is launched. `remarks` tell the user what became of it."""

    def __init__(self, script: RScript, launch: Launch, scratch: Path, is_fresh: bool) -> None:
        self._launch = launch
        self._root = launch.folder_of(script)
        self._scratch = scratch
        self._is_fresh = is_fresh
        self.is_reused = False
        self.remarks: list[str] = []
        rscript = find_rscript()
        key = [
            (script, self._root, launch.seed, sorted(path.resolve() for path in launch.share)),
            (platform.node(), scratch.parent, len(scratch.name), rscript, stamp(rscript)),
            sorted((name, text) for name, text in os.environ.items() if _STEERING.match(name)),
            [cache.digest(file.read_bytes()) for file in _HARNESS],
        ]
        self._file = folder() / f"{cache.digest(ascii(key).encode())}.pyport-run"

    def restore(self) -> dict[str, bytes] | None:
        """Fill the scratch folder as R did, and return the files that the script wrote."""
        files = None
        try:
            files = None if self._is_fresh else self._unpack()
        except Exception:
            # Damage shows as any of a dozen errors, and R can always run again.
            shutil.rmtree(self._scratch / "r", ignore_errors=True)
        if files is None:
            # Whatever the new run does, it has the last word.
            with contextlib.suppress(OSError):
                self._file.unlink()
            return None
        with contextlib.suppress(OSError):
            os.utime(self._file)
        self.is_reused = True
        self.remarks.append("R's earlier run was reused. To run R again, pass --fresh.")
        return files

    def _unpack(self) -> dict[str, bytes] | None:
        with cache.open_trusted(self._file) as stream, zipfile.ZipFile(stream) as entry:
            index = json.loads(entry.read("index"))
            for kind, name, state in index["dependencies"]:
                if Dependency(DependencyKind(kind), name).state(self._launch.keep) != state:
                    return None

            def read(member: str) -> bytes:
                # Python runs under the new folder's name. Its length is the same, so offsets hold.
                return entry.read(member).replace(
                    index["scratch"].encode(), self._scratch.name.encode()
                )

            (self._scratch / "r").mkdir()
            for name in index["own"]:
                (self._scratch / "r" / name).write_bytes(read(f"own/{name}"))
            return {name: read(f"files/{i}") for i, name in enumerate(index["files"])}

    def save(self, run: Run, files: dict[str, bytes]) -> None:
        notes = RunDependencies(run, self._root, self._scratch)
        obstacle = notes.obstacle()
        if obstacle:
            self.remarks.append(f"R's run cannot be reused, since the script {obstacle}.")
            return
        # A cache that is full or cannot be written only costs time.
        with contextlib.suppress(OSError):
            keep = self._launch.keep
            states = {each: each.state(keep) for each in notes.dependencies()}
            if not any(
                x.has_changed_since(self._launch.start_ns, self._root, keep) for x in states
            ):
                self._pack(states, files)
                _evict()

    def _pack(self, states: dict[Dependency, str], files: dict[str, bytes]) -> None:
        own = [path for path in (self._scratch / "r").iterdir() if path.is_file()]
        if sum(path.stat().st_size for path in own) + sum(map(len, files.values())) > MOST_BYTES:
            self.remarks.append("R's run cannot be reused, since it is larger than the cache.")
            return
        index = {
            "scratch": self._scratch.name,
            "dependencies": [[*each, state] for each, state in states.items()],
            "own": [path.name for path in own],
            "files": list(files),
        }
        folder().mkdir(0o700, parents=True, exist_ok=True)
        # The draft is private, and takes its name in one step, so no reader sees half of it.
        descriptor, draft = tempfile.mkstemp(".pyport-run", dir=folder())
        try:
            with open(descriptor, "wb") as stream, zipfile.ZipFile(stream, "w") as entry:
                entry.writestr("index", json.dumps(index))
                for path in own:
                    entry.write(path, f"own/{path.name}")
                for i, content in enumerate(files.values()):
                    entry.writestr(f"files/{i}", content)
            os.replace(draft, self._file)
        finally:
            Path(draft).unlink(missing_ok=True)


def _evict() -> None:
    """Remove what was used longest ago, until the rest fits."""
    entries = {path: path.stat() for path in folder().glob("*.pyport-run")}
    total = 0
    for path in sorted(entries, key=lambda path: entries[path].st_mtime_ns, reverse=True):
        total += entries[path].st_size
        if total > MOST_BYTES:
            path.unlink(missing_ok=True)
