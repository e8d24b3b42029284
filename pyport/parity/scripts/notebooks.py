"""A notebook's cells as plain Python, line for line. nbformat and IPython do the reading."""

import ast
from pathlib import Path
from typing import NamedTuple

import nbformat
from IPython.core.displayhook import DisplayHook
from IPython.core.inputtransformer2 import TransformerManager

from pyport.parity.scripts.observe.python.notebook import MAGICS

# These change what later code finds, so IPython runs them. Other magics only serve the reader.
_ACTING = {"cd", "pushd", "popd", "env", "set_env", "run", "writefile", "file"}
_SHELL = {"sx", "sc", "system"}


class NotebookCell(NamedTuple):
    """`source` and `code` have as many lines as each other."""

    source: str
    code: str
    shows_value: bool


class Magic(NamedTuple):
    name: str
    line: str
    body: str | None = None


class _LineKeeper(TransformerManager):  # type: ignore[misc]
    """IPython joins the lines of a magic that is continued, which would move all that follow."""

    def do_one_token_transform(self, lines: list[str]) -> tuple[bool, list[str]]:
        has_changed, changed = super().do_one_token_transform(lines)
        if len(changed) < len(lines):
            end = next(i for i, line in enumerate(changed, 1) if line != lines[i - 1])
            changed[end:end] = ["\n"] * (len(lines) - len(changed))
        return has_changed, changed


def read_cells(text: str, path: Path) -> list[NotebookCell]:
    try:
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError):
        raise ValueError(f"{path} is not a Jupyter notebook.") from None
    cells = []
    for number, cell in enumerate((x for x in notebook.cells if x.cell_type == "code"), 1):
        source = cell.source.rstrip() + "\n"
        is_skipped = "skip-execution" in cell.metadata.get("tags", [])
        code = "" if is_skipped else _as_python(source, f"Cell {number} of {path}")
        # The last of these lines is the blank one that parts this cell from the next.
        lines = code.removesuffix("\n").split("\n")
        lines += [""] * (source.count("\n") + 1 - len(lines))
        code = "\n".join(lines)
        cells.append(NotebookCell(source, code, _shows_value(code)))
    return cells


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except SyntaxError:
        # Running the notebook reports this, with its place.
        return []


def _shows_value(code: str) -> bool:
    return bool(_statements(code)) and not DisplayHook.semicolon_at_end_of_expression(code)


def _as_python(source: str, where: str) -> str:
    if not source.strip():
        return source
    # IPython drops the blank lines with which a cell starts.
    blank = source.removesuffix(source.lstrip()).count("\n")
    code: str = "\n" * blank + _LineKeeper().transform_cell(source)
    # ast counts columns in bytes.
    lines = code.encode().split(b"\n")
    for node in (x for statement in _statements(code) for x in ast.walk(statement)):
        if not isinstance(node, ast.Expr | ast.Assign) or node.value.lineno != node.end_lineno:
            continue
        magic = _magic_in(node.value)
        if magic is not None:
            python = _without_magic(magic, isinstance(node, ast.Assign), where)
            row = node.value.lineno - 1
            before, after = lines[row][: node.value.col_offset], lines[row][node.end_col_offset :]
            lines[row] = before + python.encode() + after
    return b"\n".join(lines).decode()


def _magic_in(call: ast.expr) -> Magic | None:
    match call:
        case ast.Call(func=ast.Attribute(ast.Call(func=ast.Name("get_ipython")), method)):
            words = [str(each.value) for each in call.args if isinstance(each, ast.Constant)]
            if method in ("system", "getoutput"):
                return Magic("system", "")
            if method in ("run_line_magic", "run_cell_magic") and len(words) > 1:
                return Magic(*words)
    return None


def _without_magic(magic: Magic, is_assigned: bool, where: str) -> str:
    if magic.name in ("time", "prun") and magic.body is not None:
        return "\n" + _as_python(magic.body, where).removesuffix("\n")
    if magic.name == "time":
        return _as_python(magic.line, where).strip()
    if magic.name == "capture" and magic.body is not None:
        body = _as_python(magic.body, where).removesuffix("\n")
        # The end takes the blank line that follows each cell.
        return f"{MAGICS}.begin_capture({magic.line!r})\n{body}\n{MAGICS}.end_capture()"
    if magic.name in _SHELL and is_assigned:
        raise ValueError(f"{where} uses the output of a shell command, and those are not run.")
    if magic.name in _ACTING or is_assigned:
        return f"{MAGICS}.run{tuple(magic)!r}"
    return "pass"
