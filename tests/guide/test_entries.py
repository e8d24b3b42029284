"""Every form of every entry gets R's answer, as `pyport compare` would judge it."""

import ast
import collections
import os
import warnings
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyport import base
from pyport.guide.entries import Holder, all_entries, all_kinds, imports_for, tables_in
from pyport.parity.scripts.account.values import Matcher
from pyport.parity.scripts.options import Options
from pyport.parity.values.from_r import from_r
from pyport.parity.values.to_r import for_comparison

# NumPy's sorts are stable up to 16 elements, and R's exact tests stop at 50.
SIZES = [1, 1, 2, 2, 3, 4, 5, 5, 8, 9, 16, 17, 49, 50, 51, 130]
SEED = int(os.environ.get("PYPORT_ENTRY_SEED", "0"))
FORMS = [
    pytest.param(entry, form, id=f"{entry.topic}-{entry.title}-{number}")
    for entry in all_entries()
    for number, form in enumerate(entry.forms, 1)
]


@pytest.fixture(scope="module")
def judge(r):
    return r.source(Path(__file__).with_name("forms.R"))


def evaluate(code, names):
    *statements, last = ast.parse("\n".join([*imports_for(code), code])).body
    with warnings.catch_warnings(action="ignore"):
        for category in (DeprecationWarning, FutureWarning):
            warnings.simplefilter("error", category)
        exec(compile(ast.Module(statements, []), "<form>", "exec"), names)
        return eval(compile(ast.Expression(last.value), "<form>", "eval"), names)


def holder_in(case, kind):
    return kind.holders[case % len(kind.holders)] if kind.holders else None


def argument(kind, data, case, shuffler):
    """Each Series has labels of its own, such as sorting its frame would leave."""
    value = from_r(data)
    if kind.holders:
        if np.ndim(value) == 0:
            doubled = from_r(data._replace(data=data.data * 2))
            value = doubled[:1]
        value = value.copy()
        if holder_in(case, kind) != Holder.ARRAY:
            value = pd.Series(value, dtype="str" if value.dtype == object else None)
            value.index = shuffler.permutation(len(value))
    return evaluate(kind.python, {"data": value})


def recipe(kind):
    is_integer = [holder_in(case, kind) == Holder.INTEGERS for case in range(len(SIZES))]
    return {"draw": kind.draw, "r": kind.r, "is_integer": np.array(is_integer)}


def has_fresh_labels(value):
    # A few shuffled labels may be in order by chance.
    is_long = isinstance(value, pd.Series) and len(value) >= 8
    return is_long and value.index.equals(pd.RangeIndex(len(value)))


def scrambles_rows(value, arguments):
    """Whether `d["z"] = value` would misplace the elements in the frame of an argument."""
    columns = [each for each in arguments if isinstance(each, pd.Series)]
    return has_fresh_labels(value) and any(
        len(column) == len(value) and not has_fresh_labels(column) for column in columns
    )


def cases_of(entry, form, judge):
    kinds = {name: recipe(kind) for name, kind in form.given.items()}
    seed = zlib.crc32(form.r.encode()) % 10**6 + SEED * 1000
    sizes = SIZES if kinds else [1]
    call = judge["run_form"].call((form.r, entry.package, kinds, sizes, seed), {})
    return [case.data for case in judge.session.answer(call).unwrap().data]


def first_failure(form, code, cases):
    matcher = Matcher(Options(rtol=form.rtol))
    for case, (data, expected) in enumerate(cases):
        pairs = zip(form.given.items(), data.data, strict=True)
        shuffler = np.random.default_rng(case)
        names = {name: argument(kind, each, case, shuffler) for (name, kind), each in pairs}
        shown = dict(names)
        base.set_seed(1, "Mersenne-Twister", sample_kind="Rejection")
        try:
            value = evaluate(code, names)
        except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError) as error:
            return f"{error!r} for {shown}"
        found = matcher.match(expected, for_comparison(value), "value", as_positions=form.positions)
        if found.differences:
            return f"{found.differences[0]} for {shown}\nR: {from_r(expected)!r}\nPython: {value!r}"
        if scrambles_rows(value, shown.values()):
            return f"The value has lost the labels of {shown}"
    return None


@pytest.mark.parametrize(("entry", "form"), FORMS)
def test_a_form_calls_its_function_and_gets_the_answer_of_r(judge, entry, form):
    assert judge["calls"](form.r, entry.name)
    cases = cases_of(entry, form, judge)
    failure = first_failure(form, form.python, cases)
    if failure:
        pytest.fail(failure, pytrace=False)
    if form.wrong:
        assert first_failure(form, form.wrong, cases), "The wrong Python agrees with R."
    assert form.note or not (form.wrong or form.rtol)


def test_the_proof_can_fail(judge):
    (entry,) = (each for each in all_entries() if each.title == "rowMeans")
    form = entry.forms[0]
    cases = cases_of(entry, form, judge)
    assert first_failure(form, form.python.replace("axis=1", "axis=0"), cases)
    assert first_failure(replace(form, positions=True), form.python, cases)
    assert not judge["calls"]("colMeans(rowMeans)", "rowMeans")


@pytest.mark.parametrize(
    "code",
    [
        "pd.Series(np.maximum(np.asarray(x), np.asarray(y)))",
        "np.maximum(x, y)",
        "np.array([a if a > b or a != a else b for a, b in zip(x, y)])",
    ],
    ids=["fresh labels", "paired by label", "no nullable integers"],
)
def test_the_proof_finds_the_traps_of_pandas(judge, code):
    (entry,) = (each for each in all_entries() if each.title == "pmax")
    form = entry.forms[0]
    assert first_failure(form, code, cases_of(entry, form, judge))


def test_a_vector_is_drawn_with_na_or_says_that_it_has_none(judge):
    vectors = {name: kind for name, kind in all_kinds().items() if kind.holders}
    untrue = [
        name
        for name, kind in vectors.items()
        if judge["draws_na"](kind.draw, SIZES) == ("without NA" in kind.means)
    ]
    assert untrue == []


def test_each_entry_is_listed_under_the_package_that_has_it(judge):
    assert [x.title for x in all_entries() if not judge["is_exported"](x.package, x.name)] == []


@pytest.mark.parametrize("folder", ["entry_files", "kind_files"])
def test_nothing_is_defined_twice(folder):
    counts = collections.Counter(name for _, table in tables_in(folder) for name in table)
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_kind_is_used():
    used = [kind for x in all_entries() for form in x.forms for kind in form.given.values()]
    assert [name for name, kind in all_kinds().items() if kind not in used] == []
