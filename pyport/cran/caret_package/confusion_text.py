"""How a confusion matrix prints."""

from typing import TYPE_CHECKING

import pandas as pd

from pyport import base
from pyport.semantics.coercion import as_text
from pyport.semantics.numbers import format_numbers, format_pval
from pyport.semantics.printing import format_matrix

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
        statistics = dict(zip(shown.index, format_numbers(shown, _DIGITS), strict=True))
        paragraphs += [*map(_listed, overall), _listed(statistics)]
        paragraphs.append(_listed({"'Positive' Class": str(result.positive)}))
    else:
        paragraphs += ["Overall Statistics", *map(_listed, overall), "Statistics by Class:"]
        paragraphs.append(format_matrix(shown, _DIGITS, wrap=False))
    return "\n\n".join(paragraphs)


def _table(table: pd.DataFrame) -> str:
    texts = table.map(as_text).rename(index=lambda x: f"  {as_text(x)}", columns=as_text)
    margin = max(map(len, [str(table.index.name or ""), *texts.index]))
    title = " " * margin + str(table.columns.name or "")
    return f"{title.rstrip()}\n{format_matrix(texts, wrap=False)}".lstrip("\n")


def _overall(overall: "pd.Series[float]") -> list[dict[str, str]]:
    text = {name: as_text(base.round(value, _DIGITS)) for name, value in overall.items()}
    p_values = [overall["AccuracyPValue"], overall["McnemarPValue"]]
    accuracy_p, mcnemar_p = format_pval(p_values, _DIGITS)
    accuracy = {
        "Accuracy": text["Accuracy"],
        "95% CI": f"({text['AccuracyLower']}, {text['AccuracyUpper']})",
        "No Information Rate": text["AccuracyNull"],
        "P-Value [Acc > NIR]": accuracy_p,
    }
    return [accuracy, {"Kappa": text["Kappa"]}, {"Mcnemar's Test P-Value": mcnemar_p}]


def _listed(values: dict[str, str]) -> str:
    return "\n".join(f"{name:>23} : {value}" for name, value in values.items())
