"""Finds the rows that hold on this machine today, and may not hold elsewhere."""

from pyport.parity.scripts.account.flow import Flow
from pyport.parity.scripts.account.rows import Row, Status
from pyport.parity.scripts.observe.events import Run, Statement, Variable

_CALLS = frozenset(
    {
        *("getwd", "normalizePath", "tempfile", "tempdir", "R.home", ".libPaths"),
        *("Sys.time", "Sys.Date", "Sys.timezone", "proc.time", "system.time", "file.mtime"),
        *("Sys.info", "Sys.getenv", "Sys.getpid", "detectCores"),
    }
)
# What these return comes from a file's content, wherever that file is.
_READERS = "read", "fread", "load", "scan", "fromJSON"
_PATH_CALLS = frozenset({"getwd", "normalizePath", "tempfile", "tempdir"})


def machine_dependent(run: Run, rows: list[Row]) -> dict[Row, str]:
    """Return, for each compared row that flows from such a call, the function's name."""
    flow = Flow(run)
    calls_of: dict[Variable, frozenset[str]] = {}

    def calls(statement: Statement, sources: frozenset[str]) -> frozenset[str]:
        # A function that is named with its package is among the words alone.
        names = statement.words | sources if "::" in statement.words else sources
        inherited = (calls_of.get(each, ()) for each in flow.inputs(statement, sources))
        found = (_CALLS & names).union(*inherited)
        is_read = any(name.startswith(_READERS) for name in names)
        return found - _PATH_CALLS if is_read else found

    for variable in run.variables:
        calls_of[variable] = calls(variable.statement, variable.sources)
    dependent = {}
    for row in rows:
        is_compared = row.python is not None and row.status is not Status.TAKEN
        if row.statement and is_compared and not row.is_ignored:
            found = calls(row.statement, row.sources)
            # A file's place is no part of its content.
            found -= _PATH_CALLS if isinstance(row.r, Statement) else frozenset()
            if found:
                dependent[row] = min(found)
    return dependent


def machine_hint(row: Row, call: str, option: str) -> str:
    return (
        f"{row.name} depends on {call}(), so it may differ on another machine or in another run. "
        f"To excuse it, pass {option}."
    )
