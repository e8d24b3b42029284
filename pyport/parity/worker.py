"""The process in which R runs. It is started as a script and imports nothing of pyport.

Each request names a function of worker.R and gives its arguments as (type, data, attributes).
"""

import ctypes
import functools
import os
import shutil
import signal
import sys
import threading
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NoReturn

ASKED_FOR_INPUT = 86


def _end_with_parent(scratch: str) -> None:
    """The parent never writes to stdin, so this read returns only when the parent is gone."""
    os.read(0, 1)
    shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def _refuse_input(prompt: str) -> NoReturn:
    os._exit(ASKED_FOR_INPUT)


def _forward(text: str) -> None:
    os.write(1, text.encode(errors="replace"))


class _NoFunctionError(Exception):
    pass


class _Bridge:
    def __init__(self) -> None:
        from rpy2 import rinterface
        from rpy2.rinterface_lib import callbacks

        callbacks.consoleread = _refuse_input
        callbacks.consolewrite_print = callbacks.consolewrite_warnerror = _forward
        rinterface.embedded.set_initoptions(("pyport", "--quiet", "--vanilla"))
        rinterface.initr()
        self.r: Any = rinterface
        self.helpers = self.r.evalr("new.env(parent = baseenv())")
        for script in ("worker.R", "trace.R"):
            self.r.evalr(Path(__file__).with_name(script).read_text(), envir=self.helpers)
        # Crossing into R costs microseconds a value, so what every call repeats is kept.
        self.functions: dict[tuple[Any, ...], Any] = {}
        self.strings = functools.lru_cache(256)(self.r.StrSexpVector)
        self.helper = functools.cache(self.helpers.__getitem__)
        self.attributes = self.r.baseenv["attributes"]
        self.named = self.r.baseenv["names<-"]
        self.numeric: dict[str, Any] = {
            "logical": (self.r.BoolSexpVector, "i"),
            "integer": (self.r.IntSexpVector, "i"),
            "double": (self.r.FloatSexpVector, "d"),
        }
        self.types = {
            self.r.BoolSexpVector: "logical",
            self.r.IntSexpVector: "integer",
            self.r.FloatSexpVector: "double",
            self.r.StrSexpVector: "character",
            self.r.ListSexpVector: "list",
        }

    def to_r(self, value: Any) -> Any:
        kind, data, attributes = value
        if kind == "NULL":
            return self.r.NULL
        if kind == "function":
            if data not in self.functions:
                found = self.helper("find_function")(*data)
                if isinstance(found, self.r.StrSexpVector):
                    raise _NoFunctionError(found[0])
                self.functions[data] = found
            return self.functions[data]
        if kind == "setting":
            return self.strings(data)
        if kind == "list":
            vector = self.r.ListSexpVector([self.to_r(item) for item in data])
        elif kind == "character":
            vector = self.r.StrSexpVector([self.r.NA_Character if x is None else x for x in data])
        else:
            constructor, code = self.numeric[kind]
            vector = constructor.from_memoryview(memoryview(data).cast(code))
        if not attributes:
            return vector
        values = self.r.ListSexpVector([self.to_r(each) for each in attributes.values()])
        named = self.named(values, self.r.StrSexpVector(list(attributes)))
        return self.helper("with_attributes")(vector, named)

    def from_r(self, value: Any) -> Any:
        if (kind := self.types.get(type(value))) is None:
            return "NULL", [], {}
        if kind == "list":
            data: Any = [self.from_r(item) for item in value]
        elif kind == "character":
            data = [None if item is self.r.NA_Character else item for item in value]
        else:
            # rpy2's `memoryview` drops a reference to None each time, which aborts Python 3.11.
            first = value.__array_interface__["data"]
            address = ctypes.addressof(ctypes.c_char.from_buffer(first))
            data = ctypes.string_at(address, len(value) * len(first))
        if not len(value.list_attrs()):
            return kind, data, {}
        attributes = self.attributes(value)
        return kind, data, dict(zip(attributes.names, map(self.from_r, attributes), strict=True))

    def answer(self, name: str, arguments: list[Any]) -> Any:
        if name != "invoke":  # Code may redefine a function.
            self.functions.clear()
        try:
            return self.from_r(self.helper(name)(*map(self.to_r, arguments)))
        except _NoFunctionError as error:
            return str(error)
        except self.r.embedded.RRuntimeError as error:
            return f"R could not build the arguments: {str(error).strip()}"


def main(descriptor: str, scratch: str) -> None:
    threading.Thread(target=_end_with_parent, args=[scratch], daemon=True).start()
    os.set_inheritable(int(descriptor), False)
    connection = Connection(int(descriptor))
    bridge = _Bridge()
    try:
        while True:
            directory, name, arguments = connection.recv()
            os.chdir(directory)
            connection.send(bridge.answer(name, arguments))
    except (EOFError, ConnectionError):
        _end_with_parent(scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])
