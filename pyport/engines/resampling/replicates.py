"""Evaluates a statistic on many resamples, in blocks or in parallel, in R's order of draws.

Resamples are drawn ahead while the statistic runs with every stream frozen. If it tries to draw,
the stream is wound back and the rest run one at a time, interleaved as in R.
"""

import copy
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.base.arguments import Floats, Ints
from pyport.base.random.draws import RNG
from pyport.base.random.stream import DrawAttempted, Stream, frozen
from pyport.runtime.progress import progress
from pyport.runtime.threads import ahead, slices
from pyport.shared import inputs

# A block's index, and what the statistic gathers with it, should stay in the processor's cache.
BLOCK_CELLS = 2**16
_TASK_CELLS = 2**20

# Gives the resamples whose numbers are in a slice, one in each row. Slices come in order.
Draw = Callable[[slice], Ints]


@dataclass
class Evaluator:
    """A statistic with its data. `shape` is that of its value on the data as given."""

    name: str
    function: inputs.Statistic
    data: Any
    vectorized: bool
    shape: tuple[int, ...] | None = None

    def original(self) -> Floats:
        (value,) = self(np.arange(self.data.shape[0])[None])
        if not value.size:
            raise ValueError(f"{self.name} must return at least one number, not none.")
        self.shape = value.shape
        return value  # type: ignore[no-any-return]

    def __call__(self, block: Ints) -> Floats:
        """The statistic for each row of `block`."""
        if not self.vectorized:
            return self._stacked([self._one(index) for index in block])
        values = inputs.statistic_values(self.name, self.function(self.data, block))
        if values.shape[:1] != block.shape[:1]:
            raise ValueError(
                f"With vectorized=True, {self.name} must return a value or a row for each of the "
                f"{len(block)} rows of index, not an array of shape {values.shape}."
            )
        return self._like_original(values.copy())

    def _one(self, index: Ints) -> Any:
        value = self.function(self.data, index)
        # The copy guards against a statistic that reuses its output array.
        return (
            value if isinstance(value, float) else inputs.statistic_values(self.name, value).copy()
        )

    def _stacked(self, values: list[Any]) -> Floats:
        try:
            return (
                self._like_original(np.array(values))
                if values
                else np.empty((0, *(self.shape or ())))
            )
        except ValueError:
            return np.concatenate([self._like_original(np.array([value])) for value in values])

    def _like_original(self, values: Floats) -> Floats:
        if self.shape not in (None, values.shape[1:]):
            raise ValueError(
                f"{self.name} must return the same shape for every resample, but gave "
                f"{self.shape} and then {values.shape[1:]}."
            )
        return values

    def until_it_draws(self, block: Ints, advance: Callable[[int], None] | None = None) -> Floats:
        """The statistic for as many leading rows of `block` as need no random numbers."""
        step = max(BLOCK_CELLS // block.shape[1], 1) if self.vectorized else 1
        done: list[Any] = []
        with frozen(), suppress(DrawAttempted):
            for start in range(0, len(block), step):
                if self.vectorized:
                    done.extend(self(block[start : start + step]))
                else:
                    done.append(self._one(block[start]))
                if advance:
                    advance(min(step, len(block) - start))
        return self._stacked(done)


def replicate(
    statistic: Evaluator, count: int, draw: Draw, rng: RNG, n_jobs: int | None
) -> tuple[Floats, Floats]:
    """The statistic on the data as given, and on each of `count` resamples."""
    before = rng.stream.position
    original = statistic.original()
    replicates = np.empty((count, *original.shape))
    done = 0
    with progress("resamples", count) as advance:
        if rng.stream.position == before:
            done = _draw_ahead(statistic, replicates, draw, rng, n_jobs, advance)
        for turn in slices(done, count, 1):
            replicates[turn] = statistic(draw(turn))
            advance(1)
    return original, replicates


def _draw_ahead(
    statistic: Evaluator,
    out: Floats,
    draw: Draw,
    rng: RNG,
    n_jobs: int | None,
    advance: Callable[[int], None],
) -> int:
    """Fill `out` until the statistic tries to draw, and return how many rows that made."""
    n, count = statistic.data.shape[0], len(out)
    with ExitStack() as cleanup:
        if n_jobs in (None, 1):
            tasks, size = 1, max(_TASK_CELLS // n, 1)

            def evaluate(blocks: list[Ints]) -> list[Floats]:
                return [statistic.until_it_draws(block, advance) for block in blocks]

        else:
            import joblib

            pool = cleanup.enter_context(joblib.Parallel(n_jobs, batch_size=1, max_nbytes=None))
            tasks = 2 * joblib.effective_n_jobs(n_jobs)
            size = max(min(_TASK_CELLS // n, -(-count // (4 * tasks))), 1)

            def evaluate(blocks: list[Ints]) -> list[Floats]:
                results: list[Floats] = pool(map(joblib.delayed(statistic.until_it_draws), blocks))
                advance(sum(map(len, results)))
                return results

        def drawn(batch: slice) -> tuple[Stream, list[Ints]]:
            return copy.copy(rng.stream), list(map(draw, slices(batch.start, batch.stop, size)))

        # The first draw is made on this thread, so a bootstrap inside a frozen statistic stops.
        batches = cleanup.enter_context(closing(ahead(drawn, slices(0, count, tasks * size))))
        done = 0
        for snapshot, blocks in batches:
            start = done
            for block, values in zip(blocks, evaluate(blocks), strict=True):
                out[done : done + len(values)] = values
                done += len(values)
                if len(values) < len(block):
                    batches.close()  # Waits for the draw under way.
                    rng.stream = snapshot
                    for finished in slices(start, done, size):
                        draw(finished)
                    return done
    return count
