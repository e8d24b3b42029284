"""What to try next for a row that fails. Each hint names an option of the command."""

import shlex

import numpy as np

from pyport import base
from pyport.parity.compare import causes
from pyport.parity.compare.elements import FLOOR
from pyport.parity.scripts.account.ledger import Ledger
from pyport.parity.scripts.account.rows import Row, Status, Subject
from pyport.parity.scripts.account.stream import (
    Position,
    Slip,
    is_only_seeding,
    position_of,
    rng_at,
)
from pyport.parity.scripts.observe.events import Print, Role, Variable
from pyport.parity.values.rvalue import plain_name

_SEARCHED_DRAWS = 2_000_000


def add_hints(ledger: Ledger) -> None:
    for slip, row in ledger.slips.items():
        row.notes += [_detail(slip), *_taking(slip)]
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
    if row.match.is_within_floor:
        return [f"If these numbers are zero but for rounding, pass --atol {FLOOR}."]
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


def _detail(slip: Slip) -> str:
    r, python, met = slip.r, slip.python, slip.met
    if position_of(r.random_seed) is None:
        return "R uses a kind of generator that pyport does not have."
    if not slip.is_seeded:
        return "R draws before any set.seed; --seed N gives both sides the same numbers."
    if is_only_seeding(r):
        return "Python does not set this seed, with base.set_seed."
    advice = "Draw what R draws, in its order, with pyport.base."
    if python is None or python.random_seed is None:
        return f"R draws here, and Python draws nothing more from pyport's stream. {advice}"
    start = met and met.random_seed and rng_at(met.random_seed)
    if not start:
        return advice
    uniforms = start.stream.uniform(_SEARCHED_DRAWS)
    counts = [
        _draws_until(uniforms, position_of(each)) for each in (r.random_seed, python.random_seed)
    ]
    if None in counts:
        return advice
    return f"R takes {counts[0]} draws here, and Python {counts[1]}. {advice}"


def _draws_until(uniforms: np.ndarray, position: Position) -> int | None:
    if position is None:
        return None
    found = np.flatnonzero((uniforms[:-1] == position[0]) & (uniforms[1:] == position[1]))
    return int(found[0]) if found.size else None
