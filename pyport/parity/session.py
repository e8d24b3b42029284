"""An R session, the scripts and packages in it, and their functions."""

import collections
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pyport.parity.bridge.requests import (
    Answer,
    Argument,
    Call,
    Meaning,
    Origin,
    Outcome,
    Reference,
    text_digest,
)
from pyport.parity.bridge.workspace import host_of
from pyport.parity.bridge.workspaces import Setup, Workspaces
from pyport.parity.errors import RecordingError
from pyport.parity.packages import package_in
from pyport.parity.recording.file import Recording
from pyport.parity.values.converters import register_converter
from pyport.parity.values.from_r import from_r
from pyport.parity.values.rvalue import RType, RValue
from pyport.parity.values.to_r import to_r


class RSession:
    """A way to call R, which runs in processes of its own and starts on first use.

    Under pytest, the fixture `r` is a session. Each source of scripts has an R to itself, as it
    would under `Rscript`. Installed packages and bare code share one more.

    Parameters
    ----------
    timeout : float, default 60
        The seconds that R may take for one call.
    memory : float, default 4096
        The megabytes that R's vectors may take.
    live : bool, default True
        If false, no R starts, and the answers come from a recording.

    Examples
    --------
    >>> with RSession() as session:
    ...     session.eval("dim(iris)")
    array([150,   5])
    """

    def __init__(self, timeout: float = 60, *, memory: float = 4096, live: bool = True) -> None:
        if not (timeout > 0 and memory >= 100):
            raise ValueError(
                f"timeout must exceed 0 and memory be at least 100, not {timeout} and {memory}."
            )
        self.timeout = timeout
        self.memory = memory
        self.live = live
        # Whether `assert_scripts` runs R although calls cannot, as it needs only Rscript.
        self.live_scripts = False
        self.recording: Recording | None = None
        # Where scripts are looked for before the working directory.
        self.folder = Path()
        # How many cases `assert_parity` has passed, by what it compared.
        self.tally: collections.Counter[str] = collections.Counter()
        # The version of the R that was last started.
        self.version: str | None = None
        self._workspaces: Workspaces | None = None
        self._setups: tuple[Setup, ...] = ()
        self._setting_up: Setup | None = None
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<RSession, {'live' if self.live else 'replaying'}>"

    def close(self) -> None:
        """Stop R. The next call starts it again."""
        if self._workspaces:
            self._workspaces.close()
        self._workspaces = None

    def start(self) -> str:
        """Start R unless it is running, and return its version."""
        return self._running().version

    def reset(self, setups: tuple[Setup, ...] = ()) -> None:
        """Undo what calls have done to R, so that each source is as it was just after loading.

        The pytest plugin does this before each test, keeping the `setups` of its shared fixtures.
        """
        with self._lock:
            self._setups = setups
            if self._workspaces:
                self._workspaces.reset(setups)

    def source(self, *paths: str | os.PathLike[str], encoding: str = "utf-8-sig") -> "RSource":
        """Return the functions of R scripts, or of folders of them."""
        scripts = tuple(script for path in paths for script in self._scripts(Path(path)))
        texts = tuple(read_script(script, encoding) for script in scripts)
        digest = text_digest("\0".join(texts)) if scripts else ""
        return RSource(self, Origin(scripts, texts, digest=digest))

    def package(self, name: str | os.PathLike[str]) -> "RSource":
        """Return the functions of an installed R package, or of a package's source folder."""
        folder = self.find(name).resolve()
        is_name = isinstance(name, str) and Path(name).name == name
        if is_name and not (folder / "DESCRIPTION").is_file():
            return RSource(self, Origin(package=str(name)))
        return RSource(self, package_in(folder))

    def function(self, code: str) -> "RFunction":
        """Return the function that R code evaluates to."""
        return self.source().function(code)

    def code(self, code: str) -> "RCode":
        """Return an argument that R evaluates, such as a formula. Python gets the text."""
        return self.source().code(code)

    def eval(self, code: str) -> Any:
        """Return the value of R code."""
        return self.source().eval(code)

    def answer(self, call: Call) -> Answer:
        """Return R's answer, live or recorded."""
        if not self.live:
            if self.recording is None:
                raise RecordingError("This session has neither a live R nor a recording.")
            return self.recording.replay(call)
        with self._lock:
            workspace = self._running().of(host_of(call), self.timeout)
            answer = workspace.answer(call, self.timeout)
            if answer.outcome is Outcome.FAULT:
                workspace.close()
                workspace = self._running().of(host_of(call), self.timeout)
            elif self._setting_up:
                self._setting_up.calls.append(call)
            if self.recording is not None:
                self.recording.add(call, answer, workspace.provenance(self.timeout))
            return answer

    def trace(self, call: Call, limits: RValue) -> RValue:
        with self._lock:
            return self._running().of(host_of(call), self.timeout).trace(call, limits, self.timeout)

    def names(self, origin: Origin) -> set[str]:
        """Return the names that `origin` defines, loading it if need be."""
        with self._lock:
            host = origin if origin.is_source else Origin()
            return self._running().of(host, self.timeout).load(origin, self.timeout)

    @contextmanager
    def setting_up(self) -> Iterator[Setup]:
        """Collect the calls made in this block, so that `reset` can keep them."""
        outer = self._setting_up
        setup = self._setting_up = Setup()
        try:
            yield setup
        finally:
            self._setting_up = outer
        if self._workspaces:
            self._workspaces.keep(setup, self.timeout)

    def _running(self) -> Workspaces:
        with self._lock:
            if not (self._workspaces and self._workspaces.root.stop.alive):
                self.close()
                self._workspaces = Workspaces(self.memory)
                self._workspaces.reset(self._setups)
                self.version = self._workspaces.version
            return self._workspaces

    def find(self, path: str | os.PathLike[str]) -> Path:
        """Return a file's full path, looking beside the test first."""
        beside = self.folder / path
        return (beside if beside.exists() else Path(path)).absolute()

    def _scripts(self, path: Path) -> list[Path]:
        found = self.find(path)
        scripts = sorted(found.glob("*.[Rr]")) if found.is_dir() else [found]
        if not (scripts and scripts[0].exists()):
            raise FileNotFoundError(f"There is no R script at {(self.folder / path).absolute()}.")
        return scripts


def read_script(script: Path, encoding: str = "utf-8-sig") -> str:
    try:
        return script.read_text(encoding)
    except UnicodeError as error:
        raise ValueError(f"{script} is not {encoding} text; save it as UTF-8: {error}.") from None


@dataclass(frozen=True)
class RSource:
    """The functions of a script or a package, by name: `source["trimmed.mean"]`.

    `RSession.source` and `RSession.package` make one.
    """

    session: RSession
    origin: Origin

    def __getitem__(self, name: str) -> "RFunction":
        if self.session.live and name not in self.session.names(self.origin):
            raise KeyError(f"{self.origin.label} defines no {name!r}.")
        return RFunction(self, name, is_code=False)

    def function(self, code: str) -> "RFunction":
        """Return the function that R code evaluates to, with these names in sight."""
        return RFunction(self, code, is_code=True)

    def code(self, code: str) -> "RCode":
        """Return an argument that R evaluates with these names in sight. Python gets the text."""
        return RCode(Reference(self.origin, code, Meaning.CODE))

    def eval(self, code: str) -> Any:
        """Return the value of R code, with these names in sight."""
        return from_r(self.session.answer(Call(self.code(code).reference)).unwrap())


@dataclass(frozen=True)
class RCode:
    """An argument that R evaluates, such as a formula. `RSession.code` makes one."""

    reference: Reference


@dataclass(frozen=True)
class RFunction:
    """An R function. Calling it converts the arguments and the result."""

    source: RSource
    text: str
    is_code: bool

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return from_r(self.source.session.answer(self.call(args, kwargs)).unwrap())

    def __repr__(self) -> str:
        return f"<R function {self.text} of {self.source.origin.label}>"

    @property
    def reference(self) -> Reference:
        meaning = Meaning.FUNCTION_CODE if self.is_code else Meaning.NAME
        return Reference(self.source.origin, self.text, meaning)

    def call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        arguments = [Argument("", to_r(x, f"argument {i}")) for i, x in enumerate(args, 1)]
        arguments += [Argument(name, to_r(value, name)) for name, value in kwargs.items()]
        return Call(self.reference, tuple(arguments))


def _as_reference(value: RFunction | RCode) -> RValue:
    return RValue(RType.REFERENCE, value.reference, {})


register_converter(RFunction, _as_reference)
register_converter(RCode, _as_reference)
