"""`pyport show`."""

import difflib
import json as json_module
import re
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.syntax import Syntax

from pyport.cli import terminal
from pyport.cli.show_project import show_project
from pyport.guide import side_by_side
from pyport.guide.advice import Advice, Standing, all_advice, look_up
from pyport.guide.entries import IMPORTS, Form, split_title
from pyport.guide.ports import Ported, public_functions
from pyport.guide.project import SUFFIXES, read_project
from pyport.guide.report import advice_as_json, project_as_json


def run(name: str, reference: Path | None, json: Path | None) -> int:
    output = terminal.console()
    if _is_path(name):
        project = read_project(Path(name))
        if json:
            _write_json(project_as_json(project), json)
        else:
            show_project(output, project)
        return 0
    found = _advice_for(name)
    if json:
        _write_json({"functions": [advice_as_json(advice) for advice in found]}, json)
        return 0
    for advice in found:
        _show_advice(output, advice)
    published = side_by_side.r_name(name)
    if published:
        _show_pair(output, published, reference)
    return 0


def _is_path(name: str) -> bool:
    """A folder with the name of a function, such as `data`, needs a slash."""
    if name.lower().endswith(SUFFIXES):
        return True
    is_function = name in all_advice() or look_up(name)[0].is_needless
    is_operator = name == "/" or name.startswith("%")
    return not (is_function or is_operator) and (Path(name).is_dir() or "/" in name)


def _write_json(found: dict[str, Any], file: Path) -> None:
    text = json_module.dumps(found, indent=2)
    if file == Path("-"):
        print(text)
    elif file.suffix.lower() in SUFFIXES:
        raise ValueError(f"--json would write over {file}, which has the name of a script.")
    else:
        file.write_text(text + "\n", "utf-8")


def _advice_for(name: str) -> list[Advice]:
    """`name` is R's, with or without its package, or pyport's."""
    package, bare = split_title(name)
    found = look_up(bare, package) if package else all_advice().get(bare, look_up(bare))
    found = [advice for advice in found if advice.standing is not Standing.UNKNOWN]
    shown = [ported for advice in found for ported in advice.ports]
    python_name = side_by_side.python_name(name) if side_by_side.r_name(name) else name
    for ported in public_functions():
        if ported not in shown and python_name in (ported.name, ported.name.partition(".")[2]):
            found.append(_advice_with(ported))
    if not found and not side_by_side.r_name(name):
        near = " or ".join(difflib.get_close_matches(bare, sorted(all_advice()), 2, 0.75))
        remedy = f"Did you mean {near}?" if near else "Port it by hand, or use compare --take."
        raise ValueError(f"pyport has no port or entry for {name!r}. {remedy}")
    return found


def _advice_with(ported: Ported) -> Advice:
    everything = (advice for group in all_advice().values() for advice in group)
    return next((x for x in everything if ported in x.ports), Advice(ported.name, ports=[ported]))


def _code(text: str, language: str, indent: int = 0) -> Padding:
    """Padding stands in for the indent, so that a wrapped line keeps it."""
    code = Syntax(text.strip(), language, theme="ansi_dark", word_wrap=True)
    return Padding(code, (0, 0, 0, indent + len(text) - len(text.lstrip())))


def _show_advice(output: Console, advice: Advice) -> None:
    output.print(f"{advice.title}. {advice.standing.value}.\n", style="bold")
    for ported in advice.ports:
        _show_ported(output, ported)
    for form in advice.forms:
        _show_form(output, form)
    if advice.note:
        output.print(f"{advice.note}\n")


def _show_ported(output: Console, ported: Ported) -> None:
    output.print(ported.call, style="bold")
    output.print(" ".join([ported.summary, *ported.section("Notes").split()]) + "\n")
    for section in ("Parameters", "Returns"):
        output.print(Padding(ported.section(section) + "\n", (0, 0, 0, 2), expand=False))
    example = ported.section("Examples")
    imports = [line for name, line in IMPORTS.items() if re.search(rf"\b{name}\.", example)]
    output.print(_code("".join(f">>> {line}\n" for line in imports) + example, "pycon", 2))
    output.print()


def _show_form(output: Console, form: Form) -> None:
    table = terminal.table("", "")
    table.show_header = False
    table.add_row("R", _code(form.r, "r"))
    table.add_row("Write", _code("\n".join([*form.imports, form.python]), "python"))
    if form.wrong:
        table.add_row("Not", _code(form.wrong, "python"))
    if form.given:
        table.add_row("For", "\n".join(f"{x}: {kind.means}" for x, kind in form.given.items()))
    if form.notes:
        table.add_row("Note", " ".join(form.notes))
    output.print(table)
    output.print()


def _show_pair(output: Console, name: str, reference: Path | None) -> None:
    python_name = side_by_side.python_name(name)
    table = terminal.table(f"R: {name}", f"Python: pyport.faithful.{python_name}")
    table.expand = True
    for column in table.columns:
        column.ratio = 1
    for row in side_by_side.rows(name, reference):
        table.add_row(_code(row.r, "r"), _code(row.python, "python"))
    output.print(table)
    output.print(f"\n{side_by_side.note(name)}")
