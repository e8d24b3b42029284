"""Cohen's kappa."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import pyport
from pyport import datasets
from pyport.base import table
from pyport.catalog import inputs
from pyport.catalog.entries import (
    ARTICLE,
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    Raises,
    both_layers,
    constant,
    example,
    oracle,
)
from pyport.semantics.types import Bools, Ints

# Even among halfway kappas, only 1 in 100 is rounded otherwise by Python and 1 in 500 by NumPy.
_ROUNDED_OTHERWISE = [[[6, 12], [15, 11]], [[15, 1], [1, 19]]]
_AS_MATRIX = "function(tab) Calc_Kappa(as.matrix(tab))"


def _is_halfway(tables: Ints) -> Bools:
    """Say which tables have a kappa of exactly half a thousandth more than a whole one."""
    total = tables.sum(axis=(1, 2))
    chance = np.vecdot(tables.sum(axis=1), tables.sum(axis=2))
    numerator = total * np.linalg.trace(tables) - chance
    denominator = np.maximum(total**2 - chance, 1)
    return np.asarray((2000 * numerator % denominator == 0) & (1000 * numerator % denominator != 0))


@st.composite
def _tables(draw: st.DrawFn, most_classes: int = 2) -> Example:
    size = draw(st.integers(2, most_classes))
    most = draw(st.sampled_from([40, 12, 3, 500]))
    tables = draw(inputs.generators).integers(0, most, (2000, size, size))
    wants_halfway = draw(st.integers(0, 2)) > 0
    return example(tables[_is_halfway(tables).argmax() if wants_halfway else 0])


@st.composite
def _ratings(draw: st.DrawFn) -> Example:
    """Generate two raters who mostly agree, of whom one may have written numbers as text."""
    generator = draw(inputs.generators)
    first = np.r_[1, 2, 10, generator.choice([1, 2, 10, 30], 20)]
    second = np.where(generator.random(23) < 0.3, generator.permutation(first), first)
    as_text = second.astype(str).astype(object)
    return example(first, inputs.pick(generator, second, second.astype(float), as_text))


def _kappa_of_ratings(first: Any, second: Any) -> float:
    return pyport.calc_kappa(table(first, second))


def _fixed_tables() -> list[Example]:
    df = datasets.knn_article()
    tables: list[Any] = list(_ROUNDED_OTHERWISE)
    for k in (3, 9):
        predicted = [pyport.count_k(df, p, q, k).result for p, q in zip(df.x1, df.x2, strict=True)]
        tables.append(table(df.y, predicted))
    return [example(np.array(tab)) for tab in tables]


PORTS = [
    Port(
        "Calc_Kappa",
        "Calc_Kappa",
        both_layers("calc_kappa"),
        _tables(),
        _fixed_tables,
        [ARTICLE, oracle(__file__)],
    ),
    Port(
        "kappa, any size",
        "cohen.kappa",
        {"pyport": pyport.calc_kappa},
        _tables(5),
        scripts=[oracle(__file__)],
    ),
    Port(
        "kappa of ratings",
        "kappa.of.ratings",
        {"pyport": _kappa_of_ratings},
        _ratings(),
        scripts=[oracle(__file__)],
    ),
]

DECLARED = [
    Declared(
        "`Calc_Kappa` beyond 2 × 2",
        "It leaves classes out of chance agreement, and gives 0.694 for the rows (10, 3, 0), "
        "(2, 12, 1) and (1, 2, 9)",
        "It gives Cohen's kappa, 0.659",
        [
            Demonstration(
                "Calc_Kappa",
                lambda: example(np.array([[10, 3, 0], [2, 12, 1], [1, 2, 9]])),
                r=constant("0.694"),
                python=Gives("cohen.kappa"),
                faithful=Raises("pyport.calc_kappa"),
            )
        ],
        faithful="It refuses",
    ),
    Declared(
        "`Calc_Kappa` on a labelled table whose rows and columns differ in order or lack a class",
        "It gives −1 for perfect agreement, or a subscript error",
        "It aligns the table by label",
        [
            Demonstration(
                "Calc_Kappa",
                lambda: example(pd.DataFrame([[0, 5], [5, 0]], ["a", "b"], ["b", "a"])),
                r=constant("-1"),
                python=Gives("cohen.kappa"),
                faithful=Raises("same labels"),
                r_code=_AS_MATRIX,
            ),
            Demonstration(
                "Calc_Kappa",
                lambda: example(pd.DataFrame([[1, 2]], ["0"], ["0", "1"])),
                r=Raises("subscript"),
                python=Gives("cohen.kappa"),
                faithful=Raises("same labels"),
                r_code=_AS_MATRIX,
            ),
        ],
        faithful="It refuses",
    ),
    Declared(
        "`Calc_Kappa` on a square table whose sides may be two codings, such as 1, 2 and 0, 1",
        "It pairs them by position, which is wrong if each side lacks a class",
        "It refuses where numeric labels overlap in part, and one side is the other shifted or "
        "stretched",
        [
            Demonstration(
                "Calc_Kappa",
                lambda: example(table([1, 1, 2, 2], [0, 0, 1, 1])),
                r=constant("1"),
                python=Raises("code its classes alike"),
                r_code=_AS_MATRIX,
            )
        ],
    ),
]
