"""The R code that stands in a document's own text. Only knitr can say what of it runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_CHUNK = (
    r"^[\t >]*(?P<fence>`{3,}) *\{(?P<engine>\w+)(?P<options>[^\n]*)\}[\t ]*\n"
    r"(?P<body>.*?)^[\t >]*(?P=fence)`*[\t ]*$"
)
_INLINE = r"(?<!`)`(?:r|\{r\})[ #](?P<inline>[^`]+)`"
_NOT_RUN = re.compile(r"\beval *= *F(ALSE)?\b|\beval: *false\b")


class Chunk(NamedTuple):
    line: int
    code: str


def chunks_in(document: str) -> Iterator[Chunk]:
    """Yield the R chunks and the inline code, but for chunks that plainly say `eval = FALSE`."""
    for found in re.finditer(f"(?ms){_CHUNK}|{_INLINE}", document):
        line = document.count("\n", 0, found.start()) + 1
        if found["inline"]:
            yield Chunk(line, found["inline"])
            continue
        options = [found["options"], *re.findall(r"(?m)^[\t >]*#\|.*", found["body"])]
        if found["engine"].lower() == "r" and not any(map(_NOT_RUN.search, options)):
            yield Chunk(line + 1, found["body"])
