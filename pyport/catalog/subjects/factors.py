"""`pyport.base` against R's `factor` and `table`."""

from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from pyport import base, datasets
from pyport.catalog import inputs
from pyport.catalog.entries import (
    Declared,
    Demonstration,
    Example,
    Gives,
    Port,
    base_port,
    constant,
    example,
    refused,
)
from pyport.catalog.inputs import Generator, pick
from pyport.parity import Attributed, strategies
from pyport.parity.values.rvalue import strings
from pyport.semantics.coercion import as_text


def _tenths(size: int) -> st.SearchStrategy[Any]:
    return st.builds(inputs.computed_tenths, inputs.generators, st.just(size))


def _categories(size: int) -> st.SearchStrategy[Any]:
    return st.one_of(
        strategies.numeric(size, ties=True, na=True).map(lambda x: np.round(x, 3)),
        _tenths(size),
        strategies.integer(size, ties=True, na=True),
        strategies.character(size, na=True),
        strategies.character(size, ties=True, na=True),
        strategies.factors(size, na=True),
        strategies.logical(size, na=True),
    )


def _some_of(draw: Generator, x: Any) -> list[Any]:
    """Choose up to two of the values that are not missing."""
    present = np.asarray(x[~pd.isna(x)]).tolist()
    return [pick(draw, *present) for _ in range(min(len(present), 2))]


@st.composite
def _recodings(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    x = draw(_categories(int(generator.integers(1, 20))))
    options = pick(
        generator,
        {},
        {},
        {"labels": "dose"},
        {"exclude": np.array([*_some_of(generator, x), None], object)},
        {"ordered": True},
    )
    return example(x, **options)


_FACTORS = st.one_of(
    _recodings(),
    _recodings(),
    st.builds(example, _tenths(12), st.just(base.seq(0, 1, 0.1))),
    st.builds(example, strategies.integer(low=1, high=12), st.just(["10", "2", "1"])),
    st.builds(example, strategies.logical(na=True), st.sampled_from([[0, 1], [1.0, 0.0]])),
    st.builds(example, strategies.integer(low=0, high=2), st.just([True, False])),
    strategies.integer(low=0, high=4).map(lambda x: example(x, [3, 2, 1], ["a", "b"], 2)),
)


@st.composite
def _tables(draw: st.DrawFn) -> Example:
    generator = draw(inputs.generators)
    size = int(generator.integers(1, 20))
    vectors = [draw(_categories(size)) for _ in range(pick(generator, 1, 1, 2, 2, 3, 4))]
    # Doubles go first, since truth values that exclude them are a declared difference.
    excluded = _some_of(generator, max(vectors, key=lambda x: x.dtype.kind == "f"))
    # So is a double that `exclude` holds only to 15 digits.
    doubles = [x for vector in vectors if vector.dtype.kind == "f" for x in vector.tolist()]
    excluded += [x for x in doubles if as_text(x) in map(as_text, excluded)]
    options = pick(
        generator,
        {},
        {},
        {"use_na": pick(generator, "no", "ifany", "always")},
        {"use_na": pick(generator, "ifany", "always"), "exclude": excluded},
        {"exclude": pick(generator, None, excluded, np.array([*excluded, None], object))},
        {"dnn": [*"pqrs"][: len(vectors)]},
    )
    named = dict(zip(["truth", "said", "g", "h"], vectors, strict=False))
    shape: Example = pick(
        generator,
        example(*vectors, **options),
        example(*vectors, **options),
        example(**named, **options),
        example(inputs.relabelled(generator, pd.DataFrame(named)), **options),
    )
    return shape


def table_as_array(*args: Any, **kwargs: Any) -> Any:
    """Call `base.table`, and put the counts of three or more vectors into R's container."""
    counts = base.table(*args, **kwargs)
    index = counts.index
    if not isinstance(index, pd.MultiIndex):
        return counts
    dimnames = tuple(
        strings(None if pd.isna(label) else as_text(label) for label in level)
        for level in index.levels
    )
    return Attributed(counts.to_numpy().reshape(index.levshape), {"dimnames": dimnames})


def _cars() -> list[Example]:
    return [example(datasets.auto()[["origin", "cylinders", "year"]])]


PORTS = [
    base_port(
        "factor",
        _FACTORS,
        "base::factor",
        real=lambda: [example(["b", "B", "a"])],
        # Earlier versions match no integer with a truth value.
        requires="getRversion() >= '4.5'",
    ),
    Port("table", "base::table", {"base": table_as_array}, _tables(), _cars, covers=[base.table]),
]

DECLARED = [
    Declared(
        "`factor` of the doubles 0 and 1 with `FALSE` and `TRUE` as levels or in `exclude`",
        "They match nothing, although integers do",
        "They match, as integers do",
        [
            Demonstration(
                "factor",
                lambda: example(np.array([1.0, 0.0]), [False, True]),
                r=constant("factor(c(NA, NA), c(FALSE, TRUE))"),
                python=Gives("function(x, levels) factor(as.integer(x), levels)"),
            )
        ],
    ),
    Declared(
        "`factor` of missing values, with an `exclude` that lacks NA",
        "It makes NA a level",
        "It refuses, since pandas has no such level",
        [refused("factor", lambda: example([1, base.NA], exclude=None), "exclude must hold NA")],
    ),
    Declared(
        "NaN in `factor`, or in a `table` that counts missing values",
        "NaN is a level of its own",
        "NaN is missing, as it is for pandas",
        [
            Demonstration(
                "factor",
                lambda: example([1, np.nan]),
                r=constant("factor(c('1', 'NaN'))"),
                python=constant("factor(c(1, NA))"),
            ),
            Demonstration(
                "table",
                lambda: example([base.NA, np.nan], use_na="ifany"),
                r=Gives(),
                python=Gives("function(x, useNA) table(c(NA, NA), useNA = useNA)"),
            ),
        ],
    ),
    Declared(
        "`table` with a `use_na` that contradicts `exclude`",
        "The count of NA depends on whether the vector is a factor",
        'With "no" it counts no missing value, and otherwise it refuses',
        [
            Demonstration(
                "table",
                lambda: example(["a", "b", None], exclude="b", use_na="no"),
                r=Gives("function(x, exclude, useNA) table(c('a', NA), useNA = 'ifany')"),
                python=Gives("function(x, exclude, useNA) table('a')"),
            ),
            refused("table", lambda: example([1], exclude=base.NA, use_na="always"), "be 'no'"),
        ],
    ),
    Declared(
        "`table` that counts NA, of a double that `exclude` holds only to 15 digits",
        "It counts that value as NA",
        "It leaves it out",
        [
            Demonstration(
                "table",
                lambda: example([0.1 + 0.2, 1], exclude=0.3, use_na="always"),
                r=Gives("function(x, exclude, useNA) table(c(1, NA), useNA = useNA)"),
                python=Gives("function(x, exclude, useNA) table(1, useNA = useNA)"),
            )
        ],
    ),
    Declared(
        "`table(y=, x=)`, with just these two keywords in this order",
        "The rows are those of `y`",
        "The rows are those of `x`",
        [
            Demonstration(
                "table",
                lambda: example(y=[1, 2], x=[3, 3]),
                r=Gives(),
                python=Gives("function(y, x) table(x = x, y = y)"),
            )
        ],
    ),
]
