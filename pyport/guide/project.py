"""What a port of a script, or of a folder of them, will need."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from pyport.guide.advice import AT_START, TIDYVERSE, Advice, Standing, for_calls, in_sight, look_up
from pyport.guide.calls import Argument, Call, Code
from pyport.guide.chunks import Chunk, chunks_in
from pyport.guide.entries import join_title, read_table
from pyport.parity.scripts.sources import read_r

SUFFIXES = ".r", ".rmd", ".qmd"
# These folders hold other people's packages.
_LIBRARIES = "renv", "packrat", "node_modules"
_ATTACHES = "library", "require", "p_load"
_JOINS_PATHS = "file.path", "here"
_READS = re.compile(r"read([._]\w+|[A-Z]\w+|\.\w+\.\w+)|fread|load|scan")
_WRITES = re.compile(r"write[._]\w+|fwrite|saveRDS|write|writeLines|dput")
# These take any number of values before the file, or none.
_WRITTEN_AT = {"save": None, "cat": None, "capture.output": None, "sink": 0, "save.image": 0}
_FILE_ARGUMENTS = "file", "path", "input", "con", "dsn"


class Place(NamedTuple):
    file: str
    line: int


class Function(NamedTuple):
    advice: Advice
    places: list[Place]


class File(NamedTuple):
    """`path` is R code if the script computes it."""

    path: str
    is_computed: bool
    place: Place


@dataclass
class Project:
    scripts: list[str] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    own_functions: list[str] = field(default_factory=list)
    data_sets: dict[str, Place] = field(default_factory=dict)
    read: list[File] = field(default_factory=list)
    written: list[File] = field(default_factory=list)
    # The files that `source` names, and that could not be found.
    unfollowed: list[File] = field(default_factory=list)
    # Why each script that could not be read was not.
    unreadable: list[str] = field(default_factory=list)


class _Script(NamedTuple):
    path: Path
    name: str
    code: Code


def read_project(path: Path) -> Project:
    """Read a script and whatever it sources, or all the scripts under a folder."""
    root = path if path.is_dir() else path.parent
    starts = list(_scripts_under(path)) if path.is_dir() else [path]
    if not starts:
        raise ValueError(f"{path} holds no .R, .Rmd or .qmd file.")
    survey = _Survey(root)
    programs = [survey.program(start) for start in starts]
    # A helper is read with the script that sources it, which may attach its packages.
    for program in sorted(programs, key=len, reverse=True):
        survey.add(program)
    project = survey.finish()
    if len(project.unreadable) == len(project.scripts):
        raise ValueError(project.unreadable[0])
    return project


def _scripts_under(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(x for x in folders if not x.startswith(".") and x not in _LIBRARIES)
        yield from (Path(parent, x) for x in sorted(files) if x.lower().endswith(SUFFIXES))


def _code_of(path: Path) -> Code:
    text = read_r(path).text
    code = Code()
    for chunk in [Chunk(1, text)] if path.suffix.lower() == ".r" else chunks_in(text):
        code.read(chunk.code, chunk.line)
    return code


def _file_of(call: Call, script: _Script, position: int | None = 0) -> File | None:
    """Return the file that a call names, or else has at this position among its arguments."""
    named = [x for x in call.arguments if x.name in _FILE_ARGUMENTS]
    found = named or ([] if position is None else call.positional[position:])
    if not found or not found[0].words:
        return None
    place = Place(script.name, call.line)
    path = _literal_path(found[0])
    return File(path or "".join(word.text for word in found[0].words), not path, place)


def _literal_path(argument: Argument) -> str:
    others = {word.text for word in argument.words if word.string is None}
    if others - {*_JOINS_PATHS, "::", "(", ")", ","}:
        return ""
    return "/".join(word.string for word in argument.words if word.string)


def _bare_names(call: Call) -> Iterator[str]:
    """Yield the names that `library` or `data` is given, in quotes or not."""
    for argument in call.arguments:
        if not argument.name and len(argument.words) == 1:
            yield argument.words[0].string or argument.words[0].text


class _Survey:
    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._project = Project()
        self._scripts: dict[Path, _Script] = {}
        self._advice: dict[str, Advice] = {}
        self._calls: dict[str, list[tuple[Place, Call]]] = {}
        self._data_sets = {x: names.split() for x, names in read_table("data_sets.toml").items()}

    def _script(self, path: Path) -> _Script:
        resolved = path.resolve()
        if resolved not in self._scripts:
            name = Path(os.path.relpath(resolved, self._root)).as_posix()
            try:
                code = _code_of(path)
            except ValueError as error:
                code = Code()
                self._project.unreadable.append(str(error))
            self._scripts[resolved] = _Script(resolved, name, code)
        return self._scripts[resolved]

    def program(self, start: Path) -> list[_Script]:
        """Return a script, and those that it sources at any depth."""
        program = [self._script(start)]
        for script in program:
            calls = (call for call in script.code.calls if call.name in ("source", "sys.source"))
            for file in filter(None, (_file_of(call, script) for call in calls)):
                path = self._find(file, script, program[0])
                if path is None and file not in self._project.unfollowed:
                    self._project.unfollowed.append(file)
                if path is not None and all(each.path != path for each in program):
                    program.append(self._script(path))
        return program

    def _find(self, file: File, script: _Script, start: _Script) -> Path | None:
        """R may be run from the first script's folder or one above it, or go to this script's."""
        if file.is_computed or not file.path.lower().endswith(SUFFIXES):
            return None
        folders = start.path.parent, script.path.parent, *start.path.parents
        paths = (folder / file.path for folder in folders)
        return next((path.resolve() for path in paths if os.path.isfile(path)), None)

    def add(self, program: list[_Script]) -> None:
        calls = [call for script in program for call in script.code.calls]
        attached = [x for call in calls if call.name in _ATTACHES for x in _bare_names(call)]
        functions = set().union(*(script.code.functions for script in program))
        variables = set().union(*(script.code.variables for script in program))
        for script in program:
            if script.name in self._project.scripts:
                continue
            self._project.scripts.append(script.name)
            for call in script.code.calls:
                # R looks past a variable that holds no function, as a parameter `c` may.
                is_own = call.name in functions or (
                    call.name in variables and not in_sight(call.name, "", attached)
                )
                if call.package or not is_own:
                    self._add_call(call, script, attached)
            for call in script.code.passed:
                is_known = any(x.ports or x.forms for x in look_up(call.name, call.package))
                if is_known and call.name not in variables:
                    self._add_call(call, script, attached)
            self._add_data_sets(script, program, attached)

    def _add_call(self, call: Call, script: _Script, attached: list[str]) -> None:
        for advice in look_up(call.name, call.package, attached):
            self._advice[advice.title] = advice
            self._calls.setdefault(advice.title, []).append((Place(script.name, call.line), call))
        if _READS.fullmatch(call.name) and "text" not in call.named:
            self._project.read += filter(None, [_file_of(call, script)])
        if _WRITES.fullmatch(call.name) or call.name in _WRITTEN_AT:
            position = _WRITTEN_AT.get(call.name, 1)
            self._project.written += filter(None, [_file_of(call, script, position)])

    def _add_data_sets(self, script: _Script, program: list[_Script], attached: list[str]) -> None:
        found = self._project.data_sets
        searched = [*reversed(attached), *AT_START]
        if "tidyverse" in attached:
            searched += sorted(TIDYVERSE)
        for read in script.code.reads:
            package = self._package_of(read.name, [read.package] if read.package else searched)
            # `Auto <- na.omit(Auto)` reads the data set before it hides it.
            is_hidden = script.code.variables.get(read.name, read.line) < read.line or any(
                read.name in other.code.variables for other in program if other is not script
            )
            if package and (read.package or not is_hidden):
                found.setdefault(f"{package}::{read.name}", Place(script.name, read.line))
        for call in (each for each in script.code.calls if each.name == "data"):
            given = [x.words[0].string for x in call.arguments if x.name == "package" and x.words]
            for name in _bare_names(call):
                package = next(filter(None, given), "") or self._package_of(name, searched)
                found.setdefault(join_title(package, name), Place(script.name, call.line))

    def _package_of(self, data_set: str, searched: list[str]) -> str:
        return next((x for x in searched if data_set in self._data_sets.get(x, ())), "")

    def finish(self) -> Project:
        codes = [script.code for script in self._scripts.values()]
        self._project.own_functions = sorted(set().union(*(code.functions for code in codes)))
        forms = [form for advice in self._advice.values() for form in advice.forms]
        for title, found in self._calls.items():
            advice = for_calls(self._advice[title], [call for _, call in found], forms)
            # A name that nothing here knows may come from another script of the folder.
            if advice.standing is not Standing.UNKNOWN or title not in self._project.own_functions:
                places = sorted({place for place, _ in found})
                self._project.functions.append(Function(advice, places))
        self._project.functions.sort(key=lambda function: function.places)
        return self._project
