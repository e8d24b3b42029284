"""`caret::confusionMatrix`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from pyport.base.factors import factor
from pyport.cran.caret_package import confusion_statistics, confusion_text
from pyport.semantics.coercion import as_text
from pyport.semantics.factors import codes_and_levels, is_factor, match_labels
from pyport.semantics.types import Data, Floats
from pyport.validation.arrays import as_finite_vector, as_vector, check_length
from pyport.validation.confusion import as_confusion
from pyport.validation.frames import IS_MATRIX, IS_TABLE, to_pandas
from pyport.validation.labels import by_key
from pyport.validation.scalars import as_number, check_choice

Mode = Literal["sens_spec", "prec_recall", "everything"]
Label = str | float


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix:
    """The result of `confusion_matrix`.

    Attributes
    ----------
    positive : str or None
        The positive class of two, as text.
    table : DataFrame
        The counts, with a row for each predicted class and a column for each true one.
    overall : Series
        `Accuracy`, `Kappa`, `AccuracyLower`, `AccuracyUpper`, `AccuracyNull`, `AccuracyPValue`
        and `McnemarPValue`.
    by_class : Series or DataFrame
        `Sensitivity`, `Specificity` and nine more statistics of the positive class. With more than
        two classes, a row of them for each.
    mode : str
        Which of those are printed.
    """

    positive: str | None
    table: pd.DataFrame
    overall: "pd.Series[float]"
    by_class: "pd.Series[float] | pd.DataFrame"
    mode: Mode

    def __repr__(self) -> str:
        return confusion_text.describe(self)


def confusion_matrix(
    data: Data,
    reference: Data | None = None,
    positive: Label | None = None,
    dnn: Sequence[str] = ("Prediction", "Reference"),
    prevalence: "float | Mapping[Any, float] | pd.Series[float] | None" = None,
    mode: Mode = "sens_spec",
) -> ConfusionMatrix:
    """Tabulate predicted against true classes, with the statistics of `caret::confusionMatrix`.

    Parameters
    ----------
    data : array_like of shape (n,) or (classes, classes)
        The predicted classes. Or a table of counts, with the predictions in its rows.
    reference : array_like of shape (n,), optional
        The true classes. Pairs with a missing value are dropped.
    positive : label, optional
        Which of two classes is the positive one. As in R it is the first by default, so 0 and
        not 1, or "No" and not "Yes".
    dnn : pair of str
        The titles of the table's rows and columns. A table that is given keeps its own.
    prevalence : float or dict, optional
        The share of the positive class in the population, if it is not that of the data. With
        more than two classes, a share keyed by each.
    mode : {"sens_spec", "prec_recall", "everything"}
        Which statistics are printed. All of them are computed.

    Returns
    -------
    ConfusionMatrix
        With `table`, `overall` and `by_class`.

    Notes
    -----
    Unlike R's, it takes vectors that are not factors. scikit-learn's function of this name has its
    arguments, and the sides of its table, the other way round.

    Examples
    --------
    >>> result = cran.confusion_matrix(list("aabbb"), list("abbba"), positive="b")
    >>> result.table
    Reference   a  b
    Prediction...
    a           1  1
    b           1  2
    >>> print(result.overall["Accuracy"], result.by_class["Specificity"])
    0.6 0.5
    """
    check_choice("mode", mode, get_args(Mode))
    if hasattr(data, "best_tune"):
        raise NotImplementedError("confusion_matrix does not take the result of train.")
    if reference is None:
        table = _as_table(data)
    elif positive is None and isinstance(reference, str):
        # With a table, R's second argument is `positive`.
        table = _as_table(data)
        positive = reference
    else:
        table = _tabulate(data, reference).rename_axis(index=dnn[0], columns=dnn[1])
    table.attrs |= {IS_MATRIX: True, IS_TABLE: True}
    classes = table.columns
    counts = table.to_numpy(np.float64)
    if len(classes) < 2:
        raise ValueError(f"data must have at least 2 classes, not only {classes.tolist()}.")
    if not counts.any():
        raise ValueError("data must have at least 1 prediction whose true class is known, not 0.")
    place = 0 if positive is None else _place_of(positive, classes)
    overall = confusion_statistics.overall(counts)
    by_class = confusion_statistics.by_class(counts, _as_prevalences(prevalence, classes))
    if len(classes) == 2:
        of_positive = by_class.iloc[place].rename(None)
        return ConfusionMatrix(as_text(classes[place]), table, overall, of_positive, mode)
    by_class.index = pd.Index([f"Class: {as_text(label)}" for label in classes])
    by_class.attrs[IS_MATRIX] = True
    named = None if positive is None else as_text(classes[place])
    return ConfusionMatrix(named, table, overall, by_class, mode)


def _tabulate(data: Data, reference: Data) -> pd.DataFrame:
    data = as_vector("data", data)
    reference = as_vector("reference", reference)
    check_length("reference", reference, len(data), "data")
    if is_factor(data) and not is_factor(reference):
        reference = _with_levels_of(data, reference)
    predicted, predicted_classes = codes_and_levels(as_vector("data", data))
    true, classes = codes_and_levels(as_vector("reference", reference))
    rows = np.append(match_labels(predicted_classes, classes), -1)[predicted]
    is_unknown = (rows < 0) & (predicted >= 0)
    if is_unknown.any():
        row = is_unknown.argmax()
        raise ValueError(
            f"data must hold only the classes of reference, {classes.tolist()}, "
            f"but row {row} holds {as_text(data[row])!r}."
        )
    cells = (rows * len(classes) + true)[(rows >= 0) & (true >= 0)]
    counts = np.bincount(cells, minlength=len(classes) ** 2)
    return pd.DataFrame(counts.reshape(len(classes), len(classes)), classes, classes)


def _with_levels_of(data: pd.Categorical, reference: Any) -> pd.Categorical:
    """Make a factor. If `data` has every true class as a level, keep its other levels too."""
    own = factor(reference)
    if (match_labels(own.categories, data.categories) < 0).any():
        return own
    is_extra = match_labels(data.categories, own.categories) < 0
    every = pd.Index([*own.categories, *data.categories[is_extra]])
    return factor(reference, factor(every).categories)


def _as_table(data: Data) -> pd.DataFrame:
    data = to_pandas(data)
    if np.ndim(data) != 2:
        raise ValueError("data must be a table of counts, or reference must be given.")
    counts, was_aligned = as_confusion(data, "data")
    if was_aligned:
        raise ValueError(
            "data must have the same classes in the same order in its rows and its columns; "
            "give the predicted and the true classes in place of their table."
        )
    whole = counts.astype(np.int64)
    table = pd.DataFrame(whole if np.array_equal(whole, counts) else counts.copy())
    if isinstance(data, pd.DataFrame):
        classes = data.columns[-len(counts) :]
        return table.set_axis(classes.rename(data.index.name)).set_axis(classes, axis=1)
    # R's `as.table` names them so.
    letters = [chr(ord("A") + i % 26) + str(i // 26 or "") for i in range(len(counts))]
    return table.set_axis(letters).set_axis(letters, axis=1)


def _place_of(positive: Label, classes: "pd.Index[Any]") -> int:
    place = int(match_labels([positive], classes)[0])
    if place < 0:
        raise ValueError(f"positive must be one of {classes.tolist()}, not {positive!r}.")
    return place


def _as_prevalences(prevalence: Any, classes: "pd.Index[Any]") -> Floats | None:
    if prevalence is None:
        return None
    if len(classes) == 2:
        # Only the positive class's statistics are kept, whichever it is.
        shares = np.full(2, as_number("prevalence", prevalence))
    elif isinstance(prevalence, (Mapping, pd.Series)):
        listed = by_key("prevalence", dict(prevalence), classes, "class")
        shares = as_finite_vector("prevalence", listed)
    else:
        raise ValueError(
            f"prevalence must be a dict keyed by the {len(classes)} classes, not {prevalence!r}."
        )
    if shares.min() < 0 or shares.max() > 1:
        raise ValueError(f"prevalence must be from 0 to 1, not {prevalence!r}.")
    return shares
