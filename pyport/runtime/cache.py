"""The machine code of each module of kernels, kept in the user's cache folder.

An entry is a checksum, a line of JSON and the object code. Its name stands for the module, the
installation and the processor. It lists every file that went into it, and holds while they do.
"""

import contextlib
import functools
import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import BinaryIO, NamedTuple

_PACKAGE = Path(__file__).parents[1]
_USER = 0 if sys.platform == "win32" else os.geteuid()


class MachineCode(NamedTuple):
    object_code: bytes
    # The functions of the C library that it calls.
    imports: list[str]
    # The digest of each source file, and of the files that hold the libraries' versions.
    sources: dict[str, str]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def root() -> Path:
    import platformdirs

    try:
        folder = os.environ.get("PYPORT_CACHE_DIR") or platformdirs.user_cache_dir("pyport", False)
        return Path(folder).expanduser().absolute()
    except RuntimeError:  # The user has no home folder.
        return Path(tempfile.gettempdir(), f"pyport-{_USER}")


def open_trusted(file: Path) -> BinaryIO:
    """Open a file that only this user or root can have written. Windows has no such modes."""
    status = file.lstat()
    if sys.platform == "win32" or (status.st_uid in (_USER, 0) and not status.st_mode & 0o022):
        stream = file.open("rb")
        opened = os.fstat(stream.fileno())
        # Whoever can write to the folder may have swapped the file since.
        if os.path.samestat(status, opened) and opened.st_uid == status.st_uid:
            return stream
        stream.close()
    raise PermissionError(f"Another user may have written {file}.")


def _folder(module: str) -> Path:
    # Entries with other fields could not be read, so they are kept apart.
    installation = f"{_PACKAGE} {sys.prefix} {sys.version} {MachineCode._fields}"
    return Path(root(), digest(os.fsencode(installation))[:16], module)


def _file(module: str) -> Path:
    import llvmlite.binding as llvm

    processor = f"{llvm.get_host_cpu_name()} {llvm.get_host_cpu_features().flatten()}"
    return _folder(module) / digest(processor.encode())[:16]


def as_entry(code: MachineCode) -> bytes:
    body = json.dumps(code[1:]).encode() + b"\n" + code.object_code
    return digest(body).encode() + b"\n" + body


def from_entry(entry: bytes) -> MachineCode | None:
    checksum, _, body = entry.partition(b"\n")
    if checksum != digest(body).encode():
        return None
    header, _, object_code = body.partition(b"\n")
    return MachineCode(object_code, *json.loads(header))


def read(module: str) -> MachineCode | None:
    """Return None if the entry is absent, damaged, out of date or not to be trusted."""
    try:
        # Asking for the processor loads LLVM, which a fresh install can do without.
        if not _folder(module).is_dir():
            return None
        with open_trusted(_file(module)) as stream:
            code = from_entry(stream.read())
        if code is None or any(digest(Path(x).read_bytes()) != y for x, y in code.sources.items()):
            return None
    except OSError:
        return None
    return code


def write(module: str, code: MachineCode) -> None:
    """Write the entry in one step, so that no reader sees half of it; or not at all."""
    with contextlib.suppress(OSError):
        file = _file(module)
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(f".{os.urandom(8).hex()}")
        with open(draft, "xb", opener=functools.partial(os.open, mode=0o644)) as stream:
            stream.write(as_entry(code))
        draft.replace(file)


def start_compiler(module: str) -> subprocess.Popen[bytes]:
    """Compile in a process of its own, which fills the cache even if this one ends first."""
    variables = {
        "PYPORT_CACHE_DIR": str(root()),
        "PYTHONPATH": os.pathsep.join(os.path.abspath(folder) for folder in sys.path),
        # Intel's vector functions round differently from the C library, and so from R.
        "NUMBA_DISABLE_INTEL_SVML": "1",
    }
    own = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    return subprocess.Popen(
        [sys.executable, "-m", "pyport.runtime.compiler", module],
        cwd=_PACKAGE.parent,
        env=own | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
