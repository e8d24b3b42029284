"""Reads a formula to see whether it learns anything from its data that would change a fit."""

from pyport.base.models.formula.expressions import Call, Expression, Name, Operation, names_in
from pyport.base.models.formula.functions import Reach, function_named
from pyport.base.models.formula.terms import Terms


def is_row_by_row(expression: Expression) -> bool:
    """Say whether each row's value follows from that row alone."""
    if not names_in(expression):
        return True
    match expression:
        case Name():
            return True
        case Operation("%in%", (x, table)):
            return is_row_by_row(x) and not names_in(table)
        case Operation(operands=operands):
            return all(map(is_row_by_row, operands))
        case Call(function) if function_named(function).reach is Reach.ROW:
            return all(map(is_row_by_row, expression.operands))
    return False


def is_fixed(terms: Terms) -> bool:
    """Say whether rows of the full design give the same fits as a design learnt from those rows."""
    in_interactions = {part.variable for term in terms.terms if len(term) > 1 for part in term}
    for place, variable in enumerate(terms.variables):
        harmless = set()
        if place in terms.predictors:
            harmless.add(Reach.LEVELS)
            if terms.has_intercept and place not in in_interactions:
                harmless.add(Reach.SAME_SPAN)
        parts: tuple[Expression, ...] = (variable,)
        if isinstance(variable, Call) and function_named(variable.function).reach in harmless:
            parts = variable.operands
        if not all(map(is_row_by_row, parts)):
            return False
    return True
