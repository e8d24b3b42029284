"""The list of adapters, and which of them serves a value."""

import functools
import warnings
from collections.abc import Callable
from typing import Any

from pyport.parity.adapters import (
    anova,
    aov,
    boot,
    caret,
    descriptive,
    glm,
    htest,
    irr,
    leaps,
    lm,
    mass,
    multivariate,
    optimizers,
    summary_default,
    summary_glm,
    summary_lm,
)
from pyport.parity.adapters.adapter import Adapter
from pyport.parity.values.rvalue import RType, RValue
from pyport.parity.values.wrappers import Noted

ADAPTERS = (
    lm.LM,
    glm.GLM,
    summary_lm.SUMMARY_LM,
    summary_glm.SUMMARY_GLM,
    anova.ANOVA,
    aov.AOV,
    aov.TUKEY_HSD,
    htest.HTEST,
    summary_default.SUMMARY_DEFAULT,
    multivariate.PRCOMP,
    multivariate.SUMMARY_PRCOMP,
    multivariate.DIST,
    multivariate.HCLUST,
    multivariate.KMEANS,
    descriptive.FRAME_SUMMARY,
    descriptive.DENSITY,
    descriptive.HISTOGRAM,
    optimizers.OPTIM,
    optimizers.MINIMUM,
    optimizers.MAXIMUM,
    boot.BOOT,
    boot.BOOT_CI,
    caret.CONFUSION_MATRIX,
    caret.TRAIN,
    caret.KNN,
    caret.PRE_PROCESS,
    caret.DUMMY_VARS,
    caret.TRAIN_CONTROL,
    irr.IRRLIST,
    leaps.REGSUBSETS,
    leaps.SUMMARY_REGSUBSETS,
    mass.LDA,
    mass.QDA,
)
_BY_CLASS = {name: adapter for adapter in ADAPTERS for name in adapter.classes}
_CLASSLESS = [adapter for adapter in ADAPTERS if not adapter.classes]
_READERS = {name: read for adapter in ADAPTERS for name, read in adapter.readers.items()}


def adapter_of(r: RValue) -> Adapter | None:
    """Return the adapter of the first of a value's classes that has one."""
    candidates = [_BY_CLASS[name] for name in r.attribute("class") if name in _BY_CLASS]
    if not candidates and r.type is RType.LIST:
        candidates = _CLASSLESS
    return next((adapter for adapter in candidates if adapter.accepts(r)), None)


@functools.cache
def _reader_of(kind: type) -> Callable[[Any], Noted | None] | None:
    package = ".".join(kind.__module__.split(".")[:2])
    names = [f"{each.__module__}.{each.__qualname__}" for each in kind.__mro__]
    return next((_READERS[x] for x in (*names, package) if x in _READERS), None)


def read_result(value: Any) -> Noted | None:
    """Return the parts of a library's result, or None for a value that no adapter reads."""
    kind: type = type(value)
    read = _reader_of(kind)
    if read is None:
        return None
    # The user has not asked for all of these parts, so the warnings about them are not theirs.
    with warnings.catch_warnings(action="ignore"):
        return read(value)
