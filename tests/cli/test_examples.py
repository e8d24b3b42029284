import base64
import re

from pyport import datasets
from pyport.examples.manifest import EXAMPLES, Example


def test_the_page_stands_alone_and_needs_no_r(pyport, no_r, tmp_path):
    status, output = pyport("examples", "knn-data", "44", "--out", tmp_path / "new folder")
    assert status == 0
    assert "k = 5: vote 0 0 0 same" in output
    assert "get crime.txt from" in output
    page = (tmp_path / "new folder" / "index.html").read_text()
    assert not re.search(r"<link|<script|src=\"(?!data:)", page)
    embedded = set(map(base64.b64decode, re.findall(r"base64,([^\"]+)", page)))
    assert embedded == {png.read_bytes() for png in tmp_path.glob("*/*.png")} != set()


def test_a_value_that_differs_fails(pyport, tmp_path, monkeypatch):
    wrong = tmp_path / "wrong.py"
    wrong.write_text(EXAMPLES["41"].script.read_text().replace(": errors}", ": errors + 1e-7}"))
    monkeypatch.setattr(Example, "script", wrong)
    status, output = pyport("examples", "41", "--out", tmp_path)
    assert (status, "DIFFERENT" in output) == (1, True)


def test_other_data_for_example_44_runs_without_rs_values(pyport, tmp_path):
    rows = datasets.auto().iloc[:40, :7].astype(int)
    rows.to_csv(tmp_path / "mine.txt", sep="\t", header=False, index=False)
    status, output = pyport("examples", "44", "--crime", tmp_path / "mine.txt", "--out", tmp_path)
    assert (status, "not recorded" in output, "same" in output.split()) == (0, True, False)


def test_a_bad_file_is_reported_before_any_work(pyport, tmp_path):
    (tmp_path / "crime.txt").write_text("1,2,3,4,5,6,7\n")
    status, output = pyport("examples", "--crime", tmp_path / "crime.txt", "--out", tmp_path / "x")
    assert (status, (tmp_path / "x").exists()) == (2, False)
    assert "separated by commas" in output
