"""R's expressions as trees, and the text that R writes for them, which names a model's terms."""

import functools
import json
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from pyport.base.files.names import make_names

_WITHOUT_SPACES = {"^", "/", ":", "%%", "%/%"}


def as_symbol(name: str) -> str:
    """Put a name in backticks if R's code could not spell it otherwise."""
    if make_names([name]) == [name]:
        return name
    escaped = name.replace("\\", "\\\\").replace("`", "\\`")
    return f"`{escaped}`"


def as_string(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True, eq=False)
class Name:
    name: str

    @functools.cached_property
    def text(self) -> str:
        return as_symbol(self.name)


@dataclass(frozen=True, eq=False)
class Constant:
    """`value` is None for NULL, and NaN for NA."""

    text: str
    value: bool | float | str | None


@dataclass(frozen=True, eq=False)
class Operation:
    """An operator with one operand or two. As in R, a pair of parentheses is the operator "("."""

    operator: str
    operands: "tuple[Expression, ...]"

    @functools.cached_property
    def text(self) -> str:
        texts = [operand.text for operand in self.operands]
        if self.operator == "(":
            return f"({texts[0]})"
        if len(texts) == 1:
            return self.operator + texts[0]
        if self.operator in _WITHOUT_SPACES:
            return self.operator.join(texts)
        return f" {self.operator} ".join(texts)


class Argument(NamedTuple):
    name: str | None
    value: "Expression"

    @property
    def text(self) -> str:
        if self.name is None:
            return self.value.text
        return f"{as_symbol(self.name)} = {self.value.text}"


@dataclass(frozen=True, eq=False)
class Call:
    """`function` is as it was written, with any `package::` before it."""

    function: str
    arguments: tuple[Argument, ...]

    @property
    def operands(self) -> "tuple[Expression, ...]":
        return tuple(argument.value for argument in self.arguments)

    @functools.cached_property
    def text(self) -> str:
        listed = ", ".join(argument.text for argument in self.arguments)
        return f"{self.function}({listed})"


Expression: TypeAlias = Name | Constant | Operation | Call


def names_in(expression: Expression) -> set[str]:
    """Return the columns that an expression reads, as R's `all.vars` does."""
    if isinstance(expression, Name):
        return {expression.name}
    if isinstance(expression, Constant):
        return set()
    return set().union(*map(names_in, expression.operands))
