"""The process in which R runs. It is started as a script, and imports nothing of pyport.

The first byte of a message says what to do with the rest. A worker can fork, which gives a copy of
R as it stands in a few milliseconds.
"""

import contextlib
import ctypes
import io
import os
import shutil
import signal
import socket
import sys
import threading
import warnings
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

ASK = b"a"
FORK = b"f"
WAIT = b"w"
ASKED_FOR_INPUT = 86
# Once a request has printed more characters than this, no more are kept.
MOST_PRINTED = 1_000_000

_R_FILES = sorted(Path(__file__).parents[1].glob("r/R/*.R"))


def _refuse_input(prompt: str) -> NoReturn:
    os._exit(ASKED_FOR_INPUT)


def _forward(text: str) -> None:
    os.write(1, text.encode(errors="replace"))


class _R:
    def __init__(self) -> None:
        from rpy2 import rinterface
        from rpy2.rinterface_lib import callbacks

        self._printed = io.StringIO()
        callbacks.consoleread = _refuse_input
        callbacks.consolewrite_print = self._print
        callbacks.consolewrite_warnerror = _forward
        options = (
            "pyport",
            "--quiet",
            "--no-save",
            "--no-restore",
            "--no-site-file",
            "--no-init-file",
        )
        rinterface.embedded.set_initoptions(options)
        # A limit of 0 leaves R its own, which turns runaway recursion into an error.
        rinterface.initr(interactive=False, _c_stack_limit=0)
        helpers = rinterface.evalr("new.env(parent = baseenv())")
        for script in _R_FILES:
            rinterface.baseenv["sys.source"](str(script), helpers)
        self._serve = helpers["serve"]
        self._raw: Any = rinterface.ByteSexpVector

    def _print(self, text: str) -> None:
        # Listening at the console leaves `sink` and the connections to the user's code.
        self._printed.write(text[: MOST_PRINTED + 1 - self._printed.tell()])
        _forward(text)

    def answer(self, request: memoryview, connection: Connection) -> None:
        """Send what R printed, and then its reply."""
        self._printed = io.StringIO()
        reply = self._serve(self._raw.from_memoryview(request))
        connection.send_bytes(self._printed.getvalue().encode(errors="replace"))
        # rpy2's `memoryview` drops a reference to None each time, which aborts Python 3.11.
        first = reply.__array_interface__["data"]
        address = ctypes.addressof(ctypes.c_char.from_buffer(first))
        connection.send_bytes((ctypes.c_char * len(reply)).from_address(address))


class _Worker:
    """`lifeline` is a pipe that is never written to, so reading it waits for pyport's end."""

    def __init__(self, descriptor: int, lifeline: int, scratch: str) -> None:
        self._lifeline = lifeline
        self._scratch = scratch
        os.set_inheritable(lifeline, False)
        self._connect(descriptor)
        self._r = _R()

    def _connect(self, descriptor: int) -> None:
        os.set_inheritable(descriptor, False)
        self._connection = Connection(descriptor)
        # How each forked worker that has ended did so, by its process ID.
        self._statuses: dict[int, int | None] = {}
        threading.Thread(target=self._end_with_pyport, daemon=True).start()

    def _end_with_pyport(self) -> None:
        os.read(self._lifeline, 1)
        shutil.rmtree(self._scratch, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)

    def serve(self) -> None:
        with contextlib.suppress(EOFError, ConnectionError):
            while True:
                message = memoryview(self._connection.recv_bytes())
                if message[:1] == ASK:
                    self._r.answer(message[1:], self._connection)
                elif message[:1] == FORK:
                    self._fork()
                else:
                    self._connection.send(self._status(int(bytes(message[1:])), wait=True))
        self._end_with_pyport()

    def _fork(self) -> None:
        with socket.socket(fileno=os.dup(self._connection.fileno())) as channel:
            _, (descriptor, output), _, _ = socket.recv_fds(channel, 1, 2)
        for child in [child for child, status in self._statuses.items() if status is None]:
            self._status(child, wait=False)
        with warnings.catch_warnings(action="ignore"):  # The only other thread holds no lock.
            child = os.fork()
        if child:
            os.close(descriptor)
            self._statuses[child] = None
        else:
            # One signal to its group then ends the worker and whatever it has started.
            os.setpgid(0, 0)
            os.dup2(output, 1)
            os.dup2(output, 2)
            self._connection.close()
            self._connect(descriptor)
            self._connection.send(os.getpid())
        os.close(output)

    def _status(self, child: int, wait: bool) -> int | None:
        if self._statuses[child] is None:
            # R's package `parallel` may have collected it.
            with contextlib.suppress(ChildProcessError):
                ended, status = os.waitpid(child, 0 if wait else os.WNOHANG)
                if ended:
                    self._statuses[child] = os.waitstatus_to_exitcode(status)
        return self._statuses[child]


if __name__ == "__main__":
    _Worker(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]).serve()
