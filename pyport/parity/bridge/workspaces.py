"""Gives each source an R of its own, and each test a fresh copy of that.

A source is loaded once, into a template that is never used for anything else. Calls run in a fork
of the template, so throwing the fork away undoes whatever they did.
"""

import os
from pathlib import Path
from typing import NamedTuple

from pyport.parity.bridge.installation import r_variables
from pyport.parity.bridge.process import RProcess, start_r
from pyport.parity.bridge.requests import Answer, Call, Origin
from pyport.parity.bridge.workspace import Workspace, host_of

MOST_SOURCES = 32
_MOST_TEMPLATES = 12
# pytest changes the first for each test, and R must keep its own temporary folder.
_OWN_VARIABLES = {"PYTEST_CURRENT_TEST", "TMPDIR", "R_HOME"}


class Setup:
    """The calls of a fixture that several tests share. Each of those tests starts from them."""

    def __init__(self) -> None:
        self.calls: list[Call] = []

    def calls_in(self, host: Origin) -> list[Call]:
        return [call for call in self.calls if host_of(call) == host]


class _Recipe(NamedTuple):
    """All that decides what a template is."""

    host: Origin
    directory: str
    variables: frozenset[tuple[str, str | None]]
    setups: tuple[Setup, ...]


class _Template(NamedTuple):
    workspace: Workspace
    # The files that it has read, as they were then.
    stamps: dict[Path, tuple[int, int] | None]

    @property
    def is_current(self) -> bool:
        is_unchanged = all(_stamp(path) == stamp for path, stamp in self.stamps.items())
        return is_unchanged and self.workspace.is_usable


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Workspaces:
    def __init__(self, memory: float) -> None:
        self._first_variables = dict(os.environ)
        self._root, self.version = start_r(memory)
        # Both are in order of last use.
        self._templates: dict[_Recipe, _Template] = {}
        self._in_use: dict[Origin, Workspace] = {}
        self._setups: tuple[Setup, ...] = ()

    @property
    def root(self) -> RProcess:
        return self._root

    def close(self) -> None:
        self.reset()
        for template in self._templates.values():
            template.workspace.close()
        self._root.stop()

    def reset(self, setups: tuple[Setup, ...] = ()) -> None:
        """Undo every call but those of `setups`."""
        while self._in_use:
            self._in_use.popitem()[1].close()
        self._setups = setups

    def keep(self, setup: Setup, timeout: float) -> None:
        """Make templates of the workspaces in which `setup` has just run, to save repeating it."""
        for host in list(self._in_use):
            if setup.calls_in(host) and self._in_use[host].is_usable:
                recipe = self._recipe(host, (*self._setups, setup))
                self._store(recipe, self._in_use.pop(host), timeout)

    def of(self, host: Origin, timeout: float) -> Workspace:
        workspace = self._in_use.pop(host, None)
        if workspace is None or not workspace.process.stop.alive:
            workspace = self._template(self._recipe(host, self._setups), timeout).fork()
        self._in_use[host] = workspace
        if len(self._in_use) > MOST_SOURCES:
            self._in_use.pop(next(iter(self._in_use))).close()
        return workspace

    def answer(self, call: Call, timeout: float) -> Answer:
        return self.of(host_of(call), timeout).answer(call, timeout)

    def _recipe(self, host: Origin, setups: tuple[Setup, ...]) -> _Recipe:
        names = (os.environ.keys() | self._first_variables.keys()) - _OWN_VARIABLES
        changes = frozenset(
            (name, os.environ.get(name))
            for name in names - r_variables().keys()
            if os.environ.get(name) != self._first_variables.get(name)
        )
        return _Recipe(host, os.getcwd(), changes, tuple(x for x in setups if x.calls_in(host)))

    def _template(self, recipe: _Recipe, timeout: float) -> Workspace:
        template = self._templates.pop(recipe, None)
        if template is not None and template.is_current:
            self._templates[recipe] = template
            return template.workspace
        if template is not None:
            template.workspace.close()
        if recipe.setups:
            *earlier, last = recipe.setups
            workspace = self._template(recipe._replace(setups=tuple(earlier)), timeout).fork()
            for call in last.calls_in(recipe.host):
                workspace.answer(call, timeout)
        else:
            workspace = Workspace(self._root.fork(), recipe.host, dict(recipe.variables))
            workspace.load(recipe.host, timeout)
        self._store(recipe, workspace, timeout)
        return workspace

    def _store(self, recipe: _Recipe, workspace: Workspace, timeout: float) -> None:
        stamps = {path: _stamp(path) for path in workspace.provenance(timeout).files}
        self._templates[recipe] = _Template(workspace, stamps)
        if len(self._templates) > _MOST_TEMPLATES:
            # Its forks may still be in use, and with them its temporary folder.
            self._templates.pop(next(iter(self._templates))).workspace.process.stop()
