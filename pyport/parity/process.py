"""Starting, asking and stopping the process in which R runs."""

import collections
import contextlib
import importlib.util
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from typing import Any

from pyport.parity import worker
from pyport.parity.errors import ConversionError, RUnavailableError, RWorkerError
from pyport.parity.to_r import to_r
from pyport.parity.values import MAX_DEPTH, MAX_ELEMENTS, MAX_LIST_ITEMS, RValue

_START_SECONDS = 60
_HOW_TO_GET_R = (
    "To get it, run the command through `python3 run.py` in a pyport checkout, or install "
    "R 4.5 or later and then `pip install rpy2`."
)


def _variables(scratch: str) -> dict[str, str]:
    # A conda environment that is not activated still has its R beside its Python.
    path = os.pathsep.join([os.environ.get("PATH", ""), os.path.dirname(sys.executable)])
    if importlib.util.find_spec("rpy2") is None:
        raise RUnavailableError(f"R is not available: rpy2 is not installed. {_HOW_TO_GET_R}")
    if not (os.environ.get("R_HOME") or shutil.which("R", path=path)):
        raise RUnavailableError(f"R is not available: it is not on PATH. {_HOW_TO_GET_R}")
    locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    return os.environ | {"PATH": path, "TMPDIR": scratch, "LC_ALL": locale, "LANGUAGE": "en"}


def _stop(process: "subprocess.Popen[bytes]", resources: contextlib.ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # A forked child must leave its parent's R alone.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        resources.close()


def _drain(output: Any, tail: collections.deque[bytes]) -> None:
    with output:
        tail.extend(iter(lambda: output.read(4096), b""))


class RProcess:
    """One R. After any fault it is stopped, and `is_alive` is false."""

    def __init__(self, memory: float) -> None:
        with contextlib.ExitStack() as resources:
            scratch = tempfile.mkdtemp(prefix="pyport-")
            resources.callback(shutil.rmtree, scratch, ignore_errors=True)
            self._connection, theirs = map(resources.enter_context, multiprocessing.Pipe())
            self._process = subprocess.Popen(
                [sys.executable, "-P", worker.__file__, str(theirs.fileno()), scratch],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                env=_variables(scratch),
                # Ctrl-C then reaches only us, and one signal ends whatever R has started.
                start_new_session=True,
            )
            theirs.close()
            resources.enter_context(self._process.stdin)  # type: ignore[arg-type]
            self.stop = weakref.finalize(
                self, _stop, self._process, resources.pop_all(), os.getpid()
            )
        self._tail: collections.deque[bytes] = collections.deque(maxlen=50)
        self._reader = threading.Thread(
            target=_drain, args=[self._process.stdout, self._tail], daemon=True
        )
        self._reader.start()
        limits = memory, MAX_DEPTH, MAX_LIST_ITEMS, MAX_ELEMENTS
        try:
            self.version: str = self.ask(_START_SECONDS, "configure", *limits).data[0]
        except RWorkerError as error:
            raise RUnavailableError(f"R did not start. {_HOW_TO_GET_R}\n{error}") from None

    @property
    def is_alive(self) -> bool:
        return self.stop.alive and self._process.poll() is None

    def ask(self, timeout: float, name: str, *arguments: Any) -> RValue:
        """Call a function of worker.R."""
        request = os.getcwd(), name, [to_r(argument) for argument in arguments]
        self._tail.clear()
        try:
            self._connection.send(request)
            if not self._connection.poll(timeout):
                raise TimeoutError
            reply = self._connection.recv()
        except TimeoutError:
            cause = f"R gave no answer in {timeout:g} s; it may be looping or waiting for input."
        except (EOFError, ConnectionError):
            cause = self._how_it_ended()
        except BaseException:  # After Ctrl-C, R's late answer must not be taken for the next one.
            self.stop()
            raise
        else:
            if isinstance(reply, str):
                raise ConversionError(reply)
            return RValue.received(reply)
        self.stop()
        self._reader.join(1)
        output = b"".join(self._tail.copy())[-1000:].decode(errors="replace").strip()
        raise RWorkerError(f"{cause} Its last output:\n{output}" if output else cause)

    def _how_it_ended(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        status = self._process.returncode or 0
        if status == worker.ASKED_FOR_INPUT:
            return "R asked for input at the console, and there is nobody to answer."
        if status == -signal.SIGKILL:
            return "R was killed (SIGKILL), perhaps because the machine ran out of memory."
        if status < 0:
            return f"R crashed ({signal.Signals(-status).name})."
        return "R quit before it answered."
