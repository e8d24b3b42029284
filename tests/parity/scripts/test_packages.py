"""Scripts that use boot and caret, whose results have parts that Python's lack."""

import pytest

from pyport.parity.scripts.account.rows import Status

START = "from pyport import cran; iris = datasets.iris(); base.set_seed(1)\n"


@pytest.mark.parametrize(("types", "status"), [(["norm", "perc"], 0), (["norm", "basic"], 1)])
def test_every_interval_of_rs_is_needed(compare, types, status):
    report = compare(
        """set.seed(1)
        b <- boot::boot(iris$Sepal.Length, function(x, i) mean(x[i]), 200)
        boot::boot.ci(b, type = c("norm", "perc"))""",
        f"{START}b = cran.boot(iris['Sepal.Length'], 'mean', 200)\n"
        f"print(cran.boot_ci(b, type={types}))",
    )
    assert report.exit_status == status


def test_a_model_of_train_is_proven_by_what_it_holds(compare):
    report = compare(
        """suppressMessages(library(caret)); set.seed(1)
        control <- trainControl("none")
        some <- iris[-(1:5), ]
        line <- train(Sepal.Length ~ Petal.Length, some, method = "lm", trControl = control)
        right <- train(Species ~ ., some, method = "knn", preProcess = "scale", trControl = control)
        raw <- train(Species ~ ., some, method = "knn", preProcess = "scale", trControl = control)
        fewer <- train(Species ~ ., some, method = "knn", trControl = control)""",
        START
        + """control = cran.train_control("none")
some = iris.iloc[5:]
line = cran.train("Sepal.Length ~ Petal.Length", some, "lm", tr_control=control)
right = cran.train("Species ~ .", some, "knn", pre_process="scale", tr_control=control)
raw = cran.train("Species ~ .", some, "knn", tr_control=control)
fewer = cran.train("Species ~ Petal.Width", some, "knn", tr_control=control)""",
    )
    unproven = {row.name: row.status for row in report.rows if not row.status.is_proof}
    assert unproven == {"raw": Status.DIFFERS, "fewer": Status.DIFFERS}


@pytest.mark.parametrize(("degrees", "status"), [("(1, 2)", 0), ("(1, 3)", 1)])
def test_a_loops_counter_may_be_written_into_a_formula(compare, degrees, status):
    report = compare(
        "for (i in 1:2) fit <- lm(Sepal.Length ~ poly(Petal.Length, i), iris)\ncoef(fit)",
        f"{START}for degree in {degrees}:\n"
        "    fit = base.lm(f'Sepal.Length ~ poly(Petal.Length, {degree})', iris)\n"
        "print(fit.coefficients)",
    )
    assert report.exit_status == status


def test_python_may_not_print_another_value_for_a_variable(compare):
    script = "a <- 1.5; b <- 2.5\na\nb"
    assert compare(script, "a = 1.5; b = 2.5\nprint(a)\nprint(a)").exit_status == 1
    extra = compare(script, "a = 1.5; b = 2.5\nprint(a)\nprint(np.array([a, b, 3]))")
    assert extra.exit_status == 1


def test_positions_are_not_blamed_for_a_wrong_slice_of_them(compare):
    report = compare(
        "set.seed(1)\nall <- sample(10)\nsome <- all[1:4]\nmean(iris$Sepal.Length[some])",
        f"{START}all = base.sample(range(10))\nsome = all[1:4]\n"
        "print(iris['Sepal.Length'].iloc[some].mean())",
    )
    assert [row.name for row in report.first_causes()] == ["some"]


def test_a_draw_before_a_seed_inside_a_function_is_named(compare):
    report = compare(
        "x <- runif(2)\nf <- function() { set.seed(1); runif(1) }\ny <- f()",
        "x = base.runif(2)\nbase.set_seed(1)\ny = base.runif(1)",
    )
    assert any("before any set.seed" in note for row in report.rows for note in row.notes)
