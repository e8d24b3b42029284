"""Starting, forking, asking and stopping a process in which R runs."""

import collections
import contextlib
import multiprocessing
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from multiprocessing.connection import Connection

from pyport.parity.bridge import wire, worker
from pyport.parity.bridge.installation import advice, check_bridge, r_variables
from pyport.parity.errors import RUnavailableError, RWorkerError
from pyport.parity.values.rvalue import RType, RValue, strings

_START_SECONDS = 60


def _stop(pid: int, resources: contextlib.ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # A forked child must leave its parent's R alone.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        resources.close()


def _drain(output: int, tail: collections.deque[bytes]) -> None:
    with open(output, "rb", buffering=0) as pipe:
        tail.extend(iter(lambda: pipe.read(4096), b""))


class RProcess:
    """One R. After any fault it is stopped, and `is_alive` is false.

    `status` waits for the process to end, and returns its exit status if that is known.
    """

    def __init__(
        self,
        pid: int,
        connection: Connection,
        output: int,
        status: Callable[[], int | None],
        resources: contextlib.ExitStack,
    ) -> None:
        self._connection = connection
        self._status = status
        # R's standard output during the last `ask`.
        self.printed = ""
        self._tail: collections.deque[bytes] = collections.deque(maxlen=50)
        self._reader = threading.Thread(target=_drain, args=[output, self._tail], daemon=True)
        self._reader.start()
        resources.enter_context(connection)
        self.stop = weakref.finalize(self, _stop, pid, resources, os.getpid())

    @property
    def is_alive(self) -> bool:
        # An idle worker says nothing, so something to read means that it has ended.
        return self.stop.alive and not self._connection.poll()

    def ask(self, timeout: float, name: str, *arguments: RValue) -> RValue:
        """Call a function of the worker's R scripts."""
        request = wire.encode(RValue(RType.LIST, [strings([name]), *arguments], {}))
        self._tail.clear()
        try:
            self._connection.send_bytes(worker.ASK + request)
            if not self._connection.poll(timeout):
                raise TimeoutError
            self.printed = self._connection.recv_bytes().decode()
            return wire.decode(self._connection.recv_bytes())
        except TimeoutError:
            cause = f"R gave no answer in {timeout:g} s; it may be looping."
        except (EOFError, ConnectionError):
            cause = _how_it_ended(self._status())
        except BaseException:  # After Ctrl-C, R's late answer must not be taken for the next one.
            self.stop()
            raise
        self.stop()
        self._reader.join(1)
        output = b"".join(self._tail.copy())[-1000:].decode(errors="replace").strip()
        raise RWorkerError(f"{cause} Its last output:\n{output}" if output else cause)

    def fork(self) -> "RProcess":
        """Return a copy of this R as it stands, which goes its own way from here."""
        ours, theirs = multiprocessing.Pipe()
        output, their_output = os.pipe()
        try:
            with theirs, socket.socket(fileno=os.dup(self._connection.fileno())) as channel:
                self._connection.send_bytes(worker.FORK)
                socket.send_fds(channel, [b"."], [theirs.fileno(), their_output])
            pid = ours.recv()
        except BaseException:
            self.stop()
            ours.close()
            os.close(output)
            raise
        finally:
            os.close(their_output)
        return RProcess(pid, ours, output, lambda: self._status_of(pid), contextlib.ExitStack())

    def _status_of(self, child: int) -> int | None:
        if not self.is_alive:
            return None
        self._connection.send_bytes(worker.WAIT + str(child).encode())
        if self._connection.poll(5):
            return self._connection.recv()  # type: ignore[no-any-return]
        self.stop()
        return None


def _how_it_ended(status: int | None) -> str:
    if status == worker.ASKED_FOR_INPUT:
        return "R asked for input at the console, and there is nobody to answer."
    if status == -signal.SIGKILL:
        return "R was killed (SIGKILL), perhaps because the machine ran out of memory."
    if status is not None and status < 0:
        return f"R crashed ({signal.Signals(-status).name})."
    return "R quit before it answered."


def start_r(memory: float) -> tuple[RProcess, str]:
    """Start the R from which all others are forked, and return it with its version."""
    check_bridge()
    resources = contextlib.ExitStack()
    scratch = tempfile.mkdtemp(prefix="pyport-")
    resources.callback(shutil.rmtree, scratch, ignore_errors=True)
    ours, theirs = multiprocessing.Pipe()
    output, their_output = os.pipe()
    their_lifeline, lifeline = os.pipe()
    resources.callback(os.close, lifeline)
    descriptors = [theirs.fileno(), their_lifeline]
    started = subprocess.Popen(
        [sys.executable, "-P", worker.__file__, *map(str, descriptors), scratch],
        stdin=subprocess.DEVNULL,
        stdout=their_output,
        stderr=their_output,
        pass_fds=descriptors,
        env=os.environ | r_variables() | {"TMPDIR": scratch},
        # Ctrl-C then reaches only us.
        start_new_session=True,
    )
    resources.callback(started.wait)
    theirs.close()
    os.close(their_output)
    os.close(their_lifeline)
    process = RProcess(started.pid, ours, output, started.wait, resources)
    try:
        version = process.ask(_START_SECONDS, "configure", RValue.of(RType.DOUBLE, [memory]))
    except RWorkerError as error:
        raise RUnavailableError(f"R did not start. {advice()}\n{error}") from None
    return process, version.data[0]
