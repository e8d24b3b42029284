"""Reads a formula to see whether it learns anything from its data that would change a fit."""

from pyport.base.models.formula.expressions import (
    Constant,
    Expression,
    FunctionCall,
    Name,
    OperatorChain,
    names_in,
)
from pyport.base.models.formula.functions import Reach, function_named
from pyport.base.models.formula.terms import Terms


def is_row_by_row(expression: Expression) -> bool:
    """Say whether each row's value follows from that row alone."""
    match expression:
        case Name() | Constant():
            return True
        case FunctionCall(function) if function_named(function).reach is not Reach.ROW:
            return not names_in(expression)
        case OperatorChain(rest=rest) if any(
            names_in(x.value) for x in rest if x.operator == "%in%"
        ):
            return False
    return all(map(is_row_by_row, expression.operands))


def is_fixed_predictor(variable: Expression, is_main_effect: bool) -> bool:
    """Say whether its columns give the same fits whichever rows they are learnt from.

    A shifted basis spans the same space only as a main effect: beside an intercept, and in no
    interaction.
    """
    harmless = {Reach.LEVELS, Reach.SAME_SPAN} if is_main_effect else {Reach.LEVELS}
    if isinstance(variable, FunctionCall) and function_named(variable.function).reach in harmless:
        return all(map(is_row_by_row, variable.operands))
    return is_row_by_row(variable)


def is_fixed(terms: Terms) -> bool:
    """Say whether rows of the full design give the same fits as a design learnt from those rows."""
    in_interactions = {part.variable for term in terms.terms if len(term) > 1 for part in term}
    return all(
        is_fixed_predictor(variable, terms.has_intercept and place not in in_interactions)
        if place in terms.predictors
        else is_row_by_row(variable)
        for place, variable in enumerate(terms.variables)
    )
