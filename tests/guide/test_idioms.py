import pytest

from docs import generate
from pyport.guide.answers import Standing, answer_for, public_functions, r_names
from pyport.guide.idioms import R_SETUP, all_idioms, evaluate
from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.elements import Rules
from pyport.parity.values.to_r import for_comparison, to_r

# The functions that at least eight of 45 public repositories call, apart from plots and learners.
MOST_USED = """
c set.seed data.frame mean list print sample seq sum predict cbind length lm matrix nrow paste
summary max min rep log names cor factor round sqrt t ifelse rnorm abs colnames head is.na rbind
runif as.factor table apply as.data.frame dim as.numeric exp median quantile sapply unique which
as.matrix glm na.omit ncol sd mutate order subset read.csv scale unlist var filter select sort
as.vector paste0 which.min all as.character cat coef diag dnorm group_by vector boot floor rownames
dist knn model.matrix numeric read.table t.test which.max any arrange as.integer cut qnorm train
trainControl attach cov cumsum diff lapply levels mvrnorm prcomp rbinom confusionMatrix expand.grid
is.null setdiff replicate
"""


@pytest.fixture(scope="module")
def session(r):
    r.eval(f"{R_SETUP}\nNULL")
    return r


@pytest.mark.parametrize("idiom", all_idioms(), ids=lambda idiom: idiom.r)
def test_only_the_right_python_agrees_with_r(session, idiom):
    in_r = generate.in_r(idiom, session)

    def agrees(code):
        in_python = evaluate(code)
        if isinstance(in_r, Exception) or isinstance(in_python, Exception):
            return isinstance(in_r, Exception) and isinstance(in_python, Exception)
        comparison = Comparison(Rules(rtol=1e-12 if idiom.digits else 0, nan_is_na=True))
        comparison.add(to_r(in_r), for_comparison(in_python), ("value",))
        return not comparison.differences

    assert agrees(idiom.right)
    assert not (idiom.wrong and agrees(idiom.wrong))
    assert idiom.why or not idiom.wrong


def test_the_most_used_functions_have_an_answer():
    assert [x for x in MOST_USED.split() if answer_for(x).standing is Standing.UNKNOWN] == []


def test_each_ported_function_is_found_by_its_name_in_r():
    def is_found(ported):
        return any(ported in answer_for(name).ports for name in r_names(ported))

    without_a_name_in_r = {
        "base.default_rng", "base.lm_coef", "base.without", "pyport.bt_ols", "pyport.count_k_grid",
        "pyport.cv_knn",
    }  # fmt: skip
    assert {each.name for each in public_functions() if not is_found(each)} == without_a_name_in_r
