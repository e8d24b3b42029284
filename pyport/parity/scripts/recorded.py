"""Records the run of an R script, and replays it."""

import shlex
from collections.abc import Callable, Sequence

from pyport.parity.bridge.requests import Answer, Call, Meaning, Origin, Outcome, Reference, Seed
from pyport.parity.recording.file import Recording
from pyport.parity.scripts.observe import format_2
from pyport.parity.scripts.observe.events import STORED_FROM
from pyport.parity.scripts.observe.r_run import as_run
from pyport.parity.scripts.observe.r_side import RRun
from pyport.parity.values.rvalue import RType, RValue, fields, integers, named_list

_SHARED = "pyport_shared"


def _call(origin: Origin, seed: int | None, arguments: Sequence[str]) -> Call:
    target = Reference(origin, shlex.join(arguments) or "the whole script", Meaning.CODE)
    return Call(target, seed=None if seed is None else Seed(seed))


def _mapped(value: RValue, change: Callable[[RValue], RValue]) -> RValue:
    attributes = {name: _mapped(each, change) for name, each in value.attributes.items()}
    data = (
        [_mapped(item, change) for item in value.data] if value.type is RType.LIST else value.data
    )
    return change(value._replace(data=data, attributes=attributes))


def record_run(
    recording: Recording, origin: Origin, seed: int | None, r: RRun, arguments: Sequence[str] = ()
) -> None:
    """A long vector is written once, however many of the script's values hold it."""
    numbers: dict[int, int] = {}
    shared: list[RValue] = []

    def share(value: RValue) -> RValue:
        if value.type is RType.LIST or value.size < STORED_FROM:
            return value
        if id(value.data) not in numbers:
            numbers[id(value.data)] = len(shared)
            shared.append(RValue(value.type, value.data, {}))
        number = integers([numbers[id(value.data)]])
        return RValue(RType.LIST, [], value.attributes | {_SHARED: number})

    assert r.provenance is not None
    written = named_list(
        {"run": _mapped(r.written, share), "shared": RValue.of(RType.LIST, shared)}
    )
    recording.add(_call(origin, seed, arguments), Answer(Outcome.VALUE, written), r.provenance)


def replay_run(
    recording: Recording, origin: Origin, seed: int | None, arguments: Sequence[str] = ()
) -> RRun:
    parts = fields(recording.replay(_call(origin, seed, arguments)).value)

    def restore(value: RValue) -> RValue:
        if _SHARED not in value.attributes:
            return value
        vector: RValue = parts["shared"].data[value.attribute(_SHARED)[0]]
        return vector.with_attributes(value.without_attributes(_SHARED).attributes)

    written = _mapped(parts["run"], restore)
    if "sites" not in fields(written):
        return RRun(format_2.as_run(written, origin.label), written)
    return RRun(as_run(written), written)
