"""A question for R and R's answer: what a live session exchanges and a recording stores."""

import enum
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pyport.parity.errors import ConversionError, RError, RWorkerError
from pyport.parity.values.rvalue import RType, RValue, strings
from pyport.semantics.quoting import quote_name

# Of a package's folder only these are installed, so nothing else there can change an answer.
INSTALLED_PARTS = ("DESCRIPTION", "NAMESPACE", "R", "src", "data", "inst", "configure", "tools")
# R's messages for code that is broken, as opposed to input that is bad. They may be wrapped.
_BROKEN = re.compile(
    r"could not find function|object .* not found|there is no package called"
    r"|is not an exported object|unused argument|is missing, with no default"
    r"|attempt to apply non-function|package .* required by|package or namespace load failed"
    r"|unable to load shared object|cannot open (the connection|file|compressed file)"
    r"|[Tt]he packages? .* (is|are) required"
    r"|(File '.*'|`path`|^'.*') does not exist|No such file or directory"
)


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True)
class Origin:
    """Where R functions come from: scripts, a package or, with neither, the session itself."""

    scripts: tuple[Path, ...] = ()
    texts: tuple[str, ...] = field(default=(), repr=False, compare=False)
    package: str = ""
    digest: str = ""
    # The package's source, if it is to be installed from there.
    folder: Path | None = None

    @property
    def is_source(self) -> bool:
        """Whether it is the user's own code, which has a digest and an R to itself."""
        return bool(self.scripts or self.folder)

    @property
    def label(self) -> str:
        return self.package or " + ".join(script.name for script in self.scripts) or "R"

    @property
    def key(self) -> str:
        return f"{self.package}:{self.digest}:{hash(self.scripts)}"


class Meaning(enum.StrEnum):
    """What a reference's text is."""

    NAME = "name"
    FUNCTION_CODE = "function"
    CODE = "code"


class Reference(NamedTuple):
    """A function, or any other value, that R is to look up or evaluate."""

    origin: Origin
    text: str
    meaning: Meaning

    def as_code(self) -> str:
        return quote_name(self.text) if self.meaning is Meaning.NAME else f"({self.text})"


class Seed(NamedTuple):
    """With no `sample_kind`, R keeps the sampler that its script has chosen."""

    value: int
    sample_kind: str | None = None
    # A whole `.Random.seed`, which takes the place of the other two.
    state: tuple[int, ...] = ()


class Argument(NamedTuple):
    keyword: str
    value: RValue


class Call(NamedTuple):
    """With `arguments` of None, the target is only evaluated."""

    target: Reference
    arguments: tuple[Argument, ...] | None = None
    seed: Seed | None = None

    def origins(self) -> list[Origin]:
        """Return where everything in the call comes from, starting with its target."""
        found = [self.target.origin]
        for argument in self.arguments or ():
            found += (reference.origin for reference in _references(argument.value))
        return list(dict.fromkeys(found))


def _references(value: RValue) -> Iterator[Reference]:
    if value.type is RType.REFERENCE:
        yield value.data
    elif value.type is RType.LIST:
        for item in value.data:
            yield from _references(item)


class Outcome(enum.StrEnum):
    VALUE = "value"
    ERROR = "error"
    # The call or its result could not be converted.
    UNCONVERTIBLE = "unconvertible"
    # R gave no answer at all.
    FAULT = "fault"


class Answer(NamedTuple):
    """For any outcome but a value, `value` holds a message and then an error's classes."""

    outcome: Outcome
    value: RValue
    warnings: tuple[str, ...] = ()
    drew: bool = False
    # The two uniforms that follow a seeded call, which tell where R's stream stands.
    next_uniforms: tuple[float, ...] = ()
    # The arguments' names as R spells them, when any are named.
    keywords: tuple[str, ...] = ()
    # The named arguments that went into a `...` and were never looked at.
    swallowed: tuple[str, ...] = ()
    # R's generator and sampler in a seeded call, unless they are the default ones.
    kinds: tuple[str, ...] = ()
    # R's standard output during the call. None means that it is not known.
    printed: str | None = None

    @classmethod
    def failure(cls, outcome: Outcome, message: str) -> "Answer":
        return cls(outcome, strings([message]))

    @property
    def message(self) -> str:
        return str(self.value.data[0])

    @property
    def is_broken(self) -> bool:
        """Whether R stopped for want of a function, an object, a package or a file."""
        return self.outcome is Outcome.ERROR and bool(_BROKEN.search(self.message))

    def unwrap(self) -> RValue:
        match self.outcome:
            case Outcome.ERROR:
                raise RError(self.message, tuple(self.value.data[1:]))
            case Outcome.UNCONVERTIBLE:
                raise ConversionError(self.message)
            case Outcome.FAULT:
                raise RWorkerError(self.message)
        return self.value


class Provenance(NamedTuple):
    """What R's answers depend on, besides the scripts that were loaded."""

    r_version: str
    platform: str
    packages: dict[str, str]
    files: list[Path]
