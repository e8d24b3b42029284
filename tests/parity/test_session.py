"""Whatever R does, the one call fails clearly, the next one runs, and no worker is left."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from pyport.parity import RError, RSession, RUnavailableError, RWorkerError, assert_parity


@pytest.fixture(scope="module")
def session():
    with RSession(timeout=20, memory=200) as session:
        yield session


def has_ended(pid):
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("{ cat('goodbye'); quit() }", "(?s)R quit before it answered.*goodbye"),
        ("tools::pskill(Sys.getpid(), tools::SIGKILL)", "R was killed"),
        ("tools::pskill(Sys.getpid(), 6)", r"R crashed \(SIGABRT\)"),
        ("{ tools::pskill(Sys.getpid(), 11); Sys.sleep(9) }", "segfault|SIGSEGV"),
        ("repeat {}", "no answer in 1 s"),
        ("readLines(stdin())", "R asked for input"),
    ],
)
def test_a_fault_fails_one_call(session, monkeypatch, code, message):
    worker = session.eval("Sys.getpid()")
    with monkeypatch.context() as patched:
        patched.setattr(session, "timeout", 1 if "1 s" in message else 20)
        # A Python that raises too must not make it count as agreement.
        with pytest.raises(RWorkerError, match=message):
            assert_parity(session.function(f"function() {code}"), lambda: 1 / 0)
    assert has_ended(worker)
    assert session.eval("1 + 1") == 2


def test_running_out_of_memory_is_a_fault(session):
    with pytest.raises(RWorkerError, match="R ran out of memory"):
        assert_parity(session.function("function() sum(rep(1.5, 5e7))"), lambda: 1 / 0)
    assert session.eval("1 + 1") == 2


def test_megabytes_of_output_do_no_harm(session, capfd):
    assert session.eval("for (i in 1:20) { cat(strrep('x', 1e6)); message(i) }; 7") == 7
    assert capfd.readouterr() == ("", "")


def test_an_error_keeps_its_message_and_class(session):
    with pytest.raises(RError, match="数が違う") as raised:
        session.eval("stop(errorCondition('数が違う', class = 'mine'))")
    assert raised.value.classes[0] == "mine"


def test_a_script_is_loaded_again_after_a_fault(session, tmp_path):
    (tmp_path / "f.R").write_text("f <- function(x) if (x) x else quit()")
    f = session.source(tmp_path / "f.R")["f"]
    with pytest.raises(RWorkerError):
        f(0)
    assert f(3) == 3


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_an_interrupted_or_killed_parent(tmp_path, ending):
    program = """
import signal
from pyport.parity import RSession
signal.signal(signal.SIGINT, signal.default_int_handler)
r = RSession()
print(r.eval("Sys.getpid()"), flush=True)
r.eval("file.create('looping'); repeat {}")
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, **pipes) as parent:
        worker = int(parent.stdout.readline())
        while not (tmp_path / "looping").exists() and parent.poll() is None:
            time.sleep(0.05)
        parent.send_signal(ending)
        assert parent.wait(10) == -ending
    assert has_ended(worker)


def test_closing_ends_the_worker():
    with RSession() as session:
        worker = session.eval("Sys.getpid()")
    assert has_ended(worker)


def test_a_missing_r_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("R_HOME", str(tmp_path))
    with pytest.raises(RUnavailableError, match=r"To get it.*run\.py"):
        RSession().start()


@pytest.mark.parametrize("name", ["two words.R", "it's.R", '"); quit(".R', "統計.r", "a\\b.R"])
@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_scripts_as_people_save_them(session, tmp_path, name, start, end):
    lines = ["# 平均を求める", "source('helper.R')", "f <- function() paste0(g(), '語')", ""]
    (tmp_path / name).write_bytes((start + end.join(lines)).encode())
    (tmp_path / "helper.R").write_bytes(f"{start}g <- function() '日本'{end}".encode())
    assert session.source(tmp_path / name)["f"]() == "日本語"


def test_text_that_looks_like_code_stays_text(session):
    for text in ['"); quit("', "`quit()`", "quit()", "\\", "%s\n#"]:
        assert session.package("base")["list"](**{text: text}) == {text: text}
        with pytest.raises(KeyError):
            session.package("base")[text]
        with pytest.raises(RError, match="no package called"):
            session.package(text)["f"]


def test_scripts_do_not_see_each_other(session, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.R").write_text(f"helper <- '{name}'; f <- function() helper")
    a, b = (session.source(tmp_path / f"{name}.R")["f"] for name in "ab")
    assert (a(), b(), a()) == ("a", "b", "a")


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        (None, FileNotFoundError, r"no R script at .*f\.R"),
        (b"f <- function(\n{", RError, r"(?s)Loading f\.R failed.*f\.R:2"),
        ("# 平均".encode("shift_jis"), ValueError, r"f\.R is not .*save it as UTF-8"),
    ],
)
def test_a_script_that_cannot_be_loaded_is_named(session, tmp_path, content, error, message):
    if content:
        (tmp_path / "f.R").write_bytes(content)
    with pytest.raises(error, match=message):
        session.source(tmp_path / "f.R")["f"]
