import subprocess
import sys

import pytest

from pyport.parity import RSession, assert_parity
from pyport.parity.recording.file import Recording
from pyport.parity.recording.lines import read_lines, write_lines


def printing(r, code):
    return r.function(f"function() {{ {code}; 1 }}")


def port_printing(text):
    def port():
        print(text, end="")
        return 1

    return port


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ('cat("Mean:", 1 / 3)', f"Mean = {1 / 3}\n"),
        ('print("done")', "done"),
        ('print("done")', '[1] "done"'),
        ("print(1:40)", str(list(range(1, 41)))),
        ("print(3)", "[3.0]"),
        ("print(diag(2))", "[[1. 0.]\n [0. 1.]]"),
        ("print(list(TRUE, NA))", "True nan"),
        ('cat("Größe\\n")', "Größe"),
        ('message("Working"); warning("Odd"); capture.output(print(2))', ""),
        ("closeAllConnections(); cat(2)", "2"),
    ],
)
def test_the_same_numbers_and_words_agree(r, code, text):
    assert_parity(printing(r, code), port_printing(text))


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("cat(2)", ""),
        ("NULL", "2"),
        ("cat(1, 2)", "2 1"),
        ("cat(1, 2)", "1 2 2"),
        ("cat(0.5)", "0.54"),
        ("cat(2.04)", "2.0"),
        ("cat(1 / 3)", "0.3333343"),
        ("cat(-2)", "2"),
        ('cat("a\\nb\\n")', "b\na\n"),
        ('cat("Not significant")', "significant"),
        ('cat("p < 0.05")', "p > 0.05"),
        ('cat("Range [1,5]")', "Range"),
        ('cat("[2] done")', "[3] done"),
    ],
)
def test_other_output_fails(r, code, text):
    with pytest.raises(AssertionError, match="printed: R "):
        assert_parity(printing(r, code), port_printing(text))


def test_a_failure_shows_the_two_lines(r):
    with pytest.raises(AssertionError, match="printed: R 'sd: 2', Python 'sd: 3'\nLikely"):
        assert_parity(printing(r, 'cat("n: 4\\nsd: 2\\n")'), port_printing("n: 4\nsd: 3\n"))


def test_the_options_name_the_output(r):
    noisy = r.function('function() { cat("hello"); list(a = 1) }')
    assert_parity(noisy, lambda: {"a": 1}, ignore=["printed"])
    assert_parity(noisy, lambda: {"a": 1}, only=["a"])
    assert_parity(noisy, lambda: {"a": 1}, known={"printed": "The port is quiet."})
    assert_parity(noisy, lambda: print("hello"), only=["printed"])
    with pytest.raises(AssertionError, match="printed: R 'hello', Python nothing"):
        assert_parity(noisy, lambda: {"a": 1}, only=["a", "printed"])
    for options in ({"ignore": ["printed"]}, {"known": {"printed": "The port is quiet."}}):
        with pytest.raises(AssertionError, match=r"result\$a"):
            assert_parity(noisy, lambda: {"a": 2}, **options)
    with pytest.raises(ValueError, match="only names just"):
        assert_parity(noisy, lambda: None, only=["printed"], ignore=["printed"])


def test_too_much_output_is_refused(r):
    flood = printing(r, 'cat(strrep("x", 2e6))')
    with pytest.raises(ValueError, match="more than 1,000,000 characters"):
        assert_parity(flood, port_printing(""))
    assert_parity(flood, port_printing(""), ignore=["printed"])


def test_recorded_silence_counts_but_unknown_output_does_not(tmp_path):
    path = tmp_path / "quiet.jsonl"
    with RSession() as live:
        live.recording = Recording(path, "")
        assert_parity(printing(live, "NULL"), port_printing(""))
        live.recording.save()
    replay = RSession(live=False)
    replay.recording = Recording(path, "")
    with pytest.raises(AssertionError, match="printed: R nothing there, Python '2'"):
        assert_parity(printing(replay, "NULL"), port_printing("2"))
    header, entry = read_lines(path)
    del entry["printed"]
    write_lines(path, [header, entry])
    replay.recording = Recording(path, "")
    assert_parity(printing(replay, "NULL"), port_printing("2"))


def test_the_accounting_is_loaded_only_when_needed():
    program = "import sys; from pyport.parity import assert_parity; print(*sys.modules)"
    assert "scripts.account" not in subprocess.check_output(
        [sys.executable, "-c", program], text=True
    )
