"""Where the two scripts' random streams fall out of step."""

from typing import NamedTuple

import numpy as np

from pyport.base import RNG
from pyport.parity.scripts.events import Run, Statement
from pyport.parity.values.rvalue import RValue

_SEARCHED_DRAWS = 2_000_000
# The next two uniforms, which say where a stream stands; None for a generator that pyport lacks.
Place = tuple[float, ...] | None


def rng_at(random_seed: RValue) -> RNG | None:
    rng = RNG()
    try:
        rng.random_seed = random_seed.elements
    except ValueError:
        return None
    return rng


def _place(random_seed: RValue) -> Place:
    rng = rng_at(random_seed)
    return None if rng is None else tuple(rng.stream.peek_uniform(2))


class Slip(NamedTuple):
    """The statements after which the streams first stand in different places."""

    r: Statement
    python: Statement | None
    detail: str
    # The statements of R's that draw from then until the streams meet again, this one included.
    affected: list[Statement]


def find_slips(r: Run, python: Run, is_seeded: bool) -> list[Slip]:
    """One side may draw in two statements what the other draws in one, so meeting later counts."""
    ours = [each for each in python.statements if each.random_seed is not None]
    our_places = [_place(each.random_seed) for each in ours if each.random_seed is not None]
    slips = []
    astray: list[Statement] = []
    met: Statement | None = None
    reached = 0
    for statement in [*(each for each in r.statements if each.random_seed is not None), None]:
        is_only_seeding = statement is None or (statement.sets_seed and not statement.values)
        if astray and is_only_seeding:
            following = ours[reached] if reached < len(ours) else None
            detail = _detail(met, astray[0], following, is_seeded)
            slips.append(Slip(astray[0], following, detail, astray))
            astray = []
        if statement is None or statement.random_seed is None:
            break
        place = _place(statement.random_seed)
        has_met = place is not None and place in our_places
        if astray and has_met and not is_seeded:
            # Only a seed inside this statement can have brought the streams together.
            slips.append(Slip(astray[0], ours[0], _detail(met, astray[0], None, False), astray))
        is_seeded |= statement.sets_seed or has_met
        if has_met:
            # A script may set one seed twice, so the first meeting from here on counts.
            start = reached if place in our_places[reached:] else 0
            reached = our_places.index(place, start) + 1
            astray = []
            met = statement
        else:
            astray.append(statement)
    return slips


def _detail(met: Statement | None, r: Statement, python: Statement | None, is_seeded: bool) -> str:
    assert r.random_seed is not None
    if _place(r.random_seed) is None:
        return "R uses a kind of generator that pyport does not have."
    if not is_seeded:
        return "R draws before any set.seed; pass a seed to give both sides the same numbers."
    if r.sets_seed and not r.values:
        return "Python does not set this seed, with base.set_seed."
    advice = "Draw what R draws, in its order, with pyport.base."
    if python is None or python.random_seed is None:
        return f"R draws here, and Python draws nothing more from pyport's stream. {advice}"
    start = met and met.random_seed and rng_at(met.random_seed)
    if not start:
        return advice
    uniforms = start.stream.uniform(_SEARCHED_DRAWS)
    counts = [_draws_until(uniforms, _place(each)) for each in (r.random_seed, python.random_seed)]
    if None in counts:
        return advice
    return f"R takes {counts[0]} draws here, and Python {counts[1]}. {advice}"


def _draws_until(uniforms: np.ndarray, place: Place) -> int | None:
    if place is None:
        return None
    found = np.flatnonzero((uniforms[:-1] == place[0]) & (uniforms[1:] == place[1]))
    return int(found[0]) if found.size else None
