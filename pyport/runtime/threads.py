"""Runs short jobs on every core. Jobs are cut by the data alone, so threads change no result."""

import collections
import functools
import math
import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from pyport.runtime.progress import progress

Job = TypeVar("Job")
Result = TypeVar("Result")
_CGROUP = Path("/sys/fs/cgroup")


def thread_count() -> int:
    """Count the cores that this process may use, or read the limit that joblib and Dask set."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdigit() and int(limit):
        return int(limit)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(cores or 1, _cpu_quota()))


def _cpu_quota() -> float:
    """Read a container's quota of cores as joblib does, which takes 0.1 s to import."""
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        # Where there is no quota, version 2 of cgroups says "max" and version 1 says -1.
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((_CGROUP / x).read_text() for x in files).split())
            return quota / period if quota > 0 else math.inf
    return math.inf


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
    """Do `work` on each job in turn: the first here, and each other while the last is in use."""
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
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    label: str,
    count: int | None = None,
    uses_blas: bool = True,
) -> list[Result]:
    """Do `work` on each job. Given their `count`, jobs are made only as threads free up."""
    if count is None:
        jobs = list(jobs)
        count = len(jobs)
    if count <= 1:
        return [work(job) for job in jobs]
    threads = min(thread_count(), count)
    results: list[Result] = []
    running: collections.deque[Future[Result]] = collections.deque()
    limit = serial_blas() if uses_blas else nullcontext()
    with limit, progress(label, count) as advance, ThreadPoolExecutor(threads) as pool:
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
