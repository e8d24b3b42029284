import pytest

from pyport.guide.advice import Standing, all_advice, for_calls, look_up
from pyport.guide.calls import Code
from pyport.guide.entries import read_table
from pyport.guide.ports import public_functions

# The functions that at least eight of 45 public repositories call, apart from plots and learners.
MOST_USED = """
c set.seed data.frame mean list print sample seq sum predict cbind length lm matrix nrow paste
summary max min rep log names cor factor round sqrt t ifelse rnorm abs colnames head is.na rbind
runif as.factor table apply as.data.frame dim as.numeric exp median quantile sapply unique which
as.matrix glm na.omit ncol sd mutate order subset read.csv scale unlist var filter select sort
as.vector paste0 which.min all as.character cat coef diag dnorm group_by vector boot floor rownames
dist knn model.matrix numeric read.table t.test which.max any arrange as.integer cut qnorm train
trainControl attach cov cumsum diff lapply levels mvrnorm prcomp rbinom confusionMatrix expand.grid
is.null setdiff replicate AIC vcov logLik density svm loess glmnet rpart roc
"""


def advice_on(code):
    call = next(call for call in Code().read(code).calls if call.name[0].isalpha())
    (advice,) = look_up(call.name, call.package)
    return for_calls(advice, [call])


def test_the_most_used_functions_have_an_answer():
    assert [x for x in MOST_USED.split() if look_up(x)[0].standing is Standing.UNKNOWN] == []


def test_each_ported_function_has_its_name_in_r():
    without_a_name_in_r = {
        "base.default_rng", "base.lm_coef", "base.without", "pyport.bt_ols", "pyport.count_k_grid",
        "pyport.cv_knn",
    }  # fmt: skip
    assert {each.name for each in public_functions() if not each.r_titles} == without_a_name_in_r


def test_nothing_that_is_listed_as_unported_has_an_answer():
    everything = [advice for group in all_advice().values() for advice in group]
    assert [x.title for x in everything if x.note and (x.ports or x.forms)] == []


def test_the_package_attached_last_wins():
    assert [x.title for x in look_up("filter")] == ["filter"]
    assert [x.title for x in look_up("filter", attached=["tidyverse"])] == ["dplyr::filter"]
    assert [x.title for x in look_up("filter", "stats", attached=["dplyr"])] == ["filter"]
    assert [x.title for x in look_up("knn")] == ["class::knn"]
    assert look_up("knn", "FNN")[0].standing is Standing.UNKNOWN


@pytest.mark.parametrize(
    ("code", "standing"),
    [
        ("hist(x, col = 2)", Standing.NO_PORT),
        ("h <- hist(x)", Standing.PORTED),
        ("hist(x)$counts", Standing.PORTED),
        ("hist(x) -> h", Standing.PORTED),
        ("h <- x %>% hist()", Standing.PORTED),
        ("f <- function(x) graphics::hist(x)", Standing.PORTED),
        ("f <- function(x) { x; hist(x) }", Standing.PORTED),
        ("f <- function(x) { hist(x); x }", Standing.NO_PORT),
        ("if (a) { hist(x) }", Standing.NO_PORT),
        ("scales::alpha(x)", Standing.NO_PORT),
        ("psych::alpha(x)", Standing.UNKNOWN),
        ("density(x)", Standing.PORTED),
    ],
)
def test_a_plot_needs_a_port_if_its_value_is_used(code, standing):
    assert advice_on(code).standing is standing


def test_the_forms_fit_the_arguments_and_the_rest_are_named():
    assert [form.r for form in advice_on("rowMeans(m)").forms] == ["rowMeans(x)"]
    advice = advice_on("rowMeans(m, na = T, dims = 2)")
    assert advice.forms[-1].r == "rowMeans(x, na.rm = TRUE)"
    assert advice.uncovered == ["dims"]
    assert advice_on("read.csv(f, stringsAsFactors = T, made.up = T)").uncovered == ["made.up"]
    assert "names_to" in advice_on("pivot_longer(d, x, names_to = 'k')").forms[-1].r
    assert advice_on("optim(p, f, weights = w)").uncovered == []


@pytest.mark.parametrize("code", ["rowMeans(m, TRUE)", "m |> rowMeans(TRUE)"])
def test_an_argument_may_be_given_by_position(code):
    assert advice_on(code).forms[-1].r == "rowMeans(x, na.rm = TRUE)"


def test_the_data_sets_are_those_of_their_packages(r):
    items = r.function("function(package) sub(' .*', '', data(package = package)$results[, 3])")
    for package, names in read_table("data_sets.toml").items():
        assert set(names.split()) <= set(items(package))
