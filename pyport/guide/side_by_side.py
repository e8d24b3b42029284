"""A published function's R and its faithful Python, with matching statements on the same row."""

import ast
import inspect
import re
from typing import NamedTuple

from pyport import faithful
from pyport.resources import R_REFERENCE


class Row(NamedTuple):
    r: str
    python: str


def r_sources() -> dict[str, str]:
    """Each R function of r_reference/ by name, in the files' order."""
    text = "\n".join(script.read_text("utf-8") for script in sorted(R_REFERENCE.glob("*.R")))
    return {found[1]: found[0] for found in re.finditer(r"(?ms)^([\w.]+) <- function.*?^}", text)}


def python_name(r_name: str) -> str:
    return re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", r_name).lower()


def r_name(name: str) -> str:
    """R's name for a function given by either name."""
    names = list(r_sources())
    for candidate in names:
        if name in (candidate, python_name(candidate)):
            return candidate
    raise ValueError(f"{name!r} is not a ported function; they are {', '.join(names)}.")


def is_input_check(statement: str) -> bool:
    """Say whether this is the statement with which a port checks its arguments."""
    return bool(re.search(r"= (check|as)_\w+\(", statement))


def python_statements(name: str) -> list[str]:
    """The signature, without its annotations, and then each statement; a loop gives its header."""
    source = inspect.getsource(getattr(faithful, python_name(name)))
    definition, lines = ast.parse(source).body[0], source.splitlines()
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


def rows(name: str) -> list[Row]:
    """r_reference/ has one statement a line, so only its comments and braces stand alone."""
    lines = r_sources()[name].splitlines()
    paired = [i for i, line in enumerate(lines) if not line.lstrip().startswith(("#", "}"))]
    partners = dict(zip(paired, python_statements(name), strict=True))
    return [Row(line, partners.get(i, "")) for i, line in enumerate(lines)]


def note(name: str) -> str:
    """Return the port's summary, and its notes on where it departs from R."""
    docstring = inspect.getdoc(getattr(faithful, python_name(name))) or ""
    notes = re.findall(r"(?s)\nNotes\n-+\n(.*?)\n\n", docstring)
    return " ".join([docstring.splitlines()[0], *notes])
