"""`read_rds` and `load` against R's own. R saves each example's value, and both read the bytes."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from pyport import base
from pyport.catalog.entries import Declared, Port, example, oracle
from pyport.parity import RSource

_VALUES = [
    "c(1.5, NA, NaN, -Inf)", "c(a = 1L, b = NA)", "c(TRUE, NA)", "7", "numeric(0)", "1:20",
    "c('a', NA, '', 'NA', '\\u00e9\\u65e5')", "iconv('caf\\u00e9', 'UTF-8', 'latin1')",
    "as.character(c(1e5, 0.1 + 0.2, NA))", "as.character(c(1L, NA, 200000L))", "sort(c(3, 1, 1))",
    "factor(c('b', NA, 'a'), c('b', 'a', 'c'))", "ordered(c(2, 2, 1))", "c(1i, 2)",
    "as.Date(c('2027-01-02', NA, '1812-06-24'))", "as.difftime(c(90, NA), units = 'mins')",
    "as.POSIXct(c('2027-07-02 10:00:01', NA), 'Europe/Paris')", "matrix(1:6, 2)",
    "matrix(c(1, NA, 3, 4), 2, dimnames = list(c('a', 'b'), c('u', 'v')))", "array(1:8, rep(2, 3))",
    "table(a = c(1, 1, 2), b = c('x', 'y', 'x'))", "table(c(5, 5, 7))", "iris[c(5, 9, 70), ]",
    "mtcars[1:3, ]", "airquality[1:6, ]", "iris[0, ]", "list(a = 1, b = list(c = 'x', d = NULL))",
    "data.frame(day = as.Date('2027-01-02') + 0:1, ok = c(NA, TRUE), s = c(NA, 'x'))",
]  # fmt: skip
_SAVED = st.builds(
    example,
    st.sampled_from(_VALUES),
    st.sampled_from(["none", "gzip", "bzip2", "xz"]),
    st.sampled_from([2, 3]),
)


def _port(name: str, reader: Callable[[Path], Any], writer: str) -> Port:
    def saved(source: RSource, args: tuple[Any, ...]) -> tuple[Any, ...]:
        return (source.function(f"saved.by.{writer}")(*args),)

    def read(content: bytes) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "saved").write_bytes(content)
            return reader(Path(folder, "saved"))

    r = f"read.from.{writer}"
    scripts = [oracle(__file__)]
    return Port(name, r, {"base": read}, _SAVED, scripts=scripts, prepare=saved, covers=[reader])


PORTS = [_port("read_rds", base.read_rds, "saveRDS"), _port("load", base.load, "save")]
DECLARED: list[Declared] = []
