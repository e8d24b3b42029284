"""One source's R: a process whose global environment, packages and options are that source's."""

import copy
import os
import shutil
from pathlib import Path
from typing import Any, Self

from pyport.parity.bridge.process import RProcess
from pyport.parity.bridge.requests import (
    INSTALLED_PARTS,
    Answer,
    Call,
    Origin,
    Outcome,
    Provenance,
    Reference,
)
from pyport.parity.errors import RError, RWorkerError
from pyport.parity.values.rvalue import NULL, RType, RValue, fields, integers, named_list, strings

_INSTALL_SECONDS = 600


def host_of(call: Call) -> Origin:
    """Return the source in whose R a call runs. Installed packages and bare code share one."""
    return next((origin for origin in call.origins() if origin.is_source), Origin())


def _reference(reference: Reference) -> RValue:
    return RValue(RType.REFERENCE, reference, {})


def _invocation(call: Call) -> list[RValue]:
    arguments = call.arguments or ()
    seed = NULL
    if call.seed is not None:
        parts = {"value": integers([call.seed.value])}
        if call.seed.sample_kind:
            parts["sample_kind"] = strings([call.seed.sample_kind])
        if call.seed.state:
            parts["state"] = integers(call.seed.state)
        seed = named_list(parts)
    return [
        _reference(call.target),
        RValue(RType.LIST, [argument.value for argument in arguments], {}),
        strings(argument.keyword for argument in arguments),
        seed,
    ]


def _as_answer(reply: RValue) -> Answer:
    parts = fields(reply)
    outcome = Outcome(parts.pop("outcome").data[0])
    value = parts.pop("value")
    drew = parts.pop("drew", None) is not None
    others: dict[str, Any] = {name: tuple(x.elements.tolist()) for name, x in parts.items()}
    return Answer(outcome, value, drew=drew, **others)


class Workspace:
    def __init__(self, process: RProcess, host: Origin, variables: dict[str, str | None]) -> None:
        """`variables` are the changes to the environment since R started; None unsets one."""
        self.process = process
        self._host = host
        # The names that each origin defines, for those that have been loaded.
        self._names: dict[Origin, set[str]] = {}
        self._directory = os.getcwd()
        changes = strings(variables.values()).with_attributes({"names": strings(variables)})
        folder = process.ask(60, "settle_in", strings([self._directory]), changes)
        self._temporary = Path(folder.data[0])
        self._inherited: set[Path] = set()

    def fork(self) -> Self:
        """Return a copy, whose changes leave this workspace as it is."""
        forked = copy.copy(self)
        forked.process = self.process.fork()
        forked._names = dict(self._names)
        forked._inherited = set(self._temporary.glob("*"))
        return forked

    def close(self) -> None:
        self.process.stop()
        for path in set(self._temporary.glob("*")) - self._inherited:
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)

    @property
    def is_usable(self) -> bool:
        # A copy that quits takes the temporary folder with it.
        return self.process.is_alive and self._temporary.is_dir()

    def load(self, origin: Origin, timeout: float) -> set[str]:
        """Load `origin` unless it is loaded, and return the names that it defines."""
        if origin not in self._names:
            try:
                reply = self._ask_to_load(origin, timeout)
                self._names[origin] = set(_as_answer(reply).unwrap().data)
            except (RError, RWorkerError) as error:
                raise type(error)(f"Loading {origin.label} failed: {error}") from None
        return self._names[origin]

    def _ask_to_load(self, origin: Origin, timeout: float) -> RValue:
        key = strings([origin.key])
        if origin.folder:
            source = strings([str(origin.folder)]), strings(INSTALLED_PARTS)
            seconds = max(timeout, _INSTALL_SECONDS)
            return self.process.ask(seconds, "load_folder", key, *source, strings([origin.digest]))
        if origin.package:
            return self.process.ask(timeout, "load_package", key, strings([origin.package]))
        paths = strings(map(str, origin.scripts))
        texts = strings(origin.texts)
        is_guest = RValue.of(RType.LOGICAL, [origin != self._host])
        return self.process.ask(timeout, "load_scripts", key, paths, texts, is_guest)

    def answer(self, call: Call, timeout: float) -> Answer:
        self._prepare(call, timeout)
        try:
            if call.arguments is None:
                return _as_answer(self.process.ask(timeout, "evaluate", _reference(call.target)))
            reply = self.process.ask(timeout, "invoke", *_invocation(call))
            return _as_answer(reply)._replace(printed=self.process.printed)
        except RWorkerError as error:
            return Answer.failure(Outcome.FAULT, str(error))

    def trace(self, call: Call, limits: RValue, timeout: float) -> RValue:
        """Make the call with its functions rewritten to report, in a copy that is thrown away."""
        self._prepare(call, timeout)
        forked = self.fork()
        try:
            return forked.process.ask(timeout, "trace_call", *_invocation(call), limits)
        finally:
            forked.close()

    def _prepare(self, call: Call, timeout: float) -> None:
        # A script's own `setwd` holds until Python changes directory.
        if os.getcwd() != self._directory:
            self._directory = os.getcwd()
            self.process.ask(timeout, "settle_in", strings([self._directory]), NULL)
        for origin in call.origins():
            self.load(origin, timeout)

    def provenance(self, timeout: float) -> Provenance:
        return as_provenance(self.process.ask(timeout, "provenance"))


def as_provenance(reply: RValue) -> Provenance:
    version, platform, packages, versions, files = (part.data for part in reply.data)
    by_package = dict(zip(packages, versions, strict=True))
    return Provenance(version[0], platform[0], by_package, list(map(Path, files)))
