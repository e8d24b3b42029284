"""Confirms a declared difference: both what R does and what Python does."""

import re
from dataclasses import replace

from pyport.catalog.entries import Demonstration, Gives, Raises, Tolerance
from pyport.catalog.judging import Judge
from pyport.parity.bridge.requests import Outcome
from pyport.parity.case import Case
from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.differences import Kind
from pyport.parity.compare.paths import RESULT
from pyport.parity.verdict import Verdict


def find_problems(judge: Judge, shown: Demonstration) -> dict[str, str]:
    """Say for each layer why the demonstration no longer holds, or nothing if it does."""
    published = judge.case(shown.make(), shown.r_code)
    if not _r_does(judge, shown.r, published):
        return dict.fromkeys(judge.port.layers, f"R no longer {shown.r}")
    problems = {}
    for layer in judge.port.layers:
        holds = _python_does(judge, shown, layer, published)
        problems[layer] = "" if holds else f"Python does not differ by {shown.expected(layer)}"
    return problems


def _r_does(judge: Judge, expected: Raises | Gives, published: Case) -> bool:
    answer = published.answer
    if isinstance(expected, Raises):
        return answer.outcome is Outcome.ERROR and expected.pattern in answer.message
    if answer.outcome is not Outcome.VALUE:
        return False
    comparison = Comparison()
    if expected.code:
        stated = replace(published, r_function=judge.source.function(expected.code))
        comparison.add(stated.answer.value, answer.value, RESULT)
    return not comparison.differences


def _python_does(judge: Judge, shown: Demonstration, layer: str, published: Case) -> bool:
    python = judge.port.layers[layer]
    expected = shown.expected(layer)
    if isinstance(expected, Raises):
        error = judge.verdict(python, published, Tolerance()).python_error
        return isinstance(error, ValueError) and bool(re.search(expected.pattern, str(error)))
    example = shown.make()
    stated = judge.case(example, expected.code)
    tolerance = judge.tolerance(example, stated)
    against_stated = judge.verdict(python, stated, tolerance)
    against_published = judge.verdict(python, published, tolerance)
    gives_stated = not (against_stated.both_raised or _differs_in_value(against_stated))
    return gives_stated and _differs_in_value(against_published)


def _differs_in_value(verdict: Verdict) -> bool:
    """R may have stopped before drawing, so the stream does not count."""
    return any(difference.kind is not Kind.STREAM for difference in verdict.differences)
