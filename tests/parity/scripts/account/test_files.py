"""The two versions of a written file."""

import gzip
import pickle

import pytest

from pyport.parity.compare.comparison import Comparison
from pyport.parity.compare.elements import Rules
from pyport.parity.scripts.account.files import compare_file, is_image, python_object


def compare(r, python):
    comparison = Comparison(Rules(1e-8, nan_is_na=True, is_lenient=True))
    comparison.add(r, python, ("file",))
    return comparison.differences


@pytest.mark.parametrize(
    ("name", "r", "python"),
    [
        ("a.csv", b'"a","b","c"\n1,TRUE,"x"\nNA,FALSE,"y"\n', b"a,b,c\r\n1.0,T,x\r\n,F,y"),
        ("a.csv", b'"a"\n0.333333333333333\n', b"a\n0.3333333333333333\n"),
        ("a.csv", b'"a";"b"\n1,5;2\n2,5;3\n', b"a;b\n1,50;2\n2,50;3\n"),
        ("a.csv", b'"x",1\n"y",2\n', b"x,1.0\ny,2.0\n"),
        ("a.csv", b'"a","b"\n', b"a,b\n"),
        ("a.tsv", b'"a"\t"b"\n"x,y"\t2\n', b"a\tb\nx,y\t2.0\n"),
        ("a.txt", b'"a" "b"\n"u" 1 2\n"v" 3 4\n', b"a b\nu 1.0 2\nv 3.0 4\n"),
        ("a.json", b'{"a":[1,0.333333333333],"b":null}', b'{"b":null,"a":[1.0,0.33333333333333]}'),
        ("a.csv.gz", gzip.compress(b'"a"\n1\n'), gzip.compress(b"a\n1.0\n")),
    ],
)
def test_the_same_content_written_otherwise_agrees(name, r, python):
    assert compare_file(name, r, python, compare) == []


@pytest.mark.parametrize(
    ("name", "r", "python", "shown"),
    [
        ("a.csv", b"a,b\n1,2\n3,4\n", b"a,b\n1,2\n3,5\n", "b[2]: R 4, Python 5"),
        ("a.csv", b"a,b\n1,2\n", b"b,a\n2,1\n", "names("),
        ("a.csv", b"a.b,c\n1,2\n", b"a_b,c\n1,2\n", "names("),
        ("a.csv", b"a,b\n1,2\n", b"a;b\n1;2\n", "semicolons"),
        ("a.csv", b"a,b\n1,2\n", b"a,b\n1,2\n1,2\n", "nrow("),
        ("a.csv", b"a,b\n1,2\n", b"", "cannot be read"),
        ("a.csv", b"a\nTRUE\n", b"a\nTrue\n", "R reads only TRUE"),
        ("a.csv", b"a\nTRUE\n", b"a\n1\n", "R logicals, Python numbers"),
        ("a.csv", b"a,b\nx,1\nNA,2\n", b"a,b\nx,1\n,2\n", "a[2]"),
        ("a.csv", b'"","a"\n"1",5\n"2",6\n', b",a\n0,5\n1,6\n", "add 1 to the index"),
        ("a.csv", b'"","a"\n"1",5\n', b"a\n5\n", "row.names = FALSE"),
        ("a.txt", b"a b\nu 1 2\n", b"a b\nv 1 2\n", "rownames("),
        ("a.json", b'{"a":{"b":[1,2]}}', b'{"a":{"b":[1,3]}}', "a$b[[2]]: R 2, Python 3"),
        ("a.json", b'{"a":true}', b'{"a":1}', "R true, Python 1"),
        ("a.json", b'{"a":[1]}', b'{"a":1}', "auto_unbox"),
        ("a.json", b'{"a":1}', b'{"a":1,"b":2}', "R absent"),
        ("a.csv.gz", gzip.compress(b"a\n1\n"), b"a\n1\n", "byte 1 of"),
        ("a.xlsx", b"PK\0", b"a,b", "cannot be read"),
        ("a.bin", b"\0\1\2", b"\0\1\3", "byte 3 of"),
    ],
)
def test_a_difference_says_where_it_is(name, r, python, shown):
    first = compare_file(name, r, python, compare)[0]
    assert shown in f"{first} {first.cause}"


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.json"])
def test_other_text_is_left_to_the_caller(name):
    assert compare_file(name, b"Report\nThe mean is 2\n", b"Mean: 2\n", compare) is None


def test_images_are_known_by_their_content():
    assert is_image("plot", b"\x89PNG\r\n")
    assert is_image("a.svg", b'<?xml version="1.0"?>\n<!DOCTYPE svg>\n<svg width="1">')
    assert not is_image("a.png", b"BMI,age\n1,2\n")
    assert not is_image("a.html", b"<html><svg>")


def test_a_saved_object_is_loaded_if_it_can_be():
    assert python_object("a.pkl", pickle.dumps([1.5, 2.5])).elements.tolist() == [1.5, 2.5]
    assert python_object("a.pkl", b"not a pickle") is None
    assert python_object("a.csv", b"a\n1\n") is None
