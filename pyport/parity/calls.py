"""A question for R and R's answer: what a live session exchanges and a recording stores."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pyport.parity.errors import ConversionError, RError, RWorkerError
from pyport.parity.values import RValue


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True)
class Origin:
    """Where R functions come from: scripts, a package or, with neither, the session itself."""

    scripts: tuple[Path, ...] = ()
    texts: tuple[str, ...] = field(default=(), repr=False)
    package: str = ""
    digest: str = ""

    @property
    def label(self) -> str:
        return self.package or " + ".join(script.name for script in self.scripts) or "R"

    @property
    def key(self) -> str:
        return f"{self.package}:{self.digest}:{hash(self.scripts)}"


class Call(NamedTuple):
    """`text` is a function's name or R code. With no `arguments`, the code is only evaluated."""

    origin: Origin
    text: str
    is_code: bool
    arguments: tuple[RValue, ...] | None = None
    keywords: tuple[str, ...] = ()
    seed: int | None = None
    sample_kind: str = "Rejection"
    trace: tuple[int, int] | None = None


class Answer(NamedTuple):
    """`outcome` is value, error, unconvertible or fault; for the last three `value` is text."""

    outcome: str
    value: RValue
    warnings: tuple[str, ...] = ()
    drew: bool = False
    # The two uniforms that follow a seeded call, which tell where R's stream stands.
    next_uniforms: tuple[float, ...] = ()
    # The arguments' names as R spells them, when any are named.
    keywords: tuple[str, ...] = ()

    def unwrap(self) -> RValue:
        if self.outcome == "value":
            return self.value
        message, *classes = self.value.data
        if self.outcome == "error":
            raise RError(message, tuple(classes))
        raise (RWorkerError if self.outcome == "fault" else ConversionError)(message)
