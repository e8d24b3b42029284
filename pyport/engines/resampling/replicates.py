"""Evaluates a statistic on many resamples, in blocks or in parallel, in R's order of draws.

Resamples are drawn ahead from a copy of the stream, while the statistic runs with every stream
frozen. The real stream moves on as each batch is finished. If the statistic tries to draw, the rest
run one at a time, so that its draws fall between those of the resamples, as they do in R.
"""

import copy
import functools
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

import numpy as np

from pyport.base.random.rng import RNG, DrawAttempted, frozen
from pyport.base.random.stream import Stream
from pyport.engines.resampling.other_generators import GeneratorWatch
from pyport.engines.resampling.statistic import Evaluator
from pyport.runtime.progress import progress
from pyport.runtime.threads import ahead, slices
from pyport.semantics.types import Floats, Ints

# A block's index, and what the statistic gathers with it, should stay in the processor's cache.
BLOCK_CELLS = 2**16
_TASK_CELLS = 2**20

# Gives the resamples whose numbers are in a slice, one in each row. Slices come in order.
Draw = Callable[[RNG, slice], Ints]
Advance = Callable[[int], object]


class Replicates(NamedTuple):
    original: Floats
    values: Floats


def draw_in_turn(n: int, rng: RNG, numbers: slice) -> Ints:
    """Draw resamples of n rows one after another."""
    return rng.positions(n, (numbers.stop - numbers.start) * n).reshape(-1, n)


def replicate(
    statistic: Evaluator, count: int, draw: Draw, rng: RNG, n_jobs: int | None
) -> Replicates:
    """Evaluate the statistic on the data as given, and on each of `count` resamples."""
    watch = None if n_jobs in (None, 1) else GeneratorWatch(in_worker=False)
    position = rng.stream.position
    original = statistic.original()
    if watch and watch.saw_draws():
        n_jobs = None
    values = np.empty((count, *original.shape))
    done = 0
    with progress("resamples", count) as advance:
        if rng.stream.position == position:
            with _workers(statistic, count, n_jobs, advance) as workers:
                done = _draw_ahead(workers, values, draw, rng)
        for turn in slices(done, count, 1):
            values[turn] = statistic.on_block(draw(rng, turn))
            advance(1)
    return Replicates(original, values)


def _until_it_draws(statistic: Evaluator, block: Ints, advance: Advance) -> list[Floats | float]:
    """Evaluate as many leading rows of `block` as need none of pyport's random numbers."""
    values: list[Floats | float] = []
    with frozen(), suppress(DrawAttempted):
        if statistic.vectorized:
            for rows in slices(0, len(block), max(BLOCK_CELLS // statistic.n, 1)):
                values.extend(statistic.on_block(block[rows]))
                advance(rows.stop - rows.start)
        else:
            for index in block:
                values.append(statistic.on_resample(index))
                advance(1)
    return values


def _in_worker(statistic: Evaluator, block: Ints) -> list[Floats | float]:
    watch = GeneratorWatch(in_worker=True)
    values = _until_it_draws(statistic, block, advance=lambda count: None)
    return [] if watch.saw_draws() else values


class _Workers(NamedTuple):
    """`evaluate` takes a batch of up to `tasks` blocks, each of up to `block_rows` resamples."""

    evaluate: Callable[[list[Ints]], list[list[Floats | float]]]
    tasks: int
    block_rows: int


@contextmanager
def _workers(
    statistic: Evaluator, count: int, n_jobs: int | None, advance: Advance
) -> Iterator[_Workers]:
    most_rows = max(_TASK_CELLS // statistic.n, 1)
    if n_jobs in (None, 1):
        here = functools.partial(_until_it_draws, statistic, advance=advance)
        yield _Workers(lambda blocks: list(map(here, blocks)), 1, most_rows)
        return
    import joblib

    with joblib.Parallel(n_jobs, batch_size=1, max_nbytes=None) as pool:

        def evaluate(blocks: list[Ints]) -> list[list[Floats | float]]:
            results = list(pool(joblib.delayed(_in_worker)(statistic, block) for block in blocks))
            advance(sum(map(len, results)))
            return results

        tasks = 2 * joblib.effective_n_jobs(n_jobs)
        yield _Workers(evaluate, tasks, min(most_rows, -(-count // (2 * tasks))))


class _Batch(NamedTuple):
    numbers: slice
    blocks: list[Ints]
    # The stream before these resamples and after them.
    before: RNG
    after: RNG


def _draw_ahead(workers: _Workers, out: Floats, draw: Draw, rng: RNG) -> int:
    """Fill `out` until the statistic tries to draw, and return how many rows that made."""
    with rng.lock:
        private = copy.copy(rng)
        expected = _Place(rng.stream, rng.stream.position)

    def draw_batch(numbers: slice) -> _Batch:
        before = copy.copy(private)
        parts = slices(numbers.start, numbers.stop, workers.block_rows)
        blocks = [draw(private, part) for part in parts]
        return _Batch(numbers, blocks, before, copy.copy(private))

    jobs = slices(0, len(out), workers.tasks * workers.block_rows)
    with closing(ahead(draw_batch, jobs)) as batches:
        for batch in batches:
            done = _store(workers.evaluate(batch.blocks), batch, out)
            reached = batch.after
            if done < batch.numbers.stop:
                reached = batch.before
                for part in slices(batch.numbers.start, done, workers.block_rows):
                    draw(reached, part)
            with rng.lock:
                if expected != _Place(rng.stream, rng.stream.position):
                    return int(batch.numbers.start)  # Another thread has taken these draws.
                rng.stream = reached.stream
                expected = _Place(rng.stream, rng.stream.position)
            if done < batch.numbers.stop:
                return done
    return len(out)


class _Place(NamedTuple):
    stream: Stream
    position: int


def _store(results: list[list[Floats | float]], batch: _Batch, out: Floats) -> int:
    """Store the values up to the first that is missing, and return that one's number."""
    done: int = batch.numbers.start
    for block, values in zip(batch.blocks, results, strict=True):
        if values:
            out[done : done + len(values)] = values
        done += len(values)
        if len(values) < len(block):
            break
    return done
