import json
import re
from unittest.mock import ANY

import pytest

from pyport.cli import main
from pyport.guide import side_by_side


def test_either_name_gives_matching_statements_on_one_line(pyport):
    status, output = pyport("show", "knn.1")
    assert (status, output) == pyport("show", "knn_1")
    assert "k <- k - 1 k = k - 1" in output


@pytest.mark.parametrize("name", side_by_side.r_sources())
def test_it_fits_a_narrow_terminal_and_loses_nothing(name, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "70")
    assert main(["show", name]) == 0
    output = capsys.readouterr().out
    assert max(map(len, output.splitlines())) <= 70
    assert output.count("<-") == side_by_side.r_sources()[name].count("<-")


def test_a_name_gives_the_python_the_trap_and_an_example(pyport):
    status, output = pyport("show", "glm")
    assert status == 0
    assert "base.glm(formula" in output
    assert "every sign flips" in output
    assert ">>> from pyport import base" in output
    assert pyport("show", "caret::createFolds") == pyport("show", "create_folds")


def test_an_unknown_name_is_said_to_be(pyport):
    assert pyport("show", "aply") == (2, ANY)
    assert "Did you mean apply" in pyport("show", "aply")[1]
    assert "no port or entry for '%/+%'" in pyport("show", "%/+%")[1]
    assert "--take" in pyport("show", "ranger")[1]


def test_a_script_is_listed_without_r(pyport, no_r, tmp_path):
    (tmp_path / "a.Rmd").write_text(
        "Prose about sort(x).\n```{r}\n"
        "own <- function(x) boot::boot(x, mean, 9)  # rev(x)\n"
        "sapply(d, median) %>% nrow; own('diff(x)')\n"
        "plot(ranger(d$t(1), 2)); loess(y ~ x)\n```\n"
        "```{r, eval=FALSE}\nunique(x)\n```\n"
    )
    status, output = pyport("show", tmp_path / "a.Rmd")
    assert status == 0
    for part in ("boot::boot (3) cran.boot", "median (4) base.median", "nrow (4)", "ranger (5)"):
        assert part in output
    listed = set(re.findall(r"(\S+) \(\d+\)", output))
    assert not {"sort", "rev", "diff", "own", "unique", "t"} & listed


def test_a_trap_shows_in_the_list_and_in_json(pyport, tmp_path):
    script = tmp_path / "a.R"
    script.write_text("m <- rowMeans(mtcars)\n")
    assert "Note A data frame's own mean skips NA." in pyport("show", tmp_path)[1]
    assert pyport("show", script, "--json", tmp_path / "a.json") == (0, "")
    found = json.loads((tmp_path / "a.json").read_text())
    assert json.loads(pyport("show", script, "--json")[1]) == found
    (function,) = found["functions"]
    assert function["standing"] == "trap"
    assert function["forms"][0]["notes"] == ["A data frame's own mean skips NA."]
    assert found["data_sets"] == [{"name": "datasets::mtcars", "file": "a.R", "line": 1}]
    assert pyport("show", "mean", "--json", script)[0] == 2
    assert script.read_text() == "m <- rowMeans(mtcars)\n"


def test_a_port_beside_the_users_own_copy(pyport, tmp_path):
    (tmp_path / "mine.R").write_text(
        "Calc_Kappa = function(tab)\n{\n  # mine }\n  p0 = sum(diag(tab))/sum(tab)\n\n"
        "  pe = pe1+pe2\n  return(round(k, 3))\n}\nother <- 1\n"
    )
    status, output = pyport("show", "Calc_Kappa", "--reference", tmp_path)
    assert status == 0
    assert "pe = pe1+pe2 pe = pe1 + pe2" in output
    assert "pe2 = (sum(tab[" in output
    assert "other <- 1" not in output
    assert pyport("show", "CountK", "--reference", tmp_path)[0] == 2
