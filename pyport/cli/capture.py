"""`pyport capture`."""

import builtins
import contextlib
import importlib
import io
import json as json_module
import sys
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rich.console import Console

from pyport.cli import terminal
from pyport.parity.capture.calls import CapturedCase, python_name
from pyport.parity.capture.job import CaptureJob
from pyport.parity.capture.r_side import Capture, CapturedFunction
from pyport.parity.capture.written_tests import PortName, write_tests
from pyport.parity.compare.differences import Difference
from pyport.parity.compare.elements import Rules
from pyport.parity.messages import failure_message
from pyport.parity.session import RFunction, RSession
from pyport.parity.values.rvalue import plain_name
from pyport.parity.verdict import Criteria, judge

_USUAL_MODULE = "ports"
_SHOWN_STRETCHES = 10


@dataclass
class _Check:
    function: CapturedFunction
    port: PortName | None
    failures: list[CapturedCase] = field(default_factory=list)
    # The report of the simplest failure.
    message: str = ""

    @property
    def passes(self) -> bool:
        return bool(self.port and self.function.calls and not self.failures)

    def outcome(self) -> str:
        if self.port is None:
            return "no port"
        if not self.function.calls:
            return "no call to check it with"
        if self.failures:
            return f"fails {len(self.failures)} of {len(self.function.calls)}"
        return "passes"

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.function.name,
            "package": self.function.package or None,
            "calls": self.function.seen,
            "kept": len(self.function.calls),
            "left_out": dict(self.function.left_out),
            "unreached": [each._asdict() for each in self.function.unreached],
            "port": self.port and f"{self.port.module}:{self.port.name}",
            "passes": self.passes,
            "failing_calls": [repr(case.captured) for case in self.failures],
            "message": self.message,
        }


def run(
    r_file: Path | None,
    package: list[str],
    function: list[str],
    port: list[str],
    exclude: list[str],
    out: Path | None,
    json: Path | None,
    share: list[Path],
    direct: bool,
    limit: int,
    **options: Any,
) -> int:
    if not (package or (r_file and function)):
        raise ValueError("capture needs a script and --function, or --package.")
    sys.path.insert(0, str(Path.cwd()))
    find_port = _port_finder(port, function)
    criteria = _criteria(**options)
    if json and not json.parent.is_dir():
        raise ValueError(f"json must be in a folder that exists, not in {json.parent}.")
    job = CaptureJob.of(r_file, package, function, exclude, share, direct, limit)
    with terminal.status_line() as show:

        def watch(place: str) -> None:
            show(f"Running line {place}" if place.isdigit() else f"Running {place}", None)

        captured = job.run(watch)
    checks = [_Check(each, find_port(each.name)) for each in captured.functions]
    output = terminal.console()
    # What a port warns of, it would say again for each call.
    with warnings.catch_warnings(action="ignore"):
        for check in checks:
            _replay(check, criteria)
        _print_table(output, checks, has_ports=bool(port))
        _print_left_out(output, captured)
        _print_unreached(output, captured)
        _print_failures(output, checks, criteria, captured, job)
    if not any(each.calls for each in captured.functions):
        raise ValueError("No call was captured.")
    if out is not None:
        file = out / job.test_file
        _write(output, file, checks, job, captured, options, has_ports=bool(port))
    status = int(bool(port) and not all(check.passes for check in checks))
    unproven = [check.function.name for check in checks if not (check.passes or check.failures)]
    if port and unproven:
        advice = "Give each a port and a call, or name it with --exclude."
        output.print(f"Not proven: {', '.join(unproven)}. {advice}", soft_wrap=True)
    if json:
        report = {
            "exit_status": status,
            "functions": [check.as_json() for check in checks],
            "excluded": exclude,
            "stopped": captured.stopped,
        }
        json.write_text(json_module.dumps(report, indent=2) + "\n", "utf-8")
    return status


def _load(port: PortName) -> Callable[..., Any]:
    module = _import(port.module)
    found = getattr(module, port.name, None)
    if not callable(found):
        raise ValueError(f"port must name a function, but {port.module} has no {port.name!r}.")
    return found  # type: ignore[no-any-return]


def _import(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except Exception as error:  # The user's module may raise anything.
        raise ValueError(f"Importing {module} failed: {type(error).__name__}: {error}") from None


def _port_finder(ports: list[str], functions: list[str]) -> Callable[[str], PortName | None]:
    """Each MODULE:NAME goes with a function, in order. A bare MODULE has ports of like names."""
    parts = [
        PortName(*each.replace(".py:", ":").removesuffix(".py").partition(":")[::2])
        for each in ports
    ]
    named = [port for port in parts if port.name]
    if named and len(named) != len(functions):
        counts = f"{len(named)} times for {len(functions)}"
        raise ValueError(f"port must be given once for each function, not {counts}.")
    for port in named:
        _load(port)
    by_function = dict(zip(functions, named, strict=False))
    by_name = {
        plain_name(name): PortName(port.module, name)
        for port in parts
        if not port.name
        for name in dir(_import(port.module))
        if not name.startswith("_") and callable(getattr(_import(port.module), name))
    }
    return lambda name: by_function.get(name) or by_name.get(plain_name(python_name(name)))


def _criteria(
    rtol: float,
    atol: float,
    nan_is_na: bool,
    raises: str | None,
    positions: bool,
    only: list[str],
    ignore: list[str],
) -> Criteria:
    error = getattr(builtins, raises, None) if raises else ()
    if raises and not (isinstance(error, type) and issubclass(error, Exception)):
        raise ValueError(f"raises must be one of Python's own exceptions, not {raises!r}.")
    return Criteria(Rules(rtol, atol, nan_is_na), error or (), only or None, ignore, positions)


def _differences(
    case: CapturedCase, port: Callable[..., Any], criteria: Criteria
) -> list[Difference]:
    # What a port prints is compared, and would only bury the report.
    with contextlib.redirect_stdout(io.StringIO()):
        return judge(case, port, criteria).differences


def _replay(check: _Check, criteria: Criteria) -> None:
    if check.port is None:
        return
    port = _load(check.port)
    for call in check.function.calls:
        case = CapturedCase.of(call, port)
        if _differences(case, port, criteria):
            check.failures.append(case)


def _print_table(output: Console, checks: list[_Check], has_ports: bool) -> None:
    table = terminal.table("Function", "Calls", "Kept", *(["Port", "Outcome"] if has_ports else []))
    for check in checks:
        cells = [check.function.name, str(check.function.seen), str(len(check.function.calls))]
        if has_ports:
            cells += [check.port.name if check.port else "", check.outcome()]
        table.add_row(*cells)
    output.print(table)
    output.print()


def _print_left_out(output: Console, captured: Capture) -> None:
    for function in captured.functions:
        for reason, count in function.left_out.most_common():
            output.print(f"{function.name}: {count} left out, since {reason}.", soft_wrap=True)
    for part, error in captured.stopped.items():
        output.print(f"{part} stopped early: {' '.join(error.split())}", soft_wrap=True)


def _print_unreached(output: Console, captured: Capture) -> None:
    for function in captured.functions:
        if not (function.calls and function.unreached):
            continue
        where = function.unreached[0].file or "the function as R prints it"
        lines = [f"{function.name}: no kept call reached these lines of {where}:"]
        lines += [f"  {each}" for each in function.unreached[:_SHOWN_STRETCHES]]
        if len(function.unreached) > _SHOWN_STRETCHES:
            lines.append(f"  and {len(function.unreached) - _SHOWN_STRETCHES} more; see --json")
        output.print("\n".join(lines), soft_wrap=True, markup=False)


def _print_failures(
    output: Console,
    checks: list[_Check],
    criteria: Criteria,
    captured: Capture,
    job: CaptureJob,
) -> None:
    r_file = job.script
    with RSession() as session, tempfile.TemporaryDirectory() as folder:
        definitions = Path(folder, r_file.name if r_file else "definitions.R")
        definitions.write_text(captured.definitions, "utf-8")
        for check in checks:
            if not (check.port and check.failures):
                continue
            function = check.function
            source = (
                session.package(job.source_of(function.package))
                if function.package
                else session.source(definitions)
            )
            in_r = RFunction(source, function.name.rpartition(":")[2], is_code=False)
            port = _load(check.port)
            simplest = min(check.failures, key=_input_size).captured
            case = CapturedCase.of(simplest, port, in_r)
            message = failure_message(
                case, port, _differences(case, port, criteria), criteria.rules
            )
            check.message = message.replace(str(definitions), str(r_file))
            output.print("\n" + check.message, soft_wrap=True)


def _input_size(case: CapturedCase) -> int:
    return sum(given.value.size for given in case.captured.arguments)


def _write(
    output: Console,
    file: Path,
    checks: list[_Check],
    job: CaptureJob,
    captured: Capture,
    options: dict[str, Any],
    has_ports: bool,
) -> None:
    ports = {
        check.function.name: check.port or PortName(_USUAL_MODULE, python_name(check.function.name))
        for check in checks
        if check.function.calls and (check.port or not has_ports)
    }
    written = [
        f"{name}={value if name == 'raises' else repr(value)}"
        for name, value in options.items()
        if value
    ]
    modules = {port.module.partition(".")[0] for port in ports.values()}
    is_local = not has_ports or any(Path(f"{x}.py").exists() or Path(x).is_dir() for x in modules)
    import_from = Path.cwd() if is_local else None
    is_new = not file.exists()
    added = write_tests(file, ports, written, job, captured, import_from)
    if is_new:
        output.print(f"Wrote {file} and its recordings.", soft_wrap=True)
    else:
        tests = f", and added tests of {', '.join(added)} to {file}" if added else ""
        output.print(f"Renewed the recordings{tests}.", soft_wrap=True)
