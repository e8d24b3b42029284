"""How a confusion matrix prints."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pyport import base
from pyport.base.models.printing import p_values, together
from pyport.cran.caret_package.printing import lay_out
from pyport.validation.labels import as_text

if TYPE_CHECKING:
    from pyport.cran.caret_package.confusion import ConfusionMatrix

_DIGITS = 4
_HIDDEN = {
    "sens_spec": ["Precision", "Recall", "F1"],
    "prec_recall": ["Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"],
    "everything": [],
}


def describe(result: "ConfusionMatrix") -> str:
    paragraphs = ["Confusion Matrix and Statistics", _table(result.table)]
    overall = _overall(result.overall)
    shown = result.by_class.T.drop(_HIDDEN[result.mode])
    if isinstance(shown, pd.Series):
        statistics = dict(zip(shown.index, together(shown, _DIGITS), strict=True))
        paragraphs += [*map(_listed, overall), _listed(statistics)]
        paragraphs.append(_listed({"'Positive' Class": str(result.positive)}))
    else:
        columns = [[str(name), *together(shown[name], _DIGITS)] for name in shown]
        paragraphs += ["Overall Statistics", *map(_listed, overall), "Statistics by Class:"]
        paragraphs.append(lay_out(columns, ["", *shown.index]))
    return "\n\n".join(paragraphs)


def _table(table: pd.DataFrame) -> str:
    labels = [str(table.index.name or ""), *(f"  {as_text(label)}" for label in table.index)]
    columns = [[as_text(label), *map(as_text, counts)] for label, counts in table.items()]
    title = " " * max(map(len, labels)) + str(table.columns.name or "")
    return f"{title.rstrip()}\n{lay_out(columns, labels)}".lstrip("\n")


def _overall(overall: "pd.Series[float]") -> list[dict[str, str]]:
    text = {name: as_text(base.round(value, _DIGITS)) for name, value in overall.items()}
    chances = np.array([overall["AccuracyPValue"], overall["McnemarPValue"]])
    accuracy_p, mcnemar_p = p_values(chances, _DIGITS)
    accuracy = {
        "Accuracy": text["Accuracy"],
        "95% CI": f"({text['AccuracyLower']}, {text['AccuracyUpper']})",
        "No Information Rate": text["AccuracyNull"],
        "P-Value [Acc > NIR]": accuracy_p,
    }
    return [accuracy, {"Kappa": text["Kappa"]}, {"Mcnemar's Test P-Value": mcnemar_p}]


def _listed(values: dict[str, str]) -> str:
    return "\n".join(f"{name:>23} : {value}" for name, value in values.items())
