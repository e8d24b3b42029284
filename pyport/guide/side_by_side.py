"""A published function's R and its faithful Python, with matching statements on the same row."""

import ast
import difflib
import inspect
import re
from pathlib import Path
from typing import NamedTuple

from pyport import faithful
from pyport.guide.alignment import align
from pyport.guide.words import words_of
from pyport.parity.session import read_script
from pyport.resources import R_REFERENCE


class LinePair(NamedTuple):
    r: str
    python: str


def r_sources() -> dict[str, str]:
    """Return each R function of r_reference/ by name, in the files' order."""
    text = "\n".join(script.read_text("utf-8") for script in sorted(R_REFERENCE.glob("*.R")))
    return {found[1]: found[0] for found in re.finditer(r"(?ms)^([\w.]+) <- function.*?^}", text)}


def python_name(r_name: str) -> str:
    return re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", r_name).lower()


def r_name(name: str) -> str | None:
    """Return R's name for a published function that is given by either name."""
    return next((each for each in r_sources() if name in (each, python_name(each))), None)


def is_input_check(statement: str) -> bool:
    """Say whether this is the statement with which a port checks its arguments."""
    return bool(re.search(r"= (check|as)_\w+\(", statement))


def python_statements(name: str) -> list[str]:
    """Return the signature without its types, and then each statement. A loop gives its header."""
    source = inspect.getsource(getattr(faithful, python_name(name)))
    definition = ast.parse(source).body[0]
    lines = source.splitlines()
    assert isinstance(definition, ast.FunctionDef)
    for node in ast.walk(definition.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    statements = [node for node in ast.walk(definition) if isinstance(node, ast.stmt)]
    texts = [f"def {definition.name}({ast.unparse(definition.args)}):"]
    # The first two are the definition and its docstring.
    for node in sorted(statements, key=lambda node: node.lineno)[2:]:
        if is_input_check(lines[node.lineno - 1]):
            continue
        end = node.body[0].lineno - 1 if isinstance(node, (ast.For, ast.While)) else node.end_lineno
        texts.append("\n".join(lines[node.lineno - 1 : end]))
    return [re.sub(r"  # noqa.*", "", text) for text in texts]


def rows(name: str, reference: Path | None = None) -> list[LinePair]:
    """With a `reference`, the R is the user's own copy from that file or folder."""
    # r_reference/ has one statement a line, so only its comments and braces stand alone.
    lines = r_sources()[name].splitlines()
    paired = [i for i, line in enumerate(lines) if not line.lstrip().startswith(("#", "}"))]
    partners = dict(zip(paired, python_statements(name), strict=True))
    if reference is None:
        return [LinePair(line, partners.get(i, "")) for i, line in enumerate(lines)]
    statements = [LinePair(lines[i], partners[i]) for i in paired]
    return _beside(_own_copy(name, reference), statements)


def _own_copy(name: str, reference: Path) -> list[str]:
    for file in sorted(reference.glob("*.[Rr]")) if reference.is_dir() else [reference]:
        text = read_script(file)
        found = re.search(rf"(?m)^{re.escape(name)}\s*(<-|=)\s*function\b", text)
        if found is None:
            continue
        rest = text[found.start() :]
        depth = 0
        for word in words_of(rest):
            depth += {"{": 1, "}": -1}.get(word.text, 0)
            if word.text == "}" and not depth:
                return rest.splitlines()[: word.line]
    raise ValueError(
        f"reference must define {name} with a body in braces, but {reference} does not."
    )


def _beside(lines: list[str], statements: list[LinePair]) -> list[LinePair]:
    """Put each Python statement beside the line that is most like its R, keeping their order."""
    theirs = [[word.text for word in words_of(line)] for line in lines]
    ours = [[word.text for word in words_of(row.r)] for row in statements]

    def likeness(line: int, statement: int) -> float:
        if not theirs[line] or theirs[line] == ["}"]:
            return 0
        shared = difflib.SequenceMatcher(None, theirs[line], ours[statement]).ratio()
        return shared + (theirs[line][0] == ours[statement][0])

    partners = align(range(len(lines)), range(len(statements)), likeness)
    made = []
    placed = 0
    for number, line in enumerate(lines):
        if number in partners:
            made += [LinePair("", row.python) for row in statements[placed : partners[number]]]
            placed = partners[number] + 1
        made.append(
            LinePair(line, statements[partners[number]].python if number in partners else "")
        )
    return made + [LinePair("", row.python) for row in statements[placed:]]


def note(name: str) -> str:
    """Return the port's summary, and its notes on where it departs from R."""
    docstring = inspect.getdoc(getattr(faithful, python_name(name))) or ""
    notes = re.findall(r"(?s)\nNotes\n-+\n(.*?)\n\n", docstring)
    return " ".join([docstring.splitlines()[0], *notes])
