"""Writes captured calls out as a pytest file with its recordings."""

import os
from pathlib import Path
from typing import NamedTuple

import jinja2

from pyport.parity.bridge.requests import Provenance
from pyport.parity.capture.calls import python_name
from pyport.parity.capture.r_side import Function
from pyport.parity.capture.recorded import save_calls


class Port(NamedTuple):
    """Where a port is, or is to be written."""

    module: str
    name: str


class _Test(NamedTuple):
    stem: str
    port: Port


def write_tests(
    file: Path,
    ports: list[tuple[Function, Port]],
    options: list[str],
    provenance: Provenance,
    import_from: Path | None,
) -> bool:
    """Renew the recordings, and write `file` unless it exists. Return whether it was written.

    `options` is the code of each keyword argument for `assert_captured`, and `import_from` the
    folder of the ports, unless they are installed.
    """
    file.parent.mkdir(parents=True, exist_ok=True)
    tests: list[_Test] = []
    for function, port in ports:
        stem = python_name(function.name)
        while any(test.stem == stem for test in tests):
            stem += "_"
        save_calls(file.parent / "captured" / f"{stem}.jsonl", function.calls, provenance)
        tests.append(_Test(stem, port))
    if file.exists():
        return False
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), keep_trailing_newline=True
    )
    environment.filters["repr"] = repr
    code = environment.get_template("tests.py.jinja").render(
        tests=tests,
        modules=sorted({test.port.module for test in tests}),
        options=options,
        folder=import_from and Path(os.path.relpath(import_from, file.parent)).as_posix(),
    )
    file.write_text(code, "utf-8")
    return True
