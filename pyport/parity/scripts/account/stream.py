"""Where the two scripts' random streams fall out of step."""

import bisect
import collections
from dataclasses import dataclass

from pyport.base import RNG
from pyport.parity.scripts.observe.events import Run, Statement
from pyport.parity.values.rvalue import RValue

# The next two uniforms, which say where a stream stands; None for a generator that pyport lacks.
Position = tuple[float, ...] | None


def rng_at(random_seed: RValue) -> RNG | None:
    rng = RNG()
    try:
        rng.random_seed = random_seed.elements
    except ValueError:
        return None
    return rng


def position_of(random_seed: RValue | None) -> Position:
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
        stops[position_of(statement.random_seed)].append(number)
    slips: list[Slip] = []
    slip: Slip | None = None
    met: Statement | None = None
    reached = 0
    for statement in (each for each in r.statements if each.random_seed is not None):
        position = position_of(statement.random_seed)
        meetings = stops.get(position, []) if position else []
        # A seed ends a slip without mending it, whether it stands alone or inside a statement.
        is_new_start = is_only_seeding(statement) or (meetings and not is_seeded)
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


def is_only_seeding(statement: Statement) -> bool:
    return statement.sets_seed and not statement.subjects
