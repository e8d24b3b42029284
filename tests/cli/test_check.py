import re

import pytest

WRONG = "Calc_ED <- function(x, y, p, q) abs(x - p) + abs(y - q)"


def test_a_row_for_each_layer(pyport):
    status, output = pyport("check", "calc_kappa", "runif", "--cases", 7, "--seed", 3)
    assert status == 0
    assert re.search(r"Calc_Kappa faithful 11 0 exact 4/4 live 4\S+ ok Calc_Kappa pyport", output)
    assert re.search(r"runif base 7 0 exact live 4\S+ ok .* 3 passed, 0 failed", output)


def test_without_r_it_replays_and_says_so(pyport, no_r):
    status, output = pyport("check", "knn", "--cases", 7)
    assert status == 0
    assert "Replaying recordings of R instead. They are fixed, so --cases" in output
    assert re.search(r"knn pyport \d+ 0 exact 3/3 recorded 4\S+ ok", output)


def test_live_without_r_says_how_to_get_it(pyport, no_r):
    status, output = pyport("check", "--live")
    assert status == 2
    assert "python3 run.py" in output


@pytest.mark.parametrize("how", ["file", "folder", "variable"])
def test_the_users_own_r_is_the_judge(pyport, tmp_path, monkeypatch, how):
    (script := tmp_path / "it's mine.R").write_text(WRONG)
    monkeypatch.setenv("PYPORT_R_REFERENCE", str(script) if how == "variable" else "")
    option = {"file": ["--reference", script], "folder": ["--reference", tmp_path]}.get(how, [])
    status, output = pyport("check", "Calc_ED", "--cases", 5, *option)
    assert status == 1
    assert "it lacks CountK" in output
    assert "Python's calc_ed differs from R's Calc_ED" in output
    assert output.endswith("0 passed, 2 failed")


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "There is no R script"), ("x <- 1", "at least one of"), ("knn <- (", "unexpected end")],
)
def test_a_reference_that_is_no_use_is_an_error(pyport, tmp_path, text, message):
    if text:
        (tmp_path / "mine.R").write_text(text)
    status, output = pyport("check", "--reference", tmp_path / "mine.R")
    assert status == 2
    assert message in output


def test_an_unknown_name_lists_the_known_ones(pyport):
    status, output = pyport("check", "[bold]")
    assert status == 2
    assert re.search(r"'\[bold\]' is not among .*'Calc_ED'", output)
