import pytest

from pyport import side_by_side
from pyport.cli import main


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


def test_an_unknown_name_lists_the_known_ones(pyport):
    status, output = pyport("show", "kmeans")
    assert status == 2
    assert "they are Calc_ED, CountK" in output
