"""R's expressions as trees, and the text that R writes for them, which names a model's terms."""

import functools
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from pyport.semantics.quoting import quote_name

_WITHOUT_SPACES = {"^", "/", ":", "%%", "%/%"}


@dataclass(frozen=True, eq=False)
class Name:
    name: str

    @functools.cached_property
    def text(self) -> str:
        return quote_name(self.name)


@dataclass(frozen=True, eq=False)
class Constant:
    """`value` is None for NULL, and NaN for NA."""

    text: str
    value: bool | float | str | None


@dataclass(frozen=True, eq=False)
class UnaryOperation:
    """As in R, a pair of parentheses is the operator "("."""

    operator: str
    operand: "Expression"

    @property
    def operands(self) -> "tuple[Expression, ...]":
        return (self.operand,)

    @functools.cached_property
    def text(self) -> str:
        closing = ")" if self.operator == "(" else ""
        return self.operator + self.operand.text + closing


class Operand(NamedTuple):
    """A right operand, with the binary operator before it."""

    operator: str
    value: "Expression"

    @property
    def text(self) -> str:
        space = "" if self.operator in _WITHOUT_SPACES else " "
        return space + self.operator + space + self.value.text


@dataclass(frozen=True, eq=False)
class OperatorChain:
    """Binary operators that apply from left to right. It is flat, so a long sum is not deep."""

    first: "Expression"
    rest: tuple[Operand, ...]

    @property
    def operands(self) -> "tuple[Expression, ...]":
        return (self.first, *(operand.value for operand in self.rest))

    @functools.cached_property
    def text(self) -> str:
        return self.first.text + "".join(operand.text for operand in self.rest)

    def head(self, operators: int) -> "Expression":
        """Return the expression that the first operators make; -1 leaves out the last one."""
        rest = self.rest[:operators]
        return OperatorChain(self.first, rest) if rest else self.first


class CallArgument(NamedTuple):
    name: str | None
    value: "Expression"

    @property
    def text(self) -> str:
        if self.name is None:
            return self.value.text
        return f"{quote_name(self.name)} = {self.value.text}"


@dataclass(frozen=True, eq=False)
class FunctionCall:
    """`function` is as it was written, with any `package::` before it."""

    function: str
    arguments: tuple[CallArgument, ...]

    @property
    def operands(self) -> "tuple[Expression, ...]":
        return tuple(argument.value for argument in self.arguments)

    @functools.cached_property
    def text(self) -> str:
        listed = ", ".join(argument.text for argument in self.arguments)
        return f"{self.function}({listed})"


Expression: TypeAlias = Name | Constant | UnaryOperation | OperatorChain | FunctionCall


def names_in(expression: Expression) -> set[str]:
    """Return the columns that an expression reads, as R's `all.vars` does."""
    if isinstance(expression, Name):
        return {expression.name}
    if isinstance(expression, Constant):
        return set()
    return set().union(*map(names_in, expression.operands))
