"""An R session, the scripts and packages in it, and their functions."""

import collections
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pyport.parity.calls import Answer, Call, Origin, text_digest
from pyport.parity.errors import RecordingError, RError, RWorkerError
from pyport.parity.from_r import from_r
from pyport.parity.process import RProcess
from pyport.parity.recording import Recording
from pyport.parity.to_r import to_r
from pyport.parity.values import RValue


class RSession:
    """R in a process of its own, started on first use and again after a fault.

    `timeout` is in seconds for each call, and `memory` in megabytes for R's vectors. With
    `live=False` no R starts, and the answers come from `recording`.
    """

    def __init__(self, timeout: float = 60, *, memory: float = 4096, live: bool = True) -> None:
        if not (timeout > 0 and memory >= 100):
            raise ValueError(
                f"timeout must exceed 0 and memory be at least 100, not {timeout} and {memory}."
            )
        self.timeout, self.memory, self.live = timeout, memory, live
        self.recording: Recording | None = None
        # Where scripts are looked for before the working directory.
        self.folder = Path()
        # How many cases `assert_parity` has passed, by what it compared.
        self.tally: collections.Counter[str] = collections.Counter()
        # The version of the R that was last started.
        self.version: str | None = None
        self._process: RProcess | None = None
        self._loaded: dict[str, tuple[set[str], list[str]]] = {}
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<RSession, {'live' if self.live else 'replaying'}>"

    def close(self) -> None:
        if self._process:
            self._process.stop()

    def start(self) -> str:
        """Start R unless it is running, and return its version."""
        return self._running().version

    def source(self, *paths: str | os.PathLike[str], encoding: str = "utf-8-sig") -> "RSource":
        """The functions of R scripts, or folders of them, in an environment of their own."""
        scripts = [script for path in paths for script in self._scripts(Path(path))]
        texts = tuple(_read_script(script, encoding) for script in scripts)
        return RSource(self, Origin(tuple(scripts), texts, digest=text_digest("\0".join(texts))))

    def package(self, name: str) -> "RSource":
        """The functions of an installed R package."""
        return RSource(self, Origin(package=name))

    def function(self, code: str) -> "RFunction":
        """The function that R code evaluates to."""
        return RSource(self, Origin()).function(code)

    def eval(self, code: str) -> Any:
        """The value of R code."""
        return RSource(self, Origin()).eval(code)

    def answer(self, call: Call) -> Answer:
        """R's answer, live or recorded."""
        if not self.live:
            if self.recording is None:
                raise RecordingError("This session has neither a live R nor a recording.")
            return self.recording.replay(call)
        with self._lock:
            version = self.start()
            origins = [
                call.origin,
                *(x.data[0] for x in call.arguments or () if x.type == "function"),
            ]
            included = {origin: self.load(origin)[1] for origin in origins}
            try:
                answer = _as_answer(self._running().ask(self.timeout, *_request(call)))
            except RWorkerError as error:
                answer = Answer("fault", to_r(str(error)))
            if self.recording is not None:
                self.recording.add(call, answer, version, included)
            return answer

    def load(self, origin: Origin) -> tuple[set[str], list[str]]:
        """The names that `origin` defines and the files that it sources, loading it once."""
        with self._lock:
            process = self._running()
            if origin.key not in self._loaded:
                paths = [str(script) for script in origin.scripts]
                request = (
                    ("load_package", origin.key, origin.package)
                    if origin.package
                    else ("load_scripts", origin.key, paths, list(origin.texts))
                )
                try:
                    names, included = _as_answer(process.ask(self.timeout, *request)).unwrap().data
                except (RError, RWorkerError) as error:
                    raise type(error)(f"Loading {origin.label} failed: {error}") from None
                self._loaded[origin.key] = set(names.data), included.data
            return self._loaded[origin.key]

    def _running(self) -> RProcess:
        with self._lock:
            if not (self._process and self._process.is_alive):
                self.close()
                self._process, self._loaded = RProcess(self.memory), {}
                self.version = self._process.version
            return self._process

    def _scripts(self, path: Path) -> list[Path]:
        found = (self.folder / path if (self.folder / path).exists() else path).absolute()
        scripts = sorted(found.glob("*.[Rr]")) if found.is_dir() else [found]
        if not (scripts and scripts[0].exists()):
            raise FileNotFoundError(f"There is no R script at {(self.folder / path).absolute()}.")
        return scripts


def _read_script(script: Path, encoding: str) -> str:
    try:
        return script.read_text(encoding)
    except UnicodeError as error:
        raise ValueError(f"{script} is not {encoding} text; save it as UTF-8: {error}.") from None


def _request(call: Call) -> tuple[Any, ...]:
    if call.arguments is None:
        return "evaluate", call.origin.key, call.text
    function = RValue("function", (call.origin, call.text, call.is_code), {})
    function, *arguments = (
        x._replace(data=(x.data[0].key, *x.data[1:])) if x.type == "function" else x
        for x in (function, *call.arguments)
    )
    return (
        "invoke",
        RValue("setting", (call.origin.key,), {}),
        function,
        RValue.of("list", arguments),
        RValue("setting", call.keywords, {}),
        call.seed,
        RValue("setting", (call.sample_kind,), {}),
        call.trace and list(call.trace),
    )


def _as_answer(reply: RValue) -> Answer:
    value, texts, numbers = reply.data
    (outcome, *notes), (named, drew, *uniforms) = texts.data, numbers.elements.tolist()
    keywords, warnings = notes[: int(named)], notes[int(named) :]
    return Answer(outcome, value, tuple(warnings), bool(drew), tuple(uniforms), tuple(keywords))


@dataclass(frozen=True)
class RSource:
    """The functions of a script or a package, by name: `source["trimmed.mean"]`."""

    session: RSession
    origin: Origin

    def __getitem__(self, name: str) -> "RFunction":
        if self.session.live and name not in self.session.load(self.origin)[0]:
            raise KeyError(f"{self.origin.label} defines no {name!r}.")
        return RFunction(self, name, is_code=False)

    def function(self, code: str) -> "RFunction":
        """The function that R code evaluates to, with these names in sight."""
        return RFunction(self, code, is_code=True)

    def eval(self, code: str) -> Any:
        """The value of R code, with these names in sight."""
        return from_r(self.session.answer(Call(self.origin, code, is_code=True)).unwrap())


@dataclass(frozen=True)
class RFunction:
    """An R function. Calling it converts the arguments and the result."""

    source: RSource
    text: str
    is_code: bool

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return from_r(self.source.session.answer(self.call(args, kwargs)).unwrap())

    def __repr__(self) -> str:
        return f"<R function {self.text} of {self.source.origin.label}>"

    def call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        names = [f"argument {i + 1}" for i in range(len(args))] + list(kwargs)
        arguments = tuple(map(to_r, (*args, *kwargs.values()), names))
        keywords = ("",) * len(args) + tuple(kwargs)
        return Call(self.source.origin, self.text, self.is_code, arguments, keywords)

    def _as_r_value(self) -> RValue:
        return RValue("function", (self.source.origin, self.text, self.is_code), {})
