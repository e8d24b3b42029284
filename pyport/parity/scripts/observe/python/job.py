"""What the process that runs a Python script is told."""

from pathlib import Path
from typing import Any, NamedTuple

from pyport.parity.scripts.observe.stored import StoredVector
from pyport.parity.scripts.sources import PythonScript
from pyport.parity.values.rvalue import plain_name
from pyport.semantics.types import Array


class Taken(NamedTuple):
    """One value of an R variable, and where R's stream stood after it."""

    value: Any
    random_seed: Array | None


class Job(NamedTuple):
    script: PythonScript
    scratch: Path
    seed: int | None
    # The values that Python's variables are to get from R, in turn, by their plain names.
    taken: dict[str, list[Taken]]
    # R's long vectors, which Python need not write again.
    stored: list[StoredVector]
    keeps_figures: bool = False
    prints_what_is_saved: bool = False

    def taken_as(self, name: str) -> list[Taken]:
        return self.taken.get(plain_name(name), [])
