import numpy as np
import pandas as pd
import pytest

from pyport import base, cran

SAID = list("aabbbcab")
WAS = list("abbbaccc")


@pytest.mark.parametrize("mode", ["sens_spec", "prec_recall", "everything"])
@pytest.mark.parametrize("size", [5, 8])
def test_it_prints_as_r_does(r, size, mode):
    printed = r.function("""function(said, was, mode) {
      capture.output(caret::confusionMatrix(factor(said), factor(was), mode = mode))
    }""")(SAID[:size], WAS[:size], mode)
    ours = repr(cran.confusion_matrix(SAID[:size], WAS[:size], mode=mode))
    assert ours.split() == " ".join(printed).split()


def test_a_crosstab_is_a_table_whose_second_argument_is_the_positive_class():
    table = pd.crosstab(pd.Series(SAID[:5], name="said"), pd.Series(WAS[:5], name="was"))
    result = cran.confusion_matrix(table, "b")
    assert result.by_class.equals(cran.confusion_matrix(SAID[:5], WAS[:5], "b").by_class)
    assert result.table.equals(table)
    assert not table.attrs


def test_logicals_match_the_numbers_that_they_stand_for():
    result = cran.confusion_matrix(np.array([0.2, 0.7, 0.9]) > 0.5, [0, 1, 0], positive=1)
    assert result.table.to_numpy().tolist() == [[1, 0], [1, 1]]


def test_a_predicted_level_that_is_never_true_keeps_its_row():
    result = cran.confusion_matrix(base.factor(list("abc")), list("cca"))
    assert result.table.to_numpy().tolist() == [[0, 0, 1], [0, 0, 1], [1, 0, 0]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 0.4], [0, 1]), "classes of reference, .0, 1., but row 1 holds '0.4'"),
        ((base.factor([1, 2]), [0, 1]), "classes of reference"),
        ((SAID, WAS, "z"), "positive must be one of"),
        ((SAID, WAS[1:]), "each of the 8 rows of data, not 7"),
        ((SAID,), "reference must be given"),
        ((["a"], ["a"]), "at least 2 classes"),
        ((pd.crosstab(np.array(SAID), np.array(WAS), margins=True),), "data must come without"),
        ((base.table(SAID, WAS).iloc[::-1],), "same classes in the same order"),
        ((SAID, WAS, None, "ab", [0.2, 0.3, 0.5]), "prevalence must be a dict"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        cran.confusion_matrix(*arguments)
