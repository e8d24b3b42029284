"""The calls that the examples of R's own help pages make, replayed on `pyport.base`."""

import collections
import enum
import inspect
import warnings

import numpy as np
import pytest

from pyport import base
from pyport.catalog import PORTS
from pyport.catalog.subjects.factors import table_as_array
from pyport.parity import RSession
from pyport.parity.capture.calls import CapturedCase, python_name
from pyport.parity.capture.r_side import capture
from pyport.parity.compare.elements import Rules
from pyport.parity.verdict import Criteria, judge

PACKAGES = ["base", "stats"]
# The arguments of these are formulas and files, which a captured call does not bring along.
NOT_REPLAYED = {"lm", "glm", "model_matrix", "read_csv", "read_csv2", "read_delim", "read_table"}
# These take fits, and are in test_model_help_pages.py.
NOT_REPLAYED |= {"anova", "aov", "tukey_hsd", "confint", "update", "drop1", "step"}
NOT_REPLAYED |= {"hatvalues", "rstandard", "rstudent", "cooks_distance"}
# The results of these are R's functions, which cannot be compared.
NOT_REPLAYED |= {"binomial", "gaussian", "Gamma", "inverse_gaussian", "poisson"}
NOT_REPLAYED |= {"quasibinomial", "quasipoisson"}
# These have a test file of their own.
NOT_REPLAYED |= {"prcomp", "dist", "as_dist", "hclust", "cutree", "kmeans"}
NOT_REPLAYED |= {"wilcox_test", "ks_test", "chisq_test", "fisher_test"}
NOT_REPLAYED |= {"summary", "density", "hist", "pretty", "optim", "optimize", "uniroot"}


class Outcome(enum.Enum):
    SAME = "R's answer"
    REFUSED = "refused"
    DIFFERENT = "different"


def shared_functions():
    """Name the functions of R's that have a counterpart in both `base` and the catalog."""
    covered = {each for port in PORTS.values() for each in (*port.layers.values(), *port.covers)}
    ours = {name for name in base.__all__ if inspect.isfunction(getattr(base, name))}
    wanted = {name for name in ours - NOT_REPLAYED if getattr(base, name) in covered}
    with RSession() as r:
        theirs = [name for each in PACKAGES for name in r.eval(f"getNamespaceExports('{each}')")]
    return sorted(name for name in theirs if python_name(name) in wanted)


def rules_for(name, args):
    """In two functions R differs from itself between BLAS kernels. The others are exact."""
    if name == "solve" and np.shape(args[0]) == (8, 8):
        # This is a Hilbert matrix, and the catalog's tolerance grows with the condition number.
        return Rules(*PORTS["solve"].tolerance(*args))
    return Rules(1e-12, 1e-14) if name in ("poly", "solve") else Rules()


def replayed(call):
    name = python_name(call.function)
    function = getattr(base, name)
    case = CapturedCase.of(call, function)
    rules = rules_for(name, case.python_arguments().args)
    # Where R itself stops, a ValueError is its answer. A TypeError never is.
    criteria = Criteria(rules, raises=ValueError, positions=name == "order")
    with warnings.catch_warnings(action="ignore"):
        verdict = judge(case, table_as_array if name == "table" else function, criteria)
    if not verdict.differences:
        return Outcome.SAME
    if isinstance(verdict.python_error, (ValueError, TypeError)):
        return Outcome.REFUSED
    return Outcome.DIFFERENT


@pytest.fixture(scope="module")
def outcomes():
    found = collections.defaultdict(list)
    for function in capture(None, PACKAGES, shared_functions(), direct=True).functions:
        for call in function.calls:
            found[replayed(call)].append(repr(call))
    return found


def test_nearly_every_call_gets_rs_answer(outcomes):
    total = sum(map(len, outcomes.values()))
    print({outcome.value: len(outcomes[outcome]) for outcome in Outcome}, "of", total)
    assert total > 900
    assert len(outcomes[Outcome.SAME]) >= 0.95 * total, "\n".join(outcomes[Outcome.REFUSED])


def test_no_call_gets_another_answer(outcomes):
    assert outcomes[Outcome.DIFFERENT] == []
