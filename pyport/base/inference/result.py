"""The result of a test: R's class `htest`."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyport.semantics.numbers import format_numbers, format_pval
from pyport.semantics.printing import format_named_vector
from pyport.semantics.types import Data, Floats

# A part that R holds as a named vector: a float if it has one number, and otherwise a Series.
Part: TypeAlias = "float | pd.Series[float] | None"
Named: TypeAlias = Mapping[str, float]
Cells: TypeAlias = "Floats | pd.Series[Any] | pd.DataFrame | None"

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}
# R's `strwrap` keeps its lines below 0.9 of the console's 80 columns.
_LINE = 71


class _NamedPart:
    """A field that turns named numbers into a `Part` when it is first read.

    Making a Series takes longer than a small test does, and a simulation reads only the p-value.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, result: object, part: "Part | Named") -> None:
        vars(result)[self._name] = part

    def __get__(self, result: object, owner: type) -> Part:
        # A dataclass asks its class for the default.
        if result is None:
            return None
        fields = vars(result)
        if isinstance(fields[self._name], Mapping):
            fields[self._name] = _as_part(fields[self._name])
        part: Part = fields[self._name]
        return part


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HTest:
    """The result of a test, which prints as R's does. A part that R's result lacks is None.

    Attributes
    ----------
    statistic, parameter, estimate, null_value : float or Series
        One number is a float. Several are a Series with R's names.
    p_value, stderr, conf_level : float
    conf_int : ndarray
        The two ends of the confidence interval.
    alternative, method, data_name : str
    observed, expected, residuals, stdres : ndarray, Series or DataFrame
        The cells of a chi-squared test.
    """

    statistic: _NamedPart = _NamedPart()
    parameter: _NamedPart = _NamedPart()
    p_value: float
    conf_int: Floats | None = None
    conf_level: float | None = None
    estimate: _NamedPart = _NamedPart()
    null_value: _NamedPart = _NamedPart()
    stderr: float | None = None
    alternative: str | None = None
    method: str
    data_name: str
    observed: Cells = None
    expected: Cells = None
    residuals: Cells = None
    stdres: Cells = None
    # The parts that R names, with their names, which a float cannot carry.
    _named: Mapping[str, Named] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        *,
        p_value: float,
        statistic: Named | None = None,
        parameter: Named | None = None,
        estimate: Named | None = None,
        null_value: Named | None = None,
        conf_int: Data | None = None,
        **others: Any,
    ) -> "HTest":
        """Make a result from named numbers, as in `statistic={"t": 2.1}`."""
        given = {
            "statistic": statistic,
            "parameter": parameter,
            "estimate": estimate,
            "null_value": null_value,
        }
        named: dict[str, Any] = {part: numbers for part, numbers in given.items() if numbers}
        interval = None if conf_int is None else np.asarray(conf_int, float)
        return cls(p_value=float(p_value), conf_int=interval, _named=named, **named, **others)

    def __repr__(self) -> str:
        lines = ["", *("\t" + line for line in _wrap(self.method)), ""]
        lines.append(f"data:  {self.data_name}")
        lines += _wrap(", ".join(self._figures()))
        if self.alternative is not None:
            lines.append(f"alternative hypothesis: {self._hypothesis(self.alternative)}")
        if self.conf_int is not None and self.conf_level is not None:
            lines.append(f"{_format(100 * self.conf_level)} percent confidence interval:")
            lines.append(" " + " ".join(format_numbers(self.conf_int)))
        if "estimate" in self._named:
            lines += ["sample estimates:", _format_named(self._named["estimate"])]
        return "\n".join([*lines, ""])

    def _figures(self) -> list[str]:
        figures = []
        for part in ("statistic", "parameter"):
            numbers = self._named.get(part, {})
            figures += [f"{name} = {text}" for name, text in _format_each(numbers).items()]
        [p_value] = format_pval([self.p_value], 4)
        relation = "" if p_value.startswith("<") else "= "
        return [*figures, f"p-value {relation}{p_value}"]

    def _hypothesis(self, alternative: str) -> str:
        null_values = self._named.get("null_value", {})
        if not null_values:
            return alternative
        if len(null_values) > 1:
            return f"{alternative}\nnull values:\n{_format_named(null_values)}"
        [(name, value)] = null_values.items()
        return f"true {name} is {_RELATIONS[alternative]} {_format(value)}"


def _as_part(numbers: Named) -> Part:
    if len(numbers) > 1:
        return pd.Series(numbers, dtype=float)
    [number] = numbers.values()
    return float(number)


def _format(number: float) -> str:
    [text] = format_numbers([number])
    return text


def _format_each(numbers: Named) -> dict[str, str]:
    """R holds a count as an integer, which it never writes with an exponent."""
    are_counts = all(isinstance(number, int) for number in numbers.values())
    texts = format_numbers(numbers.values(), 5, scientific=not are_counts)
    return dict(zip(numbers, texts, strict=True))


def _format_named(numbers: Named) -> str:
    return format_named_vector(numbers, numbers.values(), digits=7, gap=1)


def _wrap(text: str) -> list[str]:
    return textwrap.wrap(" ".join(text.split()), _LINE, break_on_hyphens=False)
