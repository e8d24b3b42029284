"""Every public name has a numpydoc docstring, real types, and an example that is true."""

import doctest
import inspect
import re
import typing
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import pyport
from pyport import base, cran, datasets, faithful, parity, plots, sklearn
from pyport.guide.entries import IMPORTS


def public_in(module):
    own = [x for x, y in vars(module).items() if getattr(y, "__module__", "") == module.__name__]
    names = [name for name in getattr(module, "__all__", own) if not name.startswith("_")]
    members = {f"{module.__name__}.{name}": getattr(module, name) for name in names}
    return {name: member for name, member in members.items() if callable(member)}


MODULES = pyport, base, cran, datasets, faithful, plots, sklearn, parity, parity.strategies
PUBLIC = {name: member for module in MODULES for name, member in public_in(module).items()}
FUNCTIONS = {name: member for name, member in PUBLIC.items() if inspect.isfunction(member)}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_describes_each_parameter_and_its_result(name):
    function = inspect.unwrap(FUNCTIONS[name])
    docstring = inspect.getdoc(function)
    assert "Examples\n--------" in docstring
    section = docstring.partition("Parameters\n----------")[2]
    described = re.findall(r"\w+", " ".join(re.findall(r"(?m)^\S[^:\n]*", section)))
    parameters = {x for x in inspect.signature(function).parameters if not x.startswith("_")}
    assert parameters <= set(described)
    result = function.__annotations__["return"]
    # What an editor sees is the overloads, where there are any.
    forms = typing.get_overloads(function) or [function]
    assert typing.Any not in [form.__annotations__["return"] for form in forms]
    assert result is None or "Returns\n-------" in docstring


@pytest.mark.parametrize("name", [name for name in PUBLIC if ">>>" in PUBLIC[name].__doc__])
def test_the_example_gives_what_it_says(r, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"r": r, "Path": Path} | {each: getattr(parity, each) for each in parity.__all__}
    exec("\n".join(IMPORTS.values()), names)
    example = doctest.DocTestParser().get_doctest(
        inspect.getdoc(PUBLIC[name]), names, name, None, 0
    )
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    runner.run(example, out=report.append)
    plt.close("all")
    assert not runner.failures, "".join(report)
