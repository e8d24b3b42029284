"""Notes which site owns each stretch of what the process writes to the terminal."""

import io
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from pyport.parity.scripts.observe.events import (
    MOST_OUTPUT_BYTES,
    MOST_UNSEEN_PRINTS,
    TOO_MUCH_OUTPUT,
    Caught,
    Style,
)
from pyport.parity.scripts.observe.python.rewriter import PrintSite, Rewriter
from pyport.parity.values.rvalue import RValue


class TooMuchOutput(BaseException):
    """It is no `Exception`, so users' handlers let it through."""


@dataclass
class Owner:
    """A site that is printing, or a value that is being computed for one."""

    site: PrintSite
    is_chosen: bool = False
    caught: list[tuple[PrintSite, Caught]] = field(default_factory=list)
    has_text: bool = False
    unrounded: Any = None
    tabulated: Any = None


class Output:
    """Reads the files to which the process writes, so it also sees C code and child processes."""

    def __init__(
        self, scratch: Path, rewriter: Rewriter, snapshot: Callable[[Any], RValue]
    ) -> None:
        self.owners: list[Owner] = []
        self._rewriter = rewriter
        self._snapshot = snapshot
        self._output = io.FileIO(scratch / "output")
        self._errors = io.FileIO(scratch / "errors")
        self._stretches: list[tuple[Owner, str]] = []
        self._unseen = 0

    def settle(self) -> None:
        """Give what has been written since the last call to the innermost site."""
        text = _news(self._output, sys.__stdout__)
        if self._output.tell() > MOST_OUTPUT_BYTES:
            raise TooMuchOutput(TOO_MUCH_OUTPUT)
        if text and self.owners:
            self._add(self.owners[-1], text)

    def _add(self, owner: Owner, text: str) -> None:
        owner.has_text = True
        self._stretches.append((owner, text))

    def taken(self) -> Iterator[tuple[Owner, str]]:
        """Yield the stretches that have ended since the last call."""
        self.settle()
        yield from self._stretches
        self._stretches = []

    def begin(self, number: int) -> int:
        self.settle()
        self.owners.append(Owner(self._rewriter.sites[number]))
        return len(self.owners) - 1

    def begin_print(self, number: int) -> int:
        depth = self.begin(number)
        owner = self.owners[depth]
        owner.is_chosen = owner.site.is_chosen
        if owner.site.function != "<module>" and not owner.is_chosen:
            callers = {frame.f_code.co_name for frame, _ in traceback.walk_stack(sys._getframe())}
            own = callers & self._rewriter.functions
            owner.is_chosen = not own.isdisjoint(self._rewriter.chosen_functions)
        _news(self._errors, sys.__stderr__)
        return depth

    def end_print(self, depth: int) -> None:
        if depth >= len(self.owners):  # Another thread has ended it.
            return
        del self.owners[depth + 1 :]
        self.settle()
        owner = self.owners.pop()
        # Of the standard error, only the script's own messages count.
        message = _news(self._errors, sys.__stderr__)
        if message:
            self._add(owner, message)
        if not owner.has_text and self._unseen < MOST_UNSEEN_PRINTS:
            self._unseen += 1
            self._add(owner, "")

    def catch(self, depth: int, value: Any) -> None:
        if depth >= len(self.owners):
            return
        del self.owners[depth + 1 :]
        self.settle()
        own = self.owners.pop()
        _news(self._errors, sys.__stderr__)
        site = own.site
        shown = value if own.tabulated is None else own.tabulated
        caught = Caught(site.name, self._snapshot(shown), None, site.shows, site.extent)
        if own.unrounded is not None:
            caught.unrounded = self._snapshot(own.unrounded)
        printer = self.owners[-1]
        if printer.site.style is Style.TEXT and not _is_scalar(shown):
            caught.text = str(value)
        printer.caught.append((site, caught))


def _is_scalar(value: Any) -> bool:
    return value is None or np.isscalar(value) or hasattr(value, "isoformat")


def _news(file: io.FileIO, stream: Any) -> str:
    stream.flush()
    return file.readall().decode(errors="replace").replace(os.linesep, "\n")
