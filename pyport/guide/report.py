"""What `pyport show` found, as plain data for JSON."""

from typing import Any

from pyport.guide.advice import Advice
from pyport.guide.entries import Form, imports_for
from pyport.guide.ports import Ported
from pyport.guide.project import File, Project


def _port(ported: Ported) -> dict[str, Any]:
    return {
        "call": ported.call,
        "imports": imports_for(ported.name),
        "summary": ported.summary,
        **{x.lower(): ported.section(x) for x in ("Parameters", "Returns", "Notes", "Examples")},
    }


def _form(form: Form) -> dict[str, Any]:
    return {
        "r": form.r,
        "python": form.python,
        "imports": form.imports,
        "given": {name: kind.means for name, kind in form.given.items()},
        "notes": form.notes,
        "wrong": form.wrong,
    }


def _file(file: File) -> dict[str, Any]:
    return {"path": file.path, "is_computed": file.is_computed, **file.place._asdict()}


def advice_as_json(advice: Advice) -> dict[str, Any]:
    return {
        "name": advice.name,
        "package": advice.package,
        "standing": advice.standing.name.lower(),
        "ports": [_port(ported) for ported in advice.ports],
        "forms": [_form(form) for form in advice.forms],
        "note": advice.note,
        "uncovered": advice.uncovered,
    }


def project_as_json(project: Project) -> dict[str, Any]:
    return {
        "scripts": project.scripts,
        "functions": [
            advice_as_json(advice) | {"places": [place._asdict() for place in places]}
            for advice, places in project.functions
        ],
        "own_functions": project.own_functions,
        "data_sets": [{"name": x, **place._asdict()} for x, place in project.data_sets.items()],
        "files_read": [_file(file) for file in project.read],
        "files_written": [_file(file) for file in project.written],
        "unfollowed_sources": [_file(file) for file in project.unfollowed],
        "unreadable_scripts": project.unreadable,
    }
