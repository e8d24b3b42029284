"""What the ports of R's package `caret` share."""

from collections.abc import Callable
from typing import Any

from hypothesis import strategies as st

from pyport.catalog.entries import Example, Port, oracle

ORACLE = oracle(__file__)


def caret_port(
    name: str,
    r: str,
    python: Callable[..., Any],
    generated: st.SearchStrategy[Example],
    real: Callable[[], list[Example]] = list,
    **options: Any,
) -> Port:
    layers = {"cran": python}
    return Port(name, r, layers, generated, real, [ORACLE], **options)
