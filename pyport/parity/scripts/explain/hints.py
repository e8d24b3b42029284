"""What to try next for a row that fails. Each hint names an option of the command."""

import shlex

from pyport import base
from pyport.parity.compare import causes
from pyport.parity.scripts.account.ledger import Ledger
from pyport.parity.scripts.account.rows import Row, Status, Subject
from pyport.parity.scripts.account.stream import Slip, detail_of
from pyport.parity.scripts.observe.events import Print, Role, Variable
from pyport.parity.values.rvalue import plain_name


def add_hints(ledger: Ledger) -> None:
    for slip, row in ledger.slips.items():
        row.notes += [detail_of(slip), *_taking(slip)]
    lower = {row.r: row for row in ledger.rows if row.match.as_positions and row.status.is_proof}
    for row in ledger.rows:
        if row.fails:
            row.notes += _hints(row)
        if row.fails and row.status is Status.DIFFERS and row.statement:
            for source in ledger.flow.inputs(row.statement, row.sources):
                if source in lower and source.name not in ledger.indices:
                    row.notes.append(
                        f"Python's {source.name} is one lower, and is no subscript in R."
                    )


def _taking(slip: Slip) -> list[str]:
    ported = set(map(plain_name, dir(base)))
    others = [name for name in slip.r.calls if plain_name(name) not in ported]
    if not others or not slip.r.variables:
        return []
    name = shlex.quote(slip.r.variables[0].name)
    return [f"If `pyport show` has no port of {' or '.join(others[:3])}, pass --take {name}."]


def _hints(row: Row) -> list[str]:
    name = shlex.quote(row.name)
    found = {difference.cause for difference in row.differences}
    if found & {causes.ONE_LOWER, causes.OFF_BY_ONE}:
        return [f"If it holds positions, pass --positions {name}."]
    if causes.ROUNDING in found:
        return ["To allow for that, pass --rtol or --atol."]
    if row.status is Status.EXTRA and row.unanswered:
        return [f"R does not print {row.unanswered} here."]
    if row.status is not Status.NOT_PORTED:
        return []
    if row.subject is Subject.FILE:
        return ["Python writes no such file."]
    if isinstance(row.r, Print):
        return [f"Python does not print {row.unanswered} here."]
    if isinstance(row.r, Variable) and row.r.role is Role.STORED:
        return ["R stores it in a file, so Python needs a variable of that name."]
    return [f"No proven output depends on it. If Python calls it x, pass --pair {name}=x."]
