"""A table of an analysis of variance or deviance, of one model or of nested ones."""

import numpy as np

from pyport.parity.adapters.adapter import Adapter, Parts, doubles, numbers, result_parts
from pyport.parity.compare import labels
from pyport.parity.values.rvalue import NUMBERS, RType, RValue, fields, row_count, strings
from pyport.semantics.missing import NA

# R's names for the columns of statsmodels' `anova_lm`. A table has all of one set.
_OF_TERMS = {"Df": "df", "Sum Sq": "sum_sq", "F value": "F", "Pr(>F)": "PR(>F)"}
_OF_MODELS = {
    "Res.Df": "df_resid", "RSS": "ssr", "Df": "df_diff", "Sum of Sq": "ss_diff", "F": "F",
    "Pr(>F)": "Pr(>F)",
}  # fmt: skip
_LAYOUTS = _OF_TERMS | {"Mean Sq": "mean_sq"}, _OF_TERMS, _OF_MODELS


def _frame(r: RValue) -> RValue:
    """The summary of an `aov` is a list with a table for each response."""
    is_listed = r.type is RType.LIST and not r.is_frame and r.size == 1
    return r.data[0] if is_listed else r


def _accepts(r: RValue) -> bool:
    frame = _frame(r)
    return frame.is_frame and all(column.type in NUMBERS for column in frame.data)


def _table(r: RValue) -> RValue:
    frame = _frame(r)
    rows = frame.attributes["row.names"]
    if rows.type is RType.CHARACTER:
        rows = strings(name.strip() for name in rows.data)
    attributes = {"class": strings(["data.frame"]), "row.names": rows}
    return frame._replace(attributes={"names": frame.attributes["names"], **attributes})


def _terms(table: RValue) -> list[str | None]:
    """Nested models are only numbered."""
    rows = labels.axes_of(table)[0].labels
    terms = [] if rows is None else labels.texts_of(rows)
    return [] if all(str(term).isdigit() for term in terms) else terms


def _printed(r: RValue) -> Parts:
    table = _table(r)
    return {name: doubles(numbers(x), _terms(table)) for name, x in fields(table).items()}


def _of_statsmodels(table: RValue, python: RValue, layout: dict[str, str]) -> Parts:
    terms = _terms(python)
    places = labels.pairing(_terms(table), terms, [labels.usual])
    order = list(range(row_count(python)))
    if places and None not in places and len(places) == len(terms):
        order = [place for place in places if place is not None]
        terms = _terms(table)
    r_columns = fields(table)
    parts = {}
    for name in layout.keys() & r_columns.keys():
        cells = numbers(fields(python)[layout[name]])[order]
        if len(cells) == row_count(table):
            # R leaves these cells blank, where statsmodels has NaN or 0.
            cells = np.where(r_columns[name].missing, NA, cells)
        parts[name] = doubles(cells, terms)
    return parts


def _of_one_way_test(table: RValue, test: Parts) -> Parts:
    """SciPy's `f_oneway` tests the one term, and says nothing of the residuals."""
    names = {"F value": "statistic", "Pr(>F)": "p.value"}
    if row_count(table) != 2 or not test.keys() >= set(names.values()):
        return {}
    return {name: doubles(np.append(numbers(test[x]), NA)) for name, x in names.items()}


def _python_parts(r: RValue, python: RValue) -> Parts | None:
    if python.notes.is_model and "Sum Sq" not in fields(python):
        return _of_one_way_test(_table(r), fields(python))
    if python.is_frame and all(column.type in NUMBERS for column in python.data):
        for layout in _LAYOUTS:
            if set(layout.values()) == set(python.attribute("names")):
                return _of_statsmodels(_table(r), python, layout)
    return result_parts(r, python)


ANOVA = Adapter(
    classes=("anova", "summary.aov"),
    printed=_printed,
    accepts=_accepts,
    table=_table,
    python_parts=_python_parts,
)
