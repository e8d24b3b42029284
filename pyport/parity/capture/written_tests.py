"""Writes captured calls out as a pytest file with its recordings."""

from pathlib import Path
from typing import NamedTuple

import jinja2

from pyport.parity.capture.file import FOLDER, is_tested, save_capture
from pyport.parity.capture.job import CaptureJob
from pyport.parity.capture.r_side import Capture
from pyport.parity.sandbox.copy import path_from


class PortName(NamedTuple):
    """Where a port is, or is to be written."""

    module: str
    name: str


class _Test(NamedTuple):
    function: str
    stem: str
    port: PortName


def write_tests(
    file: Path,
    ports: dict[str, PortName],
    options: list[str],
    job: CaptureJob,
    captured: Capture,
    import_from: Path | None,
) -> list[str]:
    """Renew the recordings, and add to `file` the tests that are lacking. Return their functions.

    `options` is the code of each keyword argument for `assert_captured`, and `import_from` the
    folder of the ports, unless they are installed.
    """
    recordings = save_capture(file.parent / FOLDER, job, captured)
    tests = [
        _Test(function, recordings[function].stem, port)
        for function, port in ports.items()
        if not is_tested(recordings[function])
    ]
    existing = file.read_text("utf-8") if file.exists() else ""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), keep_trailing_newline=True
    )
    environment.filters["repr"] = repr
    code = environment.get_template("tests.py.jinja").render(
        tests=tests,
        existing=existing,
        modules=sorted({test.port.module for test in tests}),
        options=options,
        folder=import_from and path_from(file.parent, import_from),
    )
    if code.strip():
        with file.open("a", encoding="utf-8") as stream:
            stream.write(code)
    return [test.function for test in tests]
