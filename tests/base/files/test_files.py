"""The readers against live R. The catalog adds generated files and the declared differences."""

import gzip
import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from pyport import base
from pyport.base.files import columns, windows
from pyport.catalog import PORTS
from pyport.parity import Positions, assert_parity
from pyport.semantics.missing import is_na
from pyport.semantics.names import make_names

FIVE_LINES = "a,b\n1,2\n3,4\n5,6\n7,8\n"


@pytest.fixture
def agree(r):
    """Assert that both sides read a text, and to the same values, classes and names."""

    def check(reader, content, **options):
        port = PORTS[reader]
        python = port.layers["base"]
        plain = {name: x.value if isinstance(x, Positions) else x for name, x in options.items()}
        python(content, **plain)
        assert_parity(r.source(*port.scripts)[port.r], python, content, kwargs=options)

    return check


@pytest.mark.parametrize(
    "fields",
    [
        "T|F|TRUE|FALSE", "T||NA", "T| ", "T|\u2003", "true|false", "T|1", " T", "NA|NA", "| ",
        "1| 2|+3|007|-0", "1 ", "2147483647|-2147483647", "-2147483648", "2147483648", "1|NA|",
        "1|NaN|NA", "-0|0.5", "inf|-Infinity|nan", "NAN|1.5", "1.5|NAN", "1|NAN", " NA|1", "1e|1",
        "1d3", "1L", "5.|.5", ".", "0x1A|-0X.8p1", "0x", "0x1p", "0x1.2.3", "1\u2003|2", "\u20031",
        "1\u00a0", '"1"|"2"', '"NA"|x', '""|1', "x||NA|None", "infinit", "1_000", "\u0661",
    ],
)  # fmt: skip
def test_a_column_gets_rs_type(agree, fields):
    agree("read_csv", "a,b\n" + "".join(f"{field},0\n" for field in fields.split("|")))


@pytest.mark.parametrize(
    ("reader", "content", "options"),
    [
        ("read_table", '# note\n 1  "a b"\t0.1 \n\n2 null NA # more\n', {}),
        ("read_table", '"x" "y"\n"1" 1.5 "a \\"b\\""\n"2" NA "c\\\\"\n', {}),
        ("read_table", 'it\'s \'a " b\' "x"y\n5" \'#\' "" z', {}),
        ("read_table", '" a " 1\n', {"strip_white": True}),
        ("read_table", "a b\n1 2 3\n", {"header": False, "fill": True}),
        ("read_table", "a b\nr 2 3\n", {"row_names": None}),
        ("read_table", "1 2\n\n# note\n3\n", {"blank_lines_skip": False}),
        ("read_table", "1 2\n" * 5 + "3 4 'five'\n", {"flush": True}),
        ("read_table", "1 2\n3\n", {"col_names": ["a", "b", "c"], "fill": True}),
        ("read_table", "", {"col_names": ["a", "b"]}),
        ("read_table", "a,b c\nd,e\n", {"sep": "\n"}),
        ("read_table", "1,5\n2,5\n", {"dec": ","}),
        ("read_csv", "a,b\n", {}),
        ("read_csv", "name,,\nAnn,x,y\nBob,z,w", {}),
        ("read_csv", "\ufeffa,b\r\n1,2\r3,4", {}),
        ("read_csv", 'a,b\n"x\r\r\ny","""q"""\n', {}),
        ("read_csv", 'a,b\nx"y,z"w, "p" \n"c \\"d\\"",e\n', {}),
        ("read_csv", 'a,b\n "x " , y \n"" z,""\n', {"strip_white": True}),
        ("read_csv", "a,b\n1,x\n  \n2\n", {}),
        ("read_csv", FIVE_LINES + "9,10,\n", {}),
        ("read_csv", FIVE_LINES + '9,"open\n', {"nrows": 4}),
        ("read_csv", FIVE_LINES, {"nrows": 0}),
        ("read_csv", "a,a,a.1,,,1,a b,a.b, c \n" + "1," * 8 + "1\n", {}),
        ("read_csv", "a,a,,NA\n1,2,3,4\n", {"check_names": False}),
        ("read_csv", "a,,\n1,2,3\n4,5,6\n", {}),
        ("read_csv", "a,b\nkg,m\n1,2\n", {}),
        ("read_csv", "a;b\n1;2\n", {"col_names": ["line"]}),
        ("read_csv", 'a\nx\n""\n', {"blank_lines_skip": False}),
        ("read_csv", "a,b\n1,2\n3,4,5\n", {"row_names": Positions(0)}),
        ("read_csv", "a,b\n100000,1e5\n2,0.1\n", {"row_names": "a"}),
        ("read_csv", "a,b\n100000,1e5\n2,0.1\n", {"row_names": "b"}),
        ("read_csv", "a\n1\n2\n", {"row_names": ["x", "y"]}),
        ("read_csv", "a,b\nx,y\n,Y\nNA,y\n", {"as_is": "b"}),
        ("read_csv", "a,b\n01,02\n", {"col_classes": {"b": "character"}}),
        ("read_csv", "a,b\n1 000, true\n NA ,\n", {"col_classes": ["integer", "logical"]}),
        ("read_csv", "a,b\nNA,T\n", {"try_logical": False}),
        ("read_csv", "a,b\nNA,-99\n", {"na_strings": -99}),
        ("read_csv", "a,b\n9007199254740991,9007199254740992\n", {"numerals": "no.loss"}),
        ("read_csv2", "a;b\n1,5;1.5\n", {}),
        ("read_delim", "a\tb\nit's #1\t\n", {}),
    ],
)
def test_a_file_is_read_as_r_reads_it(agree, reader, content, options):
    agree(reader, content, **options)


def digits(generator, most):
    return "".join(map(str, generator.integers(0, 10, generator.integers(1, most))))


@pytest.mark.parametrize(
    "write",
    [
        lambda g: f"{g.normal() * 10.0 ** g.integers(0, 10):.{g.integers(0, 5)}f}",
        lambda g: f"{g.random():.6f}",
        lambda g: repr(g.normal()),
        lambda g: f"{digits(g, 40)}.{digits(g, 40)}",
        lambda g: f"{digits(g, 20)}e{g.integers(-345, 310)}",
        lambda g: f"0x{g.bytes(5).hex()}.{g.bytes(5).hex()}p{g.integers(-1100, 1100)}",
    ],
    ids=["short", "six places", "shortest", "long", "scientific", "hexadecimal"],
)
def test_doubles_are_rs_bit_for_bit(agree, either_path, write):
    generator = np.random.default_rng(0)
    agree("read_table", "\n".join(write(generator) for _ in range(17_000)))


def test_doubles_at_the_ends_of_the_range(agree, either_path):
    edges = ["1.7976931348623157e308", "1.7976931348623158e308", "4.9e-324", "2.4e-324", "0e99999"]
    absurd = ["1e99999999999", "1e-99999999999", "1" * 400 + "e-390", "0." + "0" * 400 + "1e400"]
    agree("read_table", "\n".join(edges + absurd))


def test_names_keep_the_letters_of_every_script(r):
    # R and Python may know different versions of Unicode, but both know the characters of 3.2.
    characters = map(chr, range(1, 0x3400))
    names = [f"{x}{x}" for x in characters if unicodedata.ucd_3_2_0.category(x) != "Cn"]
    assert_parity(r.function("function(x) make.names(x, unique = TRUE)"), make_names, names)


def test_complex_numbers(r):
    text = "1i\n2\n-1.5+1e2i\n0x1-Infi\nNA"
    in_r = r.function("function(x) with(read.table(text = x), c(Re(V1), Im(V1)))")
    column = base.read_table(text=text).V1.to_numpy()
    np.testing.assert_array_equal(np.r_[column.real, column.imag], in_r(text))


@pytest.mark.parametrize("text", ["2024-02-29\nNA\n1999-1-2\n2001-03-04T10:00", "1600/12/31"])
def test_dates(r, text):
    in_r = r.function("function(x) as.numeric(read.table(text = x, colClasses = 'Date')$V1)")
    dates = base.read_table(text=text, col_classes="Date").V1.to_numpy()
    days = (dates - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    np.testing.assert_array_equal(days, in_r(text))


def test_what_r_writes_is_read_back(r, tmp_path):
    for writer, reader in [("table", base.read_table), ("csv2", base.read_csv2)]:
        path = str(tmp_path / writer)
        r.function(f"function(path) write.{writer}(airquality, path)")(path)
        reader(path)
        assert_parity(r.package("utils")[f"read.{writer}"], reader, path)


def test_missing_values_have_pandas_types():
    frame = base.read_csv(text="i,l,d,s,whole,flag\n1,T,NaN,,1,T\n,,,NA,2,F\n1,T,0,x,3,T")
    dtypes = frame.drop(columns="s").dtypes.astype(str).tolist()
    assert dtypes == ["float64", "boolean", "float64", "int64", "bool"]
    assert is_na(frame.d.to_numpy()).tolist() == [False, True, False]
    assert frame.s.isna().tolist() == [False, True, False]
    assert frame.s.dtype == pd.Series(["text"]).dtype


def test_integers_with_missing_values_suit_a_model(r, tmp_path):
    path = str(tmp_path / "air.csv")
    r.function("function(path) write.csv(airquality, path)")(path)
    in_r = r.eval("unname(coef(glm(Ozone ~ Wind, data = airquality)))")
    fit = smf.glm("Ozone ~ Wind", base.read_csv(path)).fit()
    assert fit.params.tolist() == pytest.approx(list(in_r), rel=1e-12)
    assert base.read_csv(path, col_classes={"Ozone": "integer"}).Ozone.dtype == "Int64"


def test_the_frame_can_be_changed():
    frame = base.read_csv(text="a,b,c\n1,x,0.5\n2,y,NA")
    frame.loc[0] = [3, "z", 1.5]
    assert frame.loc[0].tolist() == [3, "z", 1.5]


def test_every_kind_of_source_gives_the_same(tmp_path):
    text = "a,b\n1,é\n"
    expected = pd.DataFrame({"a": [1], "b": ["é"]})
    path = tmp_path / "table.csv"
    path.write_text(text, "utf-8")
    packed = tmp_path / "table.csv.gz"
    packed.write_bytes(gzip.compress(text.encode()))
    frames = [
        base.read_table(path, True, ",", comment_char=""),
        base.read_csv(str(packed)),
        base.read_csv(io.StringIO(text)),
        base.read_csv(io.BytesIO(text.encode("utf-16")), file_encoding="UTF-16"),
        base.read_csv(io.BytesIO(text.encode("utf-8-sig")), file_encoding="UTF-8-BOM"),
        base.read_csv(io.BytesIO(text.encode("latin1")), encoding="latin1"),
        base.read_csv(io.BytesIO(b"\0" + text.encode()), skip_nul=True),
        base.read_csv(text=text.splitlines()),
    ]
    for frame in frames:
        pd.testing.assert_frame_equal(frame, expected)


@pytest.mark.parametrize("nrows", [3, 9000, 29_999])
def test_the_first_rows_of_a_long_file(agree, nrows):
    content = "a,b\n" + "".join(f'{i},"x\ny{i}"\n' for i in range(30_000))
    agree("read_csv", content, nrows=nrows)


@pytest.mark.parametrize(
    ("reader", "rows", "options"),
    [
        ("read_csv", '1,"a,""b""",-0,"7", 1e2 ,T\r\nNA,"é\n",.5,x"y,z"w,1e,\r\n\r\n3,""\r\n', {}),
        ("read_csv", '1, "a#" ,2.5# "note\n# more\n2,NA,-1E-3\n', {"comment_char": "#"}),
        ("read_table", '1  "a \\"b\\"" it\'s # note\n\n 2\t\'c\'"e"\nNA "" "#\n"\n', {}),
    ],
)
def test_a_file_that_is_read_in_many_pieces(agree, either_path, monkeypatch, reader, rows, options):
    monkeypatch.setattr(windows, "_WINDOW_BYTES", 5)
    monkeypatch.setattr(windows, "_SHORT_TEXT", 60)
    monkeypatch.setattr(columns, "DECIMALS_AT_ONCE", 4)
    monkeypatch.setattr(columns, "_COLUMNS_AT_ONCE", 2)
    agree(reader, rows * 5, header=False, **options)


@pytest.mark.parametrize("text", ["x\n-0\nNA\n3", "x\n-0\nNA\n3.5"])
def test_a_zero_has_a_sign_only_among_doubles(r, text):
    in_r = r.function("function(text) 1 / read.csv(text = text)$x[1]")
    assert np.copysign(np.inf, base.read_csv(text=text).x[0]) == in_r(text)


def test_text_is_the_same_without_arrow():
    text = 'a,b\né,"a ""long"" text"\nNA,\n,NA'
    with pd.option_context("mode.string_storage", "python"):
        plain = base.read_csv(text=text)
    for frame in plain, base.read_csv(text=text):
        assert frame.fillna("?").to_numpy().tolist() == [
            ["é", 'a "long" text'],
            ["?", ""],
            ["", "?"],
        ]


@pytest.mark.parametrize("ending", [b"\xe9\n", b"\xc3"])
def test_a_late_byte_that_is_no_utf_8_is_refused(ending):
    with pytest.raises(ValueError, match="UTF-8, but line 400001 is not"):
        base.read_csv(io.BytesIO("é\n".encode() * 400_000 + ending))


def test_a_wide_file(agree):
    rows = np.random.default_rng(0).choice(["1", "2.5", "NA", "T", '"a"'], (40, 600))
    rows[1:] = rows[0]
    agree("read_table", "\n".join(map(" ".join, rows)))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "text must have a line to read"),
        ('x\n\na,b\n"1\n",2\n3\n', {"skip": 1, "fill": False}, "2 fields .* line 6 has 1"),
        ("Title\na,b,c\n1,2,3", {}, "3 fields of line 2, but line 1 has 1; if that is a title"),
        ("Sales, by town, 2020\na,b\n1,2", {}, "line 1 looks like a title; pass skip=1"),
        ("Sales,,\na,b,c\nx,y,2", {}, "line 1 looks like a title; pass skip=1"),
        ("a;b;c\n1;2", {}, "line 1 is separated by semicolons"),
        ('a,b\n1,"x\n2,"y"\n3,"z"', {}, 'line 2 opens one with "'),
        ("a,b\nr,1,2\nr,3,4", {}, "line 3 repeats 'r'"),
        ("a,b\nNA,1", {"row_names": 0}, "line 2 has none"),
        ("a,b\n1,2", {"row_names": 2}, "row_names must be a whole number from 0 to 1"),
        ("a,b\n1,2", {"row_names": "c"}, "0 are called 'c'"),
        ("a,b\n1,2", {"row_names": ["x", "y"]}, "must name all 1 rows, not 2"),
        ('a\n1\n"2"', {"col_classes": "numeric"}, "without quotes, .* line 3"),
        ("a\n1.5", {"col_classes": "integer"}, "line 2 of text has '1.5'"),
        ("a\nyes", {"col_classes": "logical"}, "line 2 of text has 'yes'"),
        ("a\n2023-02-29", {"col_classes": "Date"}, "line 2 of text has '2023-02-29'"),
        ("a\n1", {"col_classes": "float"}, "col_classes must be"),
        ("a\n1", {"sep": "::"}, "sep must be one ASCII character"),
        ("a\n1", {"comment_char": ","}, "must share no character"),
        ("a\n1", {"dec": ""}, "dec must be a mark"),
        ("a\n1", {"header": "infer"}, "header must be True or False"),
        ("a\n1", {"skip": -1}, "skip must be a whole number"),
        ("a\n1", {"nrows": None}, "nrows must be a whole number"),
    ],
)
def test_an_error_names_the_cause(text, options, message):
    with pytest.raises(ValueError, match=message):
        base.read_csv(text=text, **options)


@pytest.mark.parametrize("option", [{"allow_escapes": True}, {"col_classes": "POSIXct"}])
def test_an_unsupported_option_is_refused_by_name(option):
    [name] = option
    with pytest.raises(NotImplementedError, match=name):
        base.read_table(text="1", **option)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"numerals": "warn.loss"}, "line 2 of text has '12345678901234567891'"),
        ({"col_classes": {"c": "integer"}}, "col_classes names 'c'"),
        ({"col_names": ["x", "y", "z"]}, "3 names, but the header has 2"),
    ],
)
def test_it_warns_where_r_does(options, message):
    with pytest.warns(UserWarning, match=message):
        base.read_csv(text="a,b\n12345678901234567891,2", **options)
