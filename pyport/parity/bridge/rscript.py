"""Running one job in a process of its own: under real `Rscript`, or under Python."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pyport.parity.bridge import wire
from pyport.parity.bridge.installation import find_rscript, r_variables
from pyport.parity.values.rvalue import RValue, named_list, strings

_PARITY = Path(__file__).parents[1]
_POLL_SECONDS = 0.1

# It is told, again and again, what a running job has last written to its file "progress".
Watcher = Callable[[str], None]


class Ending(NamedTuple):
    status: int
    output: str

    def describe(self) -> str:
        how = f"status {self.status}" if self.status >= 0 else signal.Signals(-self.status).name
        last_lines = "\n".join(self.output.strip().splitlines()[-5:])
        return f"The process ended with {how}.\n{last_lines}".strip()


def run_process(
    command: Sequence[str],
    folder: Path,
    variables: Mapping[str, str],
    scratch: Path,
    watcher: Watcher | None,
) -> Ending:
    """Run a command in `folder` with no input. Whatever it has started ends with it."""
    progress = scratch / "progress"
    with (scratch / "output").open("wb") as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | dict(variables),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        while process.returncode is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            if watcher and progress.exists():
                watcher(progress.read_text("utf-8", "replace").strip())
    finally:
        _end_group(process)
    return Ending(process.returncode, (scratch / "output").read_text("utf-8", "replace"))


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def run_rscript(
    entry: str, arguments: dict[str, RValue], folder: Path, scratch: Path, watcher: Watcher | None
) -> Ending:
    """Call a function of pyport's R helpers. It gets `arguments`, and `scratch` to write to."""
    helpers = [path for path in sorted(_PARITY.rglob("*.R")) if path.name != "rscript.R"]
    job = {
        "helpers": strings(map(str, helpers)),
        "entry": strings([entry]),
        "arguments": named_list(arguments | {"scratch": strings([str(scratch)])}),
    }
    (scratch / "job").write_bytes(wire.encode(named_list(job)))
    command = [find_rscript(), str(Path(__file__).with_name("rscript.R")), str(scratch / "job")]
    return run_process(command, folder, r_variables() | {"TMPDIR": str(scratch)}, scratch, watcher)


def read_messages(file: Path, stored: wire.Stored | None = None) -> list[RValue]:
    """Read the values that R has appended to a file."""
    reader = wire.Reader(file.read_bytes() if file.exists() else b"", stored)
    messages = []
    while not reader.is_at_end:
        messages.append(reader.message())
    return messages
