"""Where the two scripts' random streams fall out of step."""

import bisect
import collections
from dataclasses import dataclass

import numpy as np

from pyport.base import RNG
from pyport.parity.scripts.observe.events import Run, Statement
from pyport.parity.values.rvalue import RValue

_SEARCHED_DRAWS = 2_000_000
# The next two uniforms, which say where a stream stands; None for a generator that pyport lacks.
Position = tuple[float, ...] | None


def rng_at(random_seed: RValue) -> RNG | None:
    rng = RNG()
    try:
        rng.random_seed = random_seed.elements
    except ValueError:
        return None
    return rng


def _position(random_seed: RValue | None) -> Position:
    rng = random_seed and rng_at(random_seed)
    return None if not rng else tuple(rng.stream.peek_uniform(2))


@dataclass(eq=False)
class Slip:
    """The statements after which the streams first stand in different places."""

    r: Statement
    python: Statement | None
    # The last statement of R's after which they stood together.
    met: Statement | None
    is_seeded: bool
    # The statements of R's that draw from then until the streams meet again, this one included.
    affected: list[Statement]


def find_slips(r: Run, python: Run, is_seeded: bool) -> list[Slip]:
    """One side may draw in two statements what the other draws in one, so meeting later counts."""
    drawing = [each for each in python.statements if each.random_seed is not None]
    stops = collections.defaultdict(list)
    for number, statement in enumerate(drawing):
        stops[_position(statement.random_seed)].append(number)
    slips: list[Slip] = []
    slip: Slip | None = None
    met: Statement | None = None
    reached = 0
    for statement in (each for each in r.statements if each.random_seed is not None):
        position = _position(statement.random_seed)
        meetings = stops.get(position, []) if position else []
        # A seed ends a slip without mending it, whether it stands alone or inside a statement.
        is_new_start = _is_only_seeding(statement) or (meetings and not is_seeded)
        if slip is not None and meetings and not is_new_start:
            slips.pop()
        if meetings or is_new_start:
            slip = None
        is_seeded = is_seeded or statement.sets_seed or bool(meetings)
        if meetings:
            # A script may set one seed twice, so the first meeting from here on counts.
            reached = meetings[bisect.bisect_left(meetings, reached) % len(meetings)] + 1
            met = statement
        elif slip is None:
            following = drawing[reached] if reached < len(drawing) else None
            slip = Slip(statement, following, met, is_seeded, [statement])
            slips.append(slip)
        else:
            slip.affected.append(statement)
    return slips


def _is_only_seeding(statement: Statement) -> bool:
    return statement.sets_seed and not statement.subjects


def detail_of(slip: Slip) -> str:
    r, python, met = slip.r, slip.python, slip.met
    if _position(r.random_seed) is None:
        return "R uses a kind of generator that pyport does not have."
    if not slip.is_seeded:
        return "R draws before any set.seed; --seed N gives both sides the same numbers."
    if _is_only_seeding(r):
        return "Python does not set this seed, with base.set_seed."
    advice = "Draw what R draws, in its order, with pyport.base."
    if python is None or python.random_seed is None:
        return f"R draws here, and Python draws nothing more from pyport's stream. {advice}"
    start = met and met.random_seed and rng_at(met.random_seed)
    if not start:
        return advice
    uniforms = start.stream.uniform(_SEARCHED_DRAWS)
    counts = [
        _draws_until(uniforms, _position(each)) for each in (r.random_seed, python.random_seed)
    ]
    if None in counts:
        return advice
    return f"R takes {counts[0]} draws here, and Python {counts[1]}. {advice}"


def _draws_until(uniforms: np.ndarray, position: Position) -> int | None:
    if position is None:
        return None
    found = np.flatnonzero((uniforms[:-1] == position[0]) & (uniforms[1:] == position[1]))
    return int(found[0]) if found.size else None
