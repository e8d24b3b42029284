"""Line-faithful, as a tested property: the same statements, and the same values after each."""

import ast
import re

import numpy as np
import pytest

from pyport import faithful
from pyport.catalog import PORTS
from pyport.catalog.check import generate
from pyport.catalog.judging import Judge
from pyport.guide import side_by_side
from pyport.parity import RError
from pyport.parity.compare.elements import Rules
from pyport.parity.trace.events import EventRole
from pyport.parity.trace.functions import find_divergence, trace_python, trace_r
from pyport.parity.trace.statements import targets_of
from pyport.parity.values.rvalue import plain_name

NAMES = list(side_by_side.r_sources())


def test_every_r_function_has_its_port():
    assert sorted(map(side_by_side.python_name, NAMES)) == faithful.__all__


@pytest.mark.parametrize("name", NAMES)
def test_statements_pair_up(name):
    signature, *rows = [row for row in side_by_side.rows(name) if row.python]
    assert re.findall(r"\w+", signature.r.split("(")[1]) == re.findall(
        r"(\w+)[,)]", re.sub(r"\w+=\w+", "", signature.python)
    )
    for r, python in rows:
        if loop := re.match(r"\s*(for|while) ", r):
            assert python.split()[0] == loop[1]
        elif target := re.match(r"\s*([\w.]+)(\[.*\])? <- ", r):
            [(variable, is_indexed, _)] = targets_of(ast.parse(python.strip()).body[0])
            assert (plain_name(variable), is_indexed) == (plain_name(target[1]), bool(target[2]))
        else:
            assert python.split()[0] == "return"


def own_assignments(trace, name):
    return [
        each
        for each in trace.assignments
        if plain_name(each.site.function) == plain_name(name)
        and each.site.role in (EventRole.WHOLE, EventRole.PIECE)
        and not side_by_side.is_input_check(each.code)
    ]


@pytest.mark.parametrize(
    "name", [name for name in NAMES if name not in ("Calc_ED", "func.2", "kFold")]
)
def test_every_variable_takes_rs_values_in_rs_order(r, name):
    port, python = PORTS[name], PORTS[name].layers["faithful"]
    for example in generate(port, 15, seed=1):
        case = Judge.of(port, r).case(example)
        theirs = own_assignments(trace_r(case), name)
        ours = own_assignments(trace_python(case, python), name)
        assert theirs
        assert [(plain_name(x.name), x.passes) for x in theirs] == [
            (plain_name(x.name), x.passes) for x in ours
        ]
        rtol = port.tolerance(*example["args"])[0] if port.tolerance else 0
        scale = np.abs(example["args"][1]).max() if rtol else 0
        assert find_divergence(case, python, Rules(rtol, rtol * scale)) is None


@pytest.mark.parametrize(
    "call",
    [
        "knn(diag(2), 1:2, matrix(0, 0, 2), 1)",
        "CountK(data.frame(x1 = 0, x2 = 0, y = 0)[0, ], 0, 0, 1)",
        "cv.linear(diag(2), 1:2, 0)",
        "cv.fast(diag(2), 1:2, 0)",
    ],
)
def test_the_bundled_r_stops_where_the_published_r_stops(reference, call):
    with pytest.raises(RError):
        reference.eval(call)
