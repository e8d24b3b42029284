"""Running one job in a process of its own: under real `Rscript`, or under Python."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pyport.parity.bridge import wire
from pyport.parity.bridge.installation import (
    R_FILES,
    R_PACKAGE,
    find_rscript,
    r_variables,
    temporary_variables,
)
from pyport.parity.values.rvalue import RValue, named_list, strings

_POLL_SECONDS = 0.1
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]

# It is told, again and again, what a running job has last written to its file "progress".
Watcher = Callable[[str], None]


class Ending(NamedTuple):
    status: int
    output: str
    errors: str = ""
    # The seconds after which the process was stopped, if it ran out of time.
    timed_out_after: float | None = None

    def describe(self) -> str:
        how = f"status {self.status}" if self.status >= 0 else signal.Signals(-self.status).name
        lines = [f"The process ended with {how}."]
        if self.timed_out_after is not None:
            lines = [f"The process was stopped at its timeout of {self.timed_out_after:g} seconds."]
        for text in (self.output, self.errors):
            lines += text.strip().splitlines()[-5:]
        return "\n".join(lines)


@contextlib.contextmanager
def ending_cleanly() -> Iterator[None]:
    """Have SIGTERM and a closing terminal unwind the program as Ctrl-C does."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in _ENDING_SIGNALS:
                # A signal that is ignored, as under nohup, or already handled stays so.
                if signal.getsignal(number) is signal.SIG_DFL:
                    stack.callback(signal.signal, number, signal.signal(number, _interrupt))
        yield


def _interrupt(*_: object) -> None:
    # A closing terminal signals twice, and the second must not cut the cleaning short.
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    if error is None:
        raise KeyboardInterrupt


def run_process(
    command: Sequence[str],
    folder: Path,
    variables: Mapping[str, str],
    scratch: Path,
    watcher: Watcher | None,
    timeout: float | None = None,
) -> Ending:
    """Run a command in `folder` with no input. Whatever it has started ends with it."""
    progress = scratch / "progress"
    with (scratch / "output").open("wb") as output, (scratch / "errors").open("wb") as errors:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | dict(variables),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            start_new_session=True,
        )
    try:
        start = time.monotonic()
        timed_out_after = None
        # Unlike `wait` with a timeout, a thread sees the end at once.
        waiter = threading.Thread(target=process.wait, daemon=True)
        waiter.start()
        while waiter.is_alive():
            if timeout is not None and time.monotonic() - start > timeout:
                timed_out_after = timeout
                break
            waiter.join(_POLL_SECONDS)
            if watcher and progress.exists():
                watcher(progress.read_text("utf-8", "replace").strip())
    finally:
        _end_group(process)
    return Ending(
        process.returncode,
        (scratch / "output").read_text("utf-8", "replace"),
        (scratch / "errors").read_text("utf-8", "replace"),
        timed_out_after,
    )


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        import psutil

        # Windows has no process groups to kill, and its Rscript runs R as a grandchild.
        children = []
        with contextlib.suppress(psutil.NoSuchProcess):
            children = psutil.Process(process.pid).children(recursive=True)
        for child in children:
            with contextlib.suppress(psutil.Error):
                child.kill()
                child.wait()
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def run_rscript(
    entry: str,
    arguments: dict[str, RValue],
    folder: Path,
    scratch: Path,
    watcher: Watcher | None,
    variables: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> Ending:
    """Call a function of pyport's R helpers. It gets `arguments`, and `scratch` to write to."""
    job = {
        "helpers": strings(map(str, R_FILES)),
        "entry": strings([entry]),
        "arguments": named_list(arguments | {"scratch": strings([str(scratch)])}),
    }
    (scratch / "job").write_bytes(wire.encode(named_list(job)))
    command = [find_rscript(), str(R_PACKAGE / "main.R"), str(scratch / "job")]
    (scratch / "tmp").mkdir(exist_ok=True)
    environment = r_variables() | temporary_variables(scratch / "tmp") | dict(variables or {})
    return run_process(command, folder, environment, scratch, watcher, timeout)


def read_messages(file: Path, stored: wire.Stored | None = None) -> list[RValue]:
    """Read the values that R has appended to a file."""
    reader = wire.Reader(file.read_bytes() if file.exists() else b"", stored)
    messages = []
    while not reader.is_at_end:
        messages.append(reader.message())
    return messages
