"""The results of the package caret."""

from typing import Any

import numpy as np

from pyport.parity.adapters.adapter import (
    Adapter,
    Parts,
    as_model,
    doubles,
    has,
    matrix,
    numbers,
    pick,
    result_parts,
)
from pyport.parity.compare import shapes
from pyport.parity.values.rvalue import RValue, fields, named_list, row_count
from pyport.parity.values.to_r import shifted
from pyport.parity.values.wrappers import Noted

_OVERALL = [
    "Accuracy", "AccuracyLower", "AccuracyUpper", "AccuracyNull", "AccuracyPValue", "Kappa",
    "McnemarPValue",
]  # fmt: skip
_HIDDEN_IN_MODE = {
    "sens_spec": {"Precision", "Recall", "F1"},
    "prec_recall": {"Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"},
    "everything": set(),
}


def _printed_confusion(r: RValue) -> Parts:
    own = fields(r)
    overall = dict(zip(own["overall"].attribute("names"), numbers(own["overall"]), strict=True))
    by_class = own["byClass"]
    classes: list[str] = []
    measures = by_class.attribute("names")
    if "dimnames" in by_class.attributes:
        classes, measures = (names.data for names in by_class.attributes["dimnames"].data)
    is_shown = [name not in _HIDDEN_IN_MODE[own["mode"].data[0]] for name in measures]
    shown = np.array(measures)[is_shown].tolist()
    cells = numbers(by_class).T[is_shown]
    return {
        "table": own["table"],
        "overall": doubles([overall[name] for name in _OVERALL], _OVERALL),
        "byClass": matrix(cells, shown, classes) if classes else doubles(cells, shown),
    } | pick("positive")(r)


def _printed_train(r: RValue) -> Parts:
    """R shows no standard deviations, and names the best candidate only if there are several."""
    results = fields(r)["results"]
    if not row_count(results):
        return {}
    columns = {
        name: column
        for name, column in fields(results).items()
        if not name.endswith("SD") and name != "parameter"
    }
    shown = named_list(columns)
    parts = {"results": shown._replace(attributes=results.attributes | shown.attributes)}
    return parts | pick("bestTune")(r) if row_count(results) > 1 else parts


def _further_train(r: RValue) -> Parts:
    parts = pick("method", "modelType", "results", "bestTune", "metric", "resample", "maximize")(r)
    fit = fields(r)["finalModel"]
    if fit.inherits("lm"):
        # caret names the rows anew.
        own = fields(fit)
        own["fitted.values"] = own["fitted.values"].without_attributes("names")
        fit = fit._replace(data=list(own.values()))
    return parts | {"finalModel": fit}


def _knn_parts(r: RValue) -> Parts:
    """A kNN model is its rows, after any pre-processing."""
    own = fields(r)
    learnt = fields(own["learn"])
    x = learnt["X"]
    if x.is_frame:
        x = shapes.as_matrix(x) or x
    y = learnt["y"].without_attributes("names")
    return {"k": own["k"], "x": x.without_attributes("dimnames"), "y": y}


def _read_knn(model: Any) -> Noted:
    return as_model({"k": model.k, "x": model._sample.x.values, "y": model._sample.y})


def _is_train_control(r: RValue) -> bool:
    """caret gives this list no class."""
    return r.attribute("names")[:4] == ["method", "number", "repeats", "search"]


def _control_parts(r: RValue) -> Parts:
    parts = pick("method", "number", "repeats", "p", "index")(r)
    return {name: part for name, part in parts.items() if not part.missing.all()}


def _python_control(r: RValue, python: RValue) -> Parts | None:
    parts = result_parts(r, python)
    if parts is not None and "index" in parts:
        parts["index"] = shifted(parts["index"])
    return parts


CONFUSION_MATRIX = Adapter(
    classes=("confusionMatrix",),
    printed=_printed_confusion,
    further=pick("overall", "byClass", "mode"),
    accepts=has("table", "overall", "byClass", "mode"),
    essential=("table",),
)
TRAIN = Adapter(
    classes=("train",),
    printed=_printed_train,
    further=_further_train,
    accepts=has("results", "finalModel"),
    essential=("finalModel",),
)
KNN = Adapter(
    classes=("knn3", "knnreg"),
    printed=None,
    further=_knn_parts,
    accepts=has("learn", "k"),
    essential=("k", "x", "y"),
    readers={"pyport.cran.caret_package.knn_learner.KnnModel": _read_knn},
)
PRE_PROCESS = Adapter(
    classes=("preProcess",),
    printed=pick("dim", "numComp"),
    further=pick("method", "mean", "std", "ranges", "median", "rotation", "rangeBounds"),
    accepts=has("dim", "method"),
    essential=("method",),
)
DUMMY_VARS = Adapter(
    classes=("dummyVars",),
    printed=pick("vars", "facVars", "sep", "levelsOnly", "fullRank"),
    further=pick("lvls"),
    accepts=has("vars", "fullRank"),
    essential=("vars",),
)
TRAIN_CONTROL = Adapter(
    classes=(),
    printed=None,
    further=_control_parts,
    accepts=_is_train_control,
    python_parts=_python_control,
)
