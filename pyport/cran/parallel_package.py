"""R's package `parallel`: its streams, and `mclapply` on joblib."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, overload

import numpy as np

from pyport.base.random import lecuyer
from pyport.base.random.rng import RNG, as_default, resolve_rng
from pyport.runtime.threads import thread_count
from pyport.semantics.types import Data, Ints
from pyport.validation.frames import to_pandas
from pyport.validation.scalars import as_integer, check_function

Key = TypeVar("Key")
Result = TypeVar("Result")


def next_rng_stream(seed: Data) -> Ints:
    """Return the start of the next independent stream, as R's `parallel::nextRNGStream` does.

    Parameters
    ----------
    seed : array_like of shape (7,)
        The `random_seed` of an `RNG` of the kind "L'Ecuyer-CMRG".

    Returns
    -------
    ndarray of shape (7,)
        A `random_seed` that is 2^127 draws further on.

    Examples
    --------
    >>> rng = base.RNG(1, kind="L'Ecuyer-CMRG")
    >>> rng.random_seed = cran.next_rng_stream(rng.random_seed)
    >>> base.runif(2, rng=rng)
    array([0.31369782, 0.92801265])
    """
    rng = RNG()
    rng.random_seed = seed
    if rng.kind != lecuyer.LECUYER.name:
        raise ValueError(f"seed must be of the kind {lecuyer.LECUYER.name!r}, not {rng.kind!r}.")
    return np.append(rng.random_seed[0], lecuyer.next_stream(rng.stream.state).view(np.int32))


@overload
def mclapply(
    X: Mapping[Key, Any], FUN: Callable[..., Result], *args: Any, mc_preschedule: bool = ...,
    mc_set_seed: bool = ..., mc_cores: int = ..., rng: RNG | None = ..., **kwargs: Any,
) -> dict[Key, Result]: ...  # fmt: skip
@overload
def mclapply(
    X: Iterable[Any], FUN: Callable[..., Result], *args: Any, mc_preschedule: bool = ...,
    mc_set_seed: bool = ..., mc_cores: int = ..., rng: RNG | None = ..., **kwargs: Any,
) -> list[Result]: ...  # fmt: skip
def mclapply(
    X: Iterable[Any], FUN: Callable[..., Result], *args: Any, mc_preschedule: bool = True,
    mc_set_seed: bool = True, mc_cores: int = 2, rng: RNG | None = None, **kwargs: Any,
) -> list[Result] | dict[Any, Result]:  # fmt: skip
    """Apply a function to each item in parallel, with the draws of R's `parallel::mclapply`.

    After `set_seed(seed, kind="L'Ecuyer-CMRG")`, each call draws what it draws in R with the same
    `mc_cores`, however many cores this machine has. With the default generator, each worker gets a
    random seed, as in R. The work runs on joblib, so `joblib.parallel_config` can send it to Dask.

    Parameters
    ----------
    X : iterable, dict or DataFrame
        The items. As in R, a data frame's are its columns.
    FUN : callable
        It gets an item. It should draw with `pyport.base`.
    *args, **kwargs
        Passed to `FUN` after the item.
    mc_preschedule : bool, default True
        Whether the items are dealt out to `mc_cores` streams in turn. If not, each has its own.
    mc_set_seed : bool, default True
        If false, every worker starts from the caller's stream, and so repeats the others' draws.
    mc_cores : int, default 2
        R's number of cores. With 1, the calls draw from the caller's stream in order.
    rng : RNG, optional
        The stream to start from, in place of the default one.

    Returns
    -------
    list or dict
        The results in order, or by name for a dict or a data frame.

    Notes
    -----
    An error in any call is raised, where R returns it in place of the result.

    Examples
    --------
    >>> base.set_seed(1, kind="L'Ecuyer-CMRG")
    >>> np.round(cran.mclapply(range(3), lambda i: base.runif(1)[0], mc_cores=2), 4)
    array([0.3137, 0.0315, 0.928 ])
    >>> base.set_seed(1, kind="Mersenne-Twister")
    """
    check_function("FUN", FUN)
    for name in kwargs:
        if name.startswith("mc_"):
            raise ValueError(f"{name} is not supported.")
    X = to_pandas(X)
    is_named = isinstance(X, Mapping) or hasattr(X, "columns")
    items = [item for _, item in X.items()] if is_named else list(X)
    apply = functools.partial(_apply, FUN, args, kwargs)
    rng = resolve_rng(rng)
    cores = min(as_integer("mc_cores", mc_cores, 1), len(items))
    if cores < 2:
        results = apply(items, rng)
    else:
        count = cores if mc_preschedule else len(items)
        results = _in_workers(apply, items, _streams(rng, count, mc_set_seed), cores)
    return dict(zip(X, results, strict=True)) if is_named else results


def _apply(
    FUN: Callable[..., Any],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    items: list[Any],
    rng: RNG,
) -> list[Any]:
    with as_default(rng):
        return [FUN(item, *args, **kwargs) for item in items]


def _streams(rng: RNG, count: int, is_reseeded: bool) -> list[RNG]:
    streams = [RNG(sample_kind=rng.sample_kind) for _ in range(count)]
    seed = rng.random_seed
    if not is_reseeded or rng.kind == lecuyer.LECUYER.name:
        for stream in streams:
            if is_reseeded:
                seed = next_rng_stream(seed)
            stream.random_seed = seed
    return streams


def _in_workers(
    apply: Callable[[list[Any], RNG], list[Any]], items: list[Any], streams: list[RNG], cores: int
) -> list[Any]:
    import joblib

    count = len(streams)
    tasks = (joblib.delayed(apply)(items[i::count], rng) for i, rng in enumerate(streams))
    # Two processes, even on one core, keep what a call changes from the caller, as in R.
    shares = joblib.Parallel(max(min(cores, thread_count()), 2), max_nbytes=None)(tasks)
    results: list[Any] = [None] * len(items)
    for i, share in enumerate(shares):
        results[i::count] = share
    return results
