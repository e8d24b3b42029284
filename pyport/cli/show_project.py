"""What `pyport show` prints for a script or a folder."""

import textwrap
from collections.abc import Iterator

from rich.console import Console

from pyport.guide.advice import Advice, Standing
from pyport.guide.entries import imports_for
from pyport.guide.project import File, Place, Project

_MOST_PLACES = 6


def show_project(output: Console, project: Project) -> None:
    """The code is not wrapped, so that it can be copied."""
    for heading, lines in _sections(project).items():
        if lines:
            output.print(heading, style="bold")
            output.print(textwrap.indent("\n".join(lines), "  ") + "\n", soft_wrap=True)
    output.print("pyport show NAME says more about each function.")


def _sections(project: Project) -> dict[str, list[str]]:
    def where(places: list[Place]) -> str:
        shown = [f"{x.file}:{x.line}" if project.scripts[1:] else str(x.line) for x in places]
        more = len(shown) - _MOST_PLACES
        return ", ".join(shown[:_MOST_PLACES]) + (f" and {more} more" if more > 0 else "")

    def files(listed: list[File]) -> list[str]:
        computed = ", a path that the script computes"
        return [f"{x.path} ({where([x.place])}){computed if x.is_computed else ''}" for x in listed]

    sections = {"Scripts": project.scripts if project.scripts[1:] else []}
    sections["Sourced, but not found, so not read"] = files(project.unfollowed)
    sections["Could not be read"] = project.unreadable
    sections["Imports"] = _imports(project)
    sections |= {standing.value: [] for standing in Standing}
    for advice, places in project.functions:
        details = [textwrap.indent(detail, "    ") for detail in _details(advice)]
        sections[advice.standing.value] += [f"{advice.title} ({where(places)})", *details]
    needless = sections[Standing.NO_PORT.value]
    sections[Standing.NO_PORT.value] = [", ".join(needless)] if needless else []
    sections["Its own functions, to port with it"] = project.own_functions
    saving = "Data sets: save each with pyport data PACKAGE::NAME, and read it with base.read_rds"
    sections[saving] = [f"{name} ({where([place])})" for name, place in project.data_sets.items()]
    sections["Files that it reads"] = files(project.read)
    sections["Files that it writes"] = files(project.written)
    return sections


def _imports(project: Project) -> list[str]:
    advised = [function.advice for function in project.functions]
    lines = {line for advice in advised for form in advice.forms for line in form.imports}
    lines |= {line for advice in advised for x in advice.ports for line in imports_for(x.name)}
    return sorted(lines, key=lambda line: (line.startswith("from"), line))


def _details(advice: Advice) -> Iterator[str]:
    for ported in advice.ports:
        yield from (ported.call, ported.summary)
    for form in advice.forms:
        yield "R       " + form.r.replace("\n", "\n        ")
        yield "Python  " + form.python.replace("\n", "\n        ")
        if form.given:
            yield "For     " + "; ".join(f"{x}: {kind.means}" for x, kind in form.given.items())
        if form.notes:
            yield f"Note    {' '.join(form.notes)}"
    if advice.note:
        yield advice.note
    if advice.uncovered:
        yield f"Nothing here covers {', '.join(f'{name}=' for name in advice.uncovered)}."
