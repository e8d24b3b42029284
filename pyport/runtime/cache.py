"""The machine code of each module of kernels, kept in the user's cache folder.

An entry is a checksum, a line of JSON and the object code. Its name stands for the module, the
installation and the processor. It lists every file that went into it, and holds while they do.
"""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import platformdirs

_PACKAGE = Path(__file__).parents[1]


class MachineCode(NamedTuple):
    object_code: bytes
    # The functions of the C library that it calls.
    imports: list[str]
    # The digest of each source file, and of the files that hold the libraries' versions.
    sources: dict[str, str]
    processor: str


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def this_processor() -> str:
    import llvmlite.binding as llvm

    return f"{llvm.get_host_cpu_name()} {llvm.get_host_cpu_features().flatten()}"


def root() -> Path:
    return Path(os.environ.get("PYPORT_CACHE_DIR") or platformdirs.user_cache_dir("pyport", False))


def _folder(module: str) -> Path:
    installation = f"{_PACKAGE} {sys.prefix} {sys.version}"
    return Path(root(), digest(os.fsencode(installation))[:16], module)


def _file(module: str, processor: str) -> Path:
    return _folder(module) / digest(processor.encode())[:16]


def as_entry(code: MachineCode) -> bytes:
    body = json.dumps(code[1:]).encode() + b"\n" + code.object_code
    return digest(body).encode() + b"\n" + body


def _from_entry(entry: bytes) -> MachineCode | None:
    checksum, _, body = entry.partition(b"\n")
    if checksum != digest(body).encode():
        return None
    header, _, object_code = body.partition(b"\n")
    return MachineCode(object_code, *json.loads(header))


def read(module: str) -> MachineCode | None:
    """Return None if the entry is absent, damaged or out of date."""
    try:
        # Asking for the processor loads LLVM, which a fresh install can do without.
        if not _folder(module).is_dir():
            return None
        code = _from_entry(_file(module, this_processor()).read_bytes())
        if code is None or any(digest(Path(x).read_bytes()) != y for x, y in code.sources.items()):
            return None
    except OSError:
        return None
    return code


def write(module: str, code: MachineCode) -> None:
    """Write the entry in one step, so that no reader sees half of it; or not at all."""
    file = _file(module, code.processor)
    draft = file.with_suffix(f".{os.urandom(8).hex()}")
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(as_entry(code))
        draft.replace(file)


def compile_elsewhere(module: str) -> MachineCode:
    """Compile in a process of its own, which fills the cache even if this one ends first."""
    variables = {
        "PYTHONPATH": os.pathsep.join(os.path.abspath(folder) for folder in sys.path),
        # Intel's vector functions round differently from the C library, and so from R.
        "NUMBA_DISABLE_INTEL_SVML": "1",
    }
    own = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    done = subprocess.run(
        [sys.executable, "-m", "pyport.runtime.compiler", module],
        cwd=_PACKAGE.parent,
        env=own | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    code = _from_entry(done.stdout)
    if code is None:
        raise OSError(f"compiling it failed.\n{done.stderr.decode(errors='replace')[-3000:]}")
    return code
