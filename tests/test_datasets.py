import subprocess

import pandas as pd
import pytest

from pyport import datasets
from pyport.parity import assert_parity
from pyport.resources import DATA

ROWS = [[500, 150, 44, 70, 12, 30, 21], [1, 5, 3, 9, 2, 8, 4], [7, 6, 2, 9, 1, 1, 3]]
CLEAN = "".join("\t".join(map(str, row)) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("iris", datasets.iris),
        ("USArrests", datasets.us_arrests),
        ("ISLR::Portfolio", datasets.portfolio),
        ("ISLR::Smarket", datasets.smarket),
        ("ISLR::Auto", datasets.auto),
    ],
)
def test_data_is_bit_equal_to_rs(r, name, load):
    assert_parity(r.function(f"function() {name}"), load)
    assert load().dtypes.astype(str).tolist() == r.eval(name).dtypes.astype(str).tolist()


def test_the_export_script_writes_the_bundled_files(tmp_path):
    subprocess.run(["Rscript", DATA / "export.R", tmp_path], check=True)
    exported = {file.name: file.read_bytes() for file in tmp_path.iterdir()}
    bundled = [*DATA.glob("*.csv"), *DATA.glob("*.txt")]
    assert exported == {file.name: file.read_bytes() for file in bundled}
    assert all(name.removesuffix(".csv") in (DATA / "README.md").read_text() for name in exported)


@pytest.mark.parametrize(
    "text",
    [CLEAN, CLEAN.replace("\t", "  "), CLEAN.replace("\n", "\r\n"), "\ufeff" + CLEAN,
     "\n" + CLEAN.replace("\n", "\n \t\n"), CLEAN.rstrip(), CLEAN.replace("\n", "\t\n")],
)  # fmt: skip
def test_crime_reads_files_as_people_save_them(tmp_path, text):
    (file := tmp_path / "crime.txt").write_bytes(text.encode())
    expected = pd.DataFrame(ROWS, columns=[f"V{i}" for i in range(1, 8)])
    pd.testing.assert_frame_equal(datasets.crime(file), expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a b c d e f g\n" + CLEAN, "no header"),
        ("0 1 2 3 4 5 6\n" + CLEAN, "no header"),
        ("Crime in cities\n" + CLEAN, "title"),
        (CLEAN.replace("\t", ","), "commas"),
        (CLEAN.replace("\t", ", "), "commas"),
        (CLEAN.replace("\t", ";"), "semicolons"),
        (CLEAN + "1 2 3\n", "line 4 has 3"),
        (CLEAN + "1 2 3 4 5 6 7 8\n", "line 1 has 7"),
        (CLEAN + "1 2 3,5 4 5 6 7\n", "row 4 has '3,5'"),
        (CLEAN + "1 2 NA 4 5 6 7\n", "row 4 has a missing value"),
        (CLEAN + "#N/A 2 3 4 5 6 7\n", "row 4 has '#N/A'"),
        (CLEAN + "1.017 2 3 4 5 6 7\n", "row 4 has '1.017'"),
        (CLEAN.replace("500", "T").replace("\n1", "\nF").replace("\n7", "\nT"), "row 1 has 'T'"),
        ("", "a line to read"),
    ],
)
def test_crime_names_what_is_wrong(tmp_path, text, cause):
    (file := tmp_path / "crime.txt").write_text(text)
    with pytest.raises(ValueError, match=f"crime.txt.*{cause}"):
        datasets.crime(file)
