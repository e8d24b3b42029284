"""One call that R made, and how it is made again on a Python function."""

import functools
import inspect
import keyword
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pyport.base.random.rng import RNG, resolve_rng
from pyport.parity.bridge.requests import Answer, Argument, Call, Seed
from pyport.parity.case import Case
from pyport.parity.session import RFunction, RSession
from pyport.parity.values.from_r import from_r
from pyport.parity.values.r_code import r_code
from pyport.parity.values.rvalue import NUMBERS, RType, RValue, plain_name
from pyport.semantics.quoting import quote_name

_SHOWN_ELEMENTS = 5


class Given(NamedTuple):
    """An argument. `name` is empty for one that went into `...` without a name."""

    name: str
    # Whether the call gave it by name, and not by its place.
    is_named: bool
    value: RValue


@dataclass(frozen=True, repr=False)
class CapturedCall:
    """A call that R made, with its answer. `captured_calls` reads these, for `assert_captured`.

    Attributes
    ----------
    function : str
        The R function's name.
    """

    function: str
    arguments: tuple[Given, ...]
    answer: Answer
    # R's `.Random.seed` before the call, if the function drew.
    random_seed: tuple[int, ...] = ()
    # Why the answer cannot be trusted, if it cannot.
    problem: str = field(default="", kw_only=True)
    # The file that it was read from, if any.
    recording: Path | None = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        def written(given: Given) -> str:
            value = given.value
            is_short = value.size <= _SHOWN_ELEMENTS and not value.attributes
            text = (
                r_code(value)
                if is_short and value.type is not RType.LIST
                else f"<{value.type}[{value.size}]>"
            )
            return f"{quote_name(given.name)} = {text}" if given.is_named else text

        return f"{self.function}({', '.join(map(written, self.arguments))})"


def python_name(r_function: str) -> str:
    """Return the usual name of a port: `boot::inv.logit` gives `inv_logit`."""
    name = r_function.rpartition(":")[2]
    letters = []
    for previous, letter in zip(" " + name, name, strict=False):
        if letter.isupper() and previous.islower():
            letters.append("_")
        letters.append(letter.lower() if letter.isalnum() else "_")
    spelt = "".join(letters)
    return spelt if spelt.isidentifier() and not keyword.iskeyword(spelt) else f"r_{spelt}"


def _python_value(value: RValue) -> Any:
    converted = from_r(value)
    # R writes the number 3 as a double, and Python cannot count or index with one of those.
    is_whole = isinstance(converted, float) and value.type in NUMBERS and converted.is_integer()
    if is_whole and abs(converted) < 2**31 and str(converted) != "-0.0":
        return int(converted)
    return converted


def _keywords_of(port: Callable[..., Any]) -> list[str]:
    try:
        parameters = inspect.signature(port).parameters.values()
    except ValueError:  # A function written in C may not say.
        return []
    return [x.name for x in parameters if x.kind in (x.POSITIONAL_OR_KEYWORD, x.KEYWORD_ONLY)]


def _spelling(name: str, keywords: list[str]) -> str | None:
    """Find the port's name for an argument. As in R, the start of a name is enough."""
    if name in keywords:
        return name
    alike = [each for each in keywords if plain_name(each) == plain_name(name)]
    found = alike or [each for each in keywords if plain_name(each).startswith(plain_name(name))]
    return found[0] if len(found) == 1 else None


@dataclass
class CapturedCase(Case):
    """A case whose answer from R is known already."""

    captured: CapturedCall = field(kw_only=True)

    @classmethod
    def of(
        cls, call: CapturedCall, port: Callable[..., Any], r_function: RFunction | None = None
    ) -> "CapturedCase":
        """With an `r_function` in a live session, a failure is traced."""
        keywords = _keywords_of(port)
        args: list[Any] = []
        kwargs = {}
        # Whatever comes before an argument that was given by its place is in its place too.
        places = [i for i, given in enumerate(call.arguments) if not given.is_named]
        in_place = max(places, default=0) + 1
        is_in_order = True
        for i, given in enumerate(call.arguments):
            spelling = _spelling(given.name, keywords) if given.name else None
            is_at_home = spelling is None or keywords.index(spelling) == len(args)
            is_in_order &= not given.is_named or (i < in_place and is_at_home)
            if not given.name or is_in_order or not (given.is_named or spelling):
                args.append(_python_value(given.value))
            else:
                kwargs[spelling or given.name.replace(".", "_")] = _python_value(given.value)
        if r_function is None:
            r_function = RSession(live=False).function(call.function)
        return cls(r_function, tuple(args), kwargs, captured=call)

    def new_rng(self) -> RNG:
        rng = RNG()
        rng.random_seed = self.captured.random_seed
        return rng

    @functools.cached_property
    def call(self) -> Call:
        given = self.captured.arguments
        arguments = tuple(Argument(x.name if x.is_named else "", x.value) for x in given)
        state = self.captured.random_seed
        return Call(self.r_function.reference, arguments, Seed(0, None, state) if state else None)

    @functools.cached_property
    def answer(self) -> Answer:
        return self.captured.answer

    @contextmanager
    def seeded(self) -> Iterator[RNG | None]:
        if not self.captured.random_seed:
            yield None
            return
        default = resolve_rng(None)
        before = vars(default).copy()
        default.random_seed = self.captured.random_seed
        try:
            yield default
        finally:
            vars(default).update(before)
