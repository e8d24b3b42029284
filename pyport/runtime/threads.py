"""Runs short jobs on every core. Jobs are cut by the data alone, so threads change no result."""

import collections
import functools
import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from pyport.runtime.progress import progress

Job = TypeVar("Job")
Result = TypeVar("Result")


@functools.cache
def _cores() -> int:
    import joblib

    return int(joblib.cpu_count())


def thread_count() -> int:
    """Every core, or OMP_NUM_THREADS, which joblib and Dask set in their workers."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdigit() and int(limit) else _cores()


@functools.cache
def _blas_libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


_limiting_blas = threading.Lock()


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread, so that it does not compete with ours.

    The limit is process-wide, and threadpoolctl lets only the thread that set it lift it. So of
    calls that overlap, the first one alone sets and lifts it.
    """
    if not _limiting_blas.acquire(blocking=False):
        yield
        return
    try:
        with _blas_libraries().limit(limits=1):
            yield
    finally:
        _limiting_blas.release()


def slices(start: int, stop: int, size: int) -> list[slice]:
    return [slice(first, min(first + size, stop)) for first in range(start, stop, size)]


def ahead(work: Callable[[Job], Result], jobs: list[Job]) -> Generator[Result, None, None]:
    """`work` on each job in turn: the first here, and each other while the last is in use."""
    if len(jobs) <= 1 or thread_count() == 1:
        yield from map(work, jobs)
        return
    result = work(jobs[0])
    with ThreadPoolExecutor(1) as helper:
        for job in jobs[1:]:
            following = helper.submit(work, job)
            yield result
            result = following.result()
    yield result


def run(
    work: Callable[[Job], Result], jobs: Iterable[Job], label: str, count: int | None = None
) -> list[Result]:
    """`work` on each job, in order. Given their `count`, jobs are made only as threads free up."""
    if count is None:
        count = len(jobs := list(jobs))
    if count <= 1:
        return [work(job) for job in jobs]
    threads = min(thread_count(), count)
    results: list[Result] = []
    running: collections.deque[Future[Result]] = collections.deque()
    with serial_blas(), progress(label, count) as advance, ThreadPoolExecutor(threads) as pool:
        try:
            for job in jobs:
                running.append(pool.submit(work, job))
                if len(running) > 2 * threads:
                    results.append(running.popleft().result())
                    advance(1)
            results += [future.result() for future in running]
        finally:
            pool.shutdown(cancel_futures=True)
    return results
