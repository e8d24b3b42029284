"""What pyport has to say about an R function."""

import enum
import functools
import inspect
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import pyport
from pyport.guide.idioms import Idiom, all_idioms
from pyport.parity.values.rvalue import plain_name

# What the examples in docstrings assume.
EXAMPLE_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "pyport": "import pyport",
    **{name: f"from pyport import {name}" for name in ("base", "cran", "datasets", "faithful")},
}
_NO_PORT = set(
    """
    library require requireNamespace install.packages suppressMessages suppressWarnings options rm
    suppressPackageStartupMessages setwd getwd source data invisible return stop stopifnot warning
    print cat message writeLines kable pander str glimpse View class sessionInfo system.time set
    plot points lines abline hist barplot boxplot pairs legend par text title curve axis mtext grid
    matplot image contour persp segments polygon rug qqnorm qqline layout pdf png dev.off density
    ggplot aes labs xlab ylab xlim ylim ggtitle ggsave qplot theme guides corrplot expression
    """.split()  # noqa: SIM905
)
_GGPLOT = re.compile(r"(geom|scale_[a-z]+|theme|facet|coord|stat|element|position)_\w+")
# Their draws come from compiled code of their own.
_LEARNERS = set(
    """
    randomForest ranger gbm xgboost xgb.train nnet neuralnet rpart cv.tree cv.glmnet svm tune
    mice gbart Rtsne umap
    """.split()  # noqa: SIM905
)


class Standing(enum.StrEnum):
    PORTED = "Ported here"
    TRAP = "A known trap"
    PLAIN = "Plain NumPy, SciPy or pandas"
    LEARNER = "Not available, and its draws cannot be reproduced: use --take"
    UNKNOWN = "Not available: port it by hand, or use --take"
    NO_PORT = "Plots, printing and housekeeping, which need no port"


class Ported(NamedTuple):
    # What to write after `import pyport`, less that name.
    name: str
    function: Callable[..., Any]

    @property
    def docstring(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def summary(self) -> str:
        return " ".join(self.docstring.partition("\n\n")[0].split())

    def section(self, title: str) -> str:
        found = re.search(rf"(?s)\n{title}\n-+\n(.*?)(?=\n\n\w[\w ]*\n-+\n|\Z)", self.docstring)
        return found[1] if found else ""

    @property
    def call(self) -> str:
        """Its signature without the types."""
        parameters = inspect.signature(self.function).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in parameters]
        return re.sub(r"<function (\w+) at \w+>", r"\1", f"{self.name}{inspect.Signature(bare)}")


class Advice(NamedTuple):
    standing: Standing
    ports: list[Ported]
    idioms: list[Idiom]

    @property
    def advice(self) -> str:
        """Say in a few words what to write."""
        if self.ports:
            return self.ports[0].name
        traps = [idiom for idiom in self.idioms if idiom.wrong]
        if not self.idioms:
            return ""
        idiom = (traps or self.idioms)[0]
        return idiom.brief or idiom.right.split("; ")[-1]


@functools.cache
def public_functions() -> list[Ported]:
    modules = {"cran": pyport.cran, "base": pyport.base, "pyport": pyport}
    return [
        Ported(f"{prefix}.{name}", getattr(module, name))
        for prefix, module in modules.items()
        for name in module.__all__
        if inspect.isfunction(getattr(module, name))
    ]


def r_names(ported: Ported) -> list[str]:
    """Return the R functions that the first paragraph of its docstring says that it matches."""
    return re.findall(r"`(?:\w+::)?([\w.]+)(?:\(.*?\))?`", ported.summary)


def answer_for(name: str) -> Advice:
    """`name` is R's, with or without its package."""
    package, _, name = name.rpartition("::")
    ports = [
        each
        for each in public_functions()
        if plain_name(each.name.partition(".")[2]) == plain_name(name) and name in r_names(each)
    ]
    # FNN's knn is not class's, and stats' filter is not dplyr's.
    if (package, name) in {("FNN", "knn"), ("stats", "filter"), ("stats", "lag")}:
        return Advice(Standing.UNKNOWN, [], [])
    idioms = [idiom for idiom in all_idioms() if name in idiom.names]
    return Advice(_standing(name, ports, idioms), ports, idioms)


def _standing(name: str, ports: list[Ported], idioms: list[Idiom]) -> Standing:
    is_part_of_a_model = any(re.search(r"base\.g?lm\(", idiom.right) for idiom in idioms)
    if ports or is_part_of_a_model:
        return Standing.PORTED
    if idioms:
        return Standing.TRAP if any(idiom.wrong for idiom in idioms) else Standing.PLAIN
    if name in _NO_PORT or _GGPLOT.fullmatch(name):
        return Standing.NO_PORT
    return Standing.LEARNER if name in _LEARNERS else Standing.UNKNOWN


def known_names() -> set[str]:
    ported = {name for each in public_functions() for name in r_names(each)}
    names = ported.union(*(idiom.names for idiom in all_idioms()))
    return {name for name in names if answer_for(name).standing is not Standing.UNKNOWN}
