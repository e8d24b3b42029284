"""`pyport show`."""

import collections
import difflib
import re
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.syntax import Syntax

from pyport.cli import terminal
from pyport.guide import side_by_side
from pyport.guide.answers import (
    EXAMPLE_IMPORTS,
    Advice,
    Ported,
    Standing,
    answer_for,
    known_names,
    public_functions,
    r_names,
)
from pyport.guide.calls import calls_in
from pyport.guide.idioms import R_SETUP, Idiom, evaluate, setup_for, shown
from pyport.parity.scripts.sources import read_r

_MOST_LINES = 6


def run(name: str, reference: Path | None) -> int:
    output = terminal.console()
    if Path(name).suffix.lower() in (".r", ".rmd", ".qmd"):
        _show_script(output, Path(name))
        return 0
    published = side_by_side.r_name(name)
    answer = answer_for(published or _as_r_name(name))
    if answer.standing is Standing.UNKNOWN and not published:
        near = " or ".join(difflib.get_close_matches(name, sorted(known_names()), 2, 0.75))
        advice = f"Did you mean {near}?" if near else "Port it by hand, or use compare --take."
        raise ValueError(f"pyport has no port or idiom for {name!r}. {advice}")
    _show_answer(output, answer)
    if published:
        _show_pair(output, published, reference)
    return 0


def _as_r_name(name: str) -> str:
    """A function may be asked for by its name in Python too."""
    if answer_for(name).standing is not Standing.UNKNOWN:
        return name
    ported = (x for x in public_functions() if name in (x.name, x.name.partition(".")[2]))
    return next((r_name for each in ported for r_name in r_names(each)), name)


def _code(text: str, language: str, indent: int = 0) -> Padding:
    """Padding stands in for the indent, so that a wrapped line keeps it."""
    code = Syntax(text.strip(), language, theme="ansi_dark", word_wrap=True)
    return Padding(code, (0, 0, 0, indent + len(text) - len(text.lstrip())))


def _show_answer(output: Console, answer: Advice) -> None:
    if answer.standing in (Standing.NO_PORT, Standing.LEARNER):
        output.print(f"{answer.standing}.")
    for ported in answer.ports:
        _show_ported(output, ported)
    for idiom in answer.idioms:
        _show_idiom(output, idiom)


def _show_ported(output: Console, ported: Ported) -> None:
    output.print(ported.call, style="bold")
    output.print(" ".join([ported.summary, *ported.section("Notes").split()]) + "\n")
    example = ported.section("Examples")
    imports = [line for name, line in EXAMPLE_IMPORTS.items() if re.search(rf"\b{name}\.", example)]
    output.print(_code("".join(f">>> {line}\n" for line in imports) + example, "pycon", 2))
    output.print()


def _show_idiom(output: Console, idiom: Idiom) -> None:
    table = terminal.table("", "Code", "Gives")
    table.add_row("R", _code(idiom.r, "r"), "")
    for title, code in (("Write", idiom.right), ("Not", idiom.wrong)):
        if code:
            gives = shown(evaluate(code), idiom.digits)
            table.add_row(title, _code(code.replace("; ", "\n"), "python"), gives)
    output.print(table)
    if idiom.why:
        output.print(idiom.why)
    if any("d = " in line for line in setup_for(idiom.right)):
        output.print(f"Here {R_SETUP.splitlines()[-1]}.", style="dim")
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


def _show_script(output: Console, path: Path) -> None:
    calls = calls_in(read_r(path))
    lines_of = {name: lines for name, lines in calls.called.items() if name not in calls.functions}
    for name, lines in calls.passed.items():
        if name not in calls.variables and answer_for(name).standing is not Standing.UNKNOWN:
            lines_of[name] = lines_of.get(name, []) + lines
    groups = collections.defaultdict(list)
    for name in sorted(lines_of, key=lambda name: min(lines_of[name])):
        groups[answer_for(name).standing].append(name)
    for standing in (each for each in Standing if each in groups):
        output.print(standing, style="bold")
        if standing is Standing.NO_PORT:
            output.print(", ".join(f"{x} ({_listed(lines_of[x])})" for x in groups[standing]))
            continue
        has_advice = standing not in (Standing.LEARNER, Standing.UNKNOWN)
        table = terminal.table("R", "Lines", *(["Python"] if has_advice else []))
        for name in groups[standing]:
            advice = [_advice(answer_for(name))] if has_advice else []
            table.add_row(name, _listed(lines_of[name]), *advice)
        output.print(table)
        output.print()
    output.print("\npyport show NAME says more about each, with a checked example.")


def _advice(answer: Advice) -> str:
    whys = [idiom.why for idiom in answer.idioms if idiom.wrong]
    return f"{answer.advice}\n{whys[0]}" if answer.standing is Standing.TRAP else answer.advice


def _listed(lines: list[int]) -> str:
    distinct = sorted(set(lines))
    listed = ", ".join(map(str, distinct[:_MOST_LINES]))
    more = len(distinct) - _MOST_LINES
    return f"{listed} and {more} more" if more > 0 else listed
