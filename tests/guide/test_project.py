import pytest

from pyport.guide.calls import Code
from pyport.guide.project import Place, read_project


def write(folder, **files):
    for name, text in files.items():
        path = folder / f"{name.replace('__', '/')}.R"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")


def titles(project):
    return {function.advice.title for function in project.functions}


@pytest.mark.parametrize(
    ("code", "called"),
    [
        ('f("g(1)", r"(h(")")") # k(2)', ["f"]),
        (
            "names(x)[2] <- a; levels(f) = b; g(h(x) == 1)",
            ["names<-", "[<-", "levels<-", "g", "h", "=="],
        ),
        ("d$z <- x >= 1 & !y && a != b", ["$<-", ">=", "&", "!", "!="]),
        ("x %>% f %>% a::g(1) |> h()", ["%>%", "f", "%>%", "g", "|>", "h"]),
        ("a <- b\n(x$f(1))", []),
        ("größe(x[y[1]]); `my f`(x[[1]])", ["größe", "[", "[", "my f", "[["]),
        ("plot(main = expression(hat(y)))", ["plot", "expression"]),
    ],
)
def test_the_calls_are_found_from_the_text(code, called):
    assert [call.name for call in Code().read(code).calls] == called


def test_sources_are_followed_once_and_the_rest_are_named(tmp_path):
    write(
        tmp_path,
        main='library(dplyr)\nsource(here::here("R", "a.R"))\nsource(x)\nsource("gone.R")\nsort(1)',
        R__a='source("R/b.R")\nsort <- function(x) filter(x)',
        R__b='source("main.R")\n\nrev(x)',
        other="unique(x)",
    )
    project = read_project(tmp_path / "main.R")
    assert project.scripts == ["main.R", "R/a.R", "R/b.R"]
    assert titles(project) == {"library", "source", "here::here", "dplyr::filter", "rev"}
    assert {x.advice.title: x.places for x in project.functions}["rev"] == [Place("R/b.R", 3)]
    assert [(x.path, x.is_computed) for x in project.unfollowed] == [("x", True), ("gone.R", False)]


def test_in_a_folder_one_scripts_function_does_not_hide_anothers_call(tmp_path):
    write(tmp_path, a="rev <- function(x) x; mine <- function() 1", b="rev(mine())", renv__c="t(x)")
    project = read_project(tmp_path)
    assert titles(project) == {"rev"}
    assert project.own_functions == ["mine", "rev"]


def test_a_parameter_or_a_computed_function_is_the_scripts_own(tmp_path):
    write(tmp_path, a="run = function(fit, c) fit(c(1))\ng <- Vectorize(run); g(1); theirs(2)")
    assert titles(read_project(tmp_path / "a.R")) == {"c", "Vectorize", "theirs"}


def test_data_sets_and_files_are_listed(tmp_path):
    write(
        tmp_path,
        a="""library(ISLR)
        Auto <- na.omit(Auto); data("Glass", package = "mlbench")
        cars <- read.csv(file.path("data", "cars.csv"))
        lm(medv ~ ., MASS::Boston); head(cars); head(mtcars); cats
        readRDS(paste0(x, ".rds")); cars %>% write.csv("out.csv"); saveRDS(x, file = "x.rds")
        write.csv(cars); cat("a", "b"); cat("a", file = "a.txt"); writeLines(x, "b.txt"); save(x, y)
        """,
    )
    project = read_project(tmp_path / "a.R")
    wanted = {"ISLR::Auto", "mlbench::Glass", "MASS::Boston", "datasets::mtcars"}
    assert set(project.data_sets) == wanted
    read = [(file.path, file.is_computed) for file in project.read]
    assert read == [("data/cars.csv", False), ('paste0(x,".rds")', True)]
    assert [file.path for file in project.written] == ["out.csv", "x.rds", "a.txt", "b.txt"]


def test_a_function_may_be_passed_in_quotes(tmp_path):
    write(tmp_path, a='apply(m, 1, "max"); do.call("rbind", l); paste("min")')
    assert titles(read_project(tmp_path)) == {"apply", "max", "do.call", "rbind", "paste"}


def test_a_script_in_another_encoding_is_named_and_the_rest_are_read(tmp_path):
    write(tmp_path, a="rev(x)")
    (tmp_path / "b.R").write_text('x <- "é"', "latin-1")
    project = read_project(tmp_path)
    assert titles(project) == {"rev"}
    assert ["b.R" in reason for reason in project.unreadable] == [True]
    with pytest.raises(ValueError, match=r"b\.R"):
        read_project(tmp_path / "b.R")


def test_a_folder_without_scripts_is_refused(tmp_path):
    with pytest.raises(ValueError, match="holds no"):
        read_project(tmp_path)


def test_an_argument_of_a_generic_is_covered_by_the_function_that_made_the_fit(tmp_path):
    write(tmp_path, a="predict(glmnet(x, y), newx = z)", b="predict(lm(y ~ x), newx = z)")
    for name, uncovered in (("a.R", []), ("b.R", ["newx"])):
        found = {x.advice.title: x.advice for x in read_project(tmp_path / name).functions}
        assert found["predict"].uncovered == uncovered
