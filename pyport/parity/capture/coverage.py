"""The lines of an R function that no call has reached."""

import textwrap
from collections.abc import Collection
from typing import NamedTuple

from pyport.parity.values.rvalue import RValue


class Unreached(NamedTuple):
    """A stretch of lines. With no `file`, they count from the start of what R prints."""

    file: str | None
    first: int
    last: int
    code: str

    def __str__(self) -> str:
        lines = str(self.first) if self.first == self.last else f"{self.first}-{self.last}"
        return f"{lines}: {textwrap.shorten(self.code, 80, placeholder=' ...')}"


class Listing(NamedTuple):
    """A function's text, with the lines of each statement or branch that capture_lines.R marked."""

    file: str | None
    lines: dict[int, str]
    spans: list[range]

    @classmethod
    def of(cls, described: RValue) -> "Listing":
        file, first, text, bounds = described.data
        offset = int(first.elements[0]) - 1
        pairs = (bounds.elements.reshape(-1, 2) + offset).tolist()
        spans = [range(start, end + 1) for start, end in pairs]
        return cls(file.data[0] or None, dict(enumerate(text.data, offset + 1)), spans)

    def unreached(self, marks: Collection[int]) -> list[Unreached]:
        missed = [span for mark, span in enumerate(self.spans, 1) if mark not in marks]
        stretches: list[list[int]] = []
        for line in sorted(set().union(*missed)):
            if not stretches or stretches[-1][-1] != line - 1:
                stretches.append([])
            stretches[-1].append(line)
        return [
            Unreached(self.file, min(each), max(each), "\n".join(self.lines[x] for x in each))
            for each in stretches
        ]
