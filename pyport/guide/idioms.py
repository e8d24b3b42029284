"""Lines of R, each with the Python that agrees with it. A test holds every one to live R."""

import functools
import tomllib
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyport.semantics.missing import is_na

# What every idiom may assume.
R_SETUP = 'library(dplyr)\nd <- data.frame(g = c("b", "a", "b", NA), x = c(1, 2, NA, 4), n = 1:4)'
PYTHON_SETUP = {
    "io": "import io",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "scipy": "import scipy",
    "sm": "import statsmodels.api as sm",
    "smf": "import statsmodels.formula.api as smf",
    "base": "from pyport import base",
    "iris": "from pyport import datasets; iris = datasets.iris()",
    "d": 'import pandas as pd; d = pd.DataFrame({"g": ["b", "a", "b", None], '
    '"x": [1, 2, None, 4], "n": [1, 2, 3, 4]})',
}


class Idiom(NamedTuple):
    """`wrong` is the Python that suggests itself and does not agree, if there is any."""

    topic: str
    # The R functions and operators that it answers for.
    names: list[str]
    r: str
    right: str
    wrong: str = ""
    why: str = ""
    # How many digits to show of a result whose last bits depend on the machine.
    digits: int | None = None
    # What to write, in a few words, where the example would not show it at a glance.
    brief: str = ""


@functools.cache
def all_idioms() -> list[Idiom]:
    idioms = []
    for file in sorted(Path(__file__).with_name("idiom_files").glob("*.toml")):
        table = tomllib.loads(file.read_text("utf-8"))
        idioms += [Idiom(table["topic"], **fields) for fields in table["idioms"]]
    return idioms


def setup_for(code: str) -> list[str]:
    used = compile(code, "<idiom>", "exec")
    codes = [used, *(each for each in used.co_consts if isinstance(each, type(used)))]
    names = {name for each in codes for name in each.co_names}
    return [line for name, line in PYTHON_SETUP.items() if name in names]


def evaluate(code: str) -> Any:
    """Return the value of the last statement. An error that it raises stands for itself."""
    names: dict[str, Any] = {}
    *statements, expression = code.split("; ")
    exec("\n".join([*setup_for(code), *statements]), names)
    try:
        with warnings.catch_warnings(action="ignore"):
            return eval(expression, names)
    except (ValueError, TypeError) as error:
        return error


def shown(value: Any, digits: int | None) -> str:
    """Write values in one notation for both languages, with a matrix read column by column."""
    if isinstance(value, Exception):
        return "an error"
    elements = np.asarray(value, object).ravel("F").tolist()
    return ", ".join(_shown_element(each, digits) for each in elements) or "nothing"


def _shown_element(element: Any, digits: int | None) -> str:
    if element is None or element is pd.NA:
        return "NA"
    if not isinstance(element, float):
        return str(element)
    if np.isnan(element):
        return "NA" if is_na(np.array([element]))[0] else "NaN"
    return f"{element:.{digits}g}" if digits else str(element).removesuffix(".0")
