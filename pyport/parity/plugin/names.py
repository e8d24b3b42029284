"""Where the recording of a test, or of a fixture that tests share, is kept."""

import inspect
import re
from pathlib import Path
from typing import Any

import pytest

from pyport.parity.bridge.requests import text_digest

FOLDER = "recordings"


def _path(test_file: Path, name: str) -> Path:
    safe = re.sub(r"\W+", "-", name, flags=re.ASCII).strip("-")[:80]
    # The digest keeps apart names that differ only in what a file system may not tell apart.
    stem = safe if safe == name.lower() else f"{safe}-{text_digest(name)[:8]}"
    return test_file.parent / FOLDER / test_file.stem / f"{stem}.jsonl"


def _names_within_file(node: Any) -> list[str]:
    return [
        each.name
        for each in node.listchain()
        if each.path == node.path and not isinstance(each, (pytest.File, pytest.Directory))
    ]


def test_recording(item: pytest.Item) -> Path:
    return _path(item.path, ".".join(_names_within_file(item)))


def _defining_file(fixturedef: Any, item: pytest.Item) -> Path:
    file = Path(inspect.getfile(inspect.unwrap(fixturedef.func)))
    return file if file.is_relative_to(item.config.rootpath) else item.path.parent / file.name


def fixture_recording(fixturedef: Any, request: Any, item: pytest.Item, variant: str) -> Path:
    """A fixture runs once for each class or module in its scope, and for each `variant`."""
    home = _defining_file(fixturedef, item)
    is_per_file = fixturedef.scope in ("class", "module")
    owners = _names_within_file(request.node) if is_per_file else []
    definition = inspect.unwrap(fixturedef.func).__qualname__
    name = ".".join([f"fixture_{fixturedef.argname}_{variant}", *owners, home.stem, definition])
    return _path(item.path if is_per_file else home, name)


def format_1_fixture_recording(fixturedef: Any, request: Any, item: pytest.Item) -> Path:
    name = f"fixture_{fixturedef.argname}_{request.param_index}"
    return _path(_defining_file(fixturedef, item), name)
