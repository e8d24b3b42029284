"""`pyport show`."""

from rich.padding import Padding
from rich.syntax import Syntax

from pyport import side_by_side
from pyport.cli import terminal


def _code(text: str, language: str) -> Padding:
    """Padding stands in for the indent, so that a wrapped line keeps it."""
    code = Syntax(text.strip(), language, theme="ansi_dark", word_wrap=True)
    return Padding(code, (0, 0, 0, len(text) - len(text.lstrip())))


def run(name: str) -> bool:
    name = side_by_side.r_name(name)
    table = terminal.table(
        f"R: {name}", f"Python: pyport.faithful.{side_by_side.python_name(name)}"
    )
    table.expand = True
    for column in table.columns:
        column.ratio = 1
    for row in side_by_side.rows(name):
        table.add_row(_code(row.r, "r"), _code(row.python, "python"))
    output = terminal.console()
    output.print(table)
    output.print(f"\n{side_by_side.note(name)}")
    return False
