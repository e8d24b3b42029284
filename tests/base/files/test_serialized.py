"""R's own data files, beyond what the catalog generates."""

import gzip

import pytest

from pyport import base
from pyport.base.files import serialized
from pyport.cli import main
from pyport.parity import assert_parity


@pytest.fixture
def saved(r, tmp_path):
    def save(code, how="saveRDS(x, file, compress = FALSE)"):
        file = tmp_path / "saved"
        r.function(f"function(file) {{ x <- {code}; {how}; NULL }}")(str(file))
        return file

    return save


def test_the_command_saves_a_data_set_that_reads_as_in_r(r, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["data", "MASS::Boston"]) == 0
    assert_parity(r.function("function() MASS::Boston"), lambda: base.read_rds("Boston.rds"))
    assert main(["data", "MASS::Boston"]) == main(["data", "MASS::no'such"]) == 2


@pytest.mark.parametrize("package", ["datasets", "MASS"])
def test_every_data_frame_of_a_package(r, saved, package):
    frames = f'Filter(is.data.frame, as.list(getNamespaceInfo("{package}", "lazydata")))'
    read = base.read_rds(saved(frames))
    # Without the classes of time series and the like, which pandas has no place for.
    plain = f"lapply({frames}, function(d) list2DF(lapply(d, c)))"
    unlabelled = {name: frame.reset_index(drop=True) for name, frame in read.items()}
    assert len(read) > 40
    assert_parity(r.function(f"function() {plain}"), lambda: unlabelled)


@pytest.mark.parametrize("how", ["saveRDS(x, file)", "saveRDS(x, file, version = 2)"])
def test_a_long_vector_of_strings_in_several_encodings(saved, either_path, how):
    words = 'c("a", NA, "", "NA", "\\u00e9", iconv("\\u00fc", "UTF-8", "latin1"))'
    read = base.read_rds(saved(f"list(matrix(rep({words}, 6), 6), 1)", how))
    assert read[0].T.tolist() == [["a", None, "", "NA", "é", "ü"]] * 6
    assert read[1] == 1


@pytest.mark.parametrize("length", [b"\x7f\0\0\0", b"\xff\0\0\0", b"\0\0\0\2"])
def test_a_string_of_the_wrong_length_is_refused(saved, either_path, length):
    file = saved('c(letters, "end", letters)')
    file.write_bytes(file.read_bytes().replace(b"\0\0\0\3end", length + b"end"))
    with pytest.raises(ValueError, match="is damaged"):
        base.read_rds(file)


def test_a_fit_gives_its_data_and_none_for_its_code(saved):
    fit = base.read_rds(saved("local(lm(dist ~ speed, cars), globalenv())"))
    assert fit["call"] is None
    assert fit["coefficients"].round(4).to_dict() == {"(Intercept)": -17.5791, "speed": 3.9324}


@pytest.mark.parametrize("lost", [1, 8, 16, 4000])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_that_is_cut_short_is_refused(saved, lost, pack):
    file = saved("sqrt(1:1000)")
    file.write_bytes(pack(file.read_bytes())[:-lost])
    with pytest.raises(ValueError, match="is damaged"):
        base.read_rds(file)


@pytest.mark.parametrize(("code", "message"), [("1:2e9", "past the limit"), ("sum", "no data")])
def test_what_cannot_be_read_is_named(saved, code, message):
    with pytest.raises(ValueError, match=message):
        base.read_rds(saved(code))


def test_a_file_that_unpacks_to_too_much_is_refused(saved, monkeypatch):
    monkeypatch.setattr(serialized, "MOST_BYTES", 10_000)
    with pytest.raises(ValueError, match="must unpack to at most"):
        base.read_rds(saved("numeric(1e5)", "saveRDS(x, file)"))


@pytest.mark.parametrize(
    ("how", "wrong", "right"),
    [
        ("saveRDS(x, file)", base.read_csv, "read_rds"),
        ("save(x, file = file)", base.read_csv, "load"),
        ("save(x, file = file)", base.read_rds, "load"),
        ("saveRDS(x, file)", base.load, "read_rds"),
    ],
)
def test_the_wrong_reader_names_the_right_one(saved, how, wrong, right):
    with pytest.raises(ValueError, match=f"read it with base.{right}"):
        wrong(saved("iris", how))
