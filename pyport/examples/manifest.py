"""The examples in order, with what their sources print."""

from dataclasses import dataclass, field
from pathlib import Path

from pyport.resources import R_REFERENCE


@dataclass(frozen=True)
class Example:
    """`published` is keyed like the `values` of the script and of its R driver."""

    name: str
    published: dict[str, str] = field(default_factory=dict)
    # A lab has no `values`. It is an ordinary pair of scripts, judged on all that they print.
    is_lab: bool = False

    @property
    def stem(self) -> str:
        return f"example_{self.name}" if self.name.isdigit() else self.name.replace("-", "_")

    @property
    def script(self) -> Path:
        return Path(__file__).with_name("scripts") / f"{self.stem}.py"

    @property
    def driver(self) -> Path:
        return R_REFERENCE / "examples" / f"{self.stem}.R"


_ALL = [
    Example("knn-data", {
        "k = 3: rows, counted from 1": "79, 84, 89",
        "k = 3: distances": "0.6557525, 0.7280032, 0.9560103",
        "k = 3: vote": "1",
        "k = 5: rows, counted from 1": "79, 84, 89, 16, 45",
        "k = 5: distances": "0.6557525, 0.7280032, 0.9560103, 1.1279409, 1.3027784",
        "k = 5: vote": "0",
    }),
    Example("knn-regions"),
    Example("knn-errors"),
    Example("knn-cv", {"errors as printed": "0.318 for k = 1, 0.3 for k = 5"}),
    Example("39", {
        "the true variables": "1.154165",
        "the first three variables": "1.690943",
        "all variables": "1.159602",
    }),
    Example("40"),
    Example("41"),
    Example("42"),
    Example("43", {"func.1: original, bias, stderr": "0.1516641, 0.01280344, 0.1841733"}),
    Example("44", {
        "Intercept: original, bias, stderr": "621.426, 35.38289, 212.9903",
        "V3: original, bias, stderr": "11.85833, -0.697993, 3.480477",
        "V4: original, bias, stderr": "-5.973412, -0.2838705, 3.263297",
        "lm: standard errors": "222.685, 2.568, 3.561",
        "lm: t": "2.791, 4.618, -1.677",
        "lm: p": "0.00758, 3.02e-05, 0.10013",
        "lm: R squared, F": "0.3247, 11.3",
    }),
    Example("islr-knn"),
    Example("islr-cv"),
    Example("islr-boot"),
    Example("islr-regression", is_lab=True),
    Example("islr-classification", is_lab=True),
    Example("islr-resampling", is_lab=True),
    Example("islr-subsets", is_lab=True),
    Example("islr-unsupervised", is_lab=True),
]  # fmt: skip
EXAMPLES = {example.name: example for example in _ALL}
