"""Real R and Python processes, run in a sandbox."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from pyport.parity.bridge.installation import R_FILES, find_rscript, r_variables
from pyport.parity.bridge.rscript import run_process
from pyport.parity.sandbox import copy
from pyport.parity.sandbox.copy import Sandbox

R_START = """
h <- new.env(parent = baseenv())
for (file in commandArgs(TRUE)) sys.source(file, h)
h$watch_reads(); h$start_journal()
show <- function(paths) cat(jsonlite::toJSON(sort(basename(as.character(paths)))), "\\n")
d <- data.frame(a = 1:2)
"""
PYTHON_START = """
import json, os, pathlib, shutil
from pyport.parity.sandbox.journal import install
journal = install()
def show(): print(json.dumps(sorted(map(os.path.basename, journal.recent()))))
def write(path): pathlib.Path(path).write_text("new")
"""


@pytest.fixture
def root(tmp_path):
    names = "project/in.csv project/old.csv project/big/x.csv data/x.csv data/deep/y.csv top.csv"
    for name in [*names.split(), *(f"out/{number}.csv" for number in range(9)), "out/p.png"]:
        path = tmp_path / "home" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"a\n{path.stem}\n")
        os.utime(path, ns=(0, 1_600_000_000_123_456_789))
    (tmp_path / "home/data/link").symlink_to("x.csv")
    return tmp_path / "home/project"


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch/side").mkdir(parents=True)
    return tmp_path / "scratch"


def state(root):
    return {
        path: (path.is_symlink(), path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns))
        for path in root.parent.rglob("*")
    }


def run(sandbox, root, scratch, *, r=None, python=None):
    script = scratch / "side/script"
    script.write_text(R_START + r if r else PYTHON_START + python)
    command = [find_rscript() if r else sys.executable, script, *R_FILES]
    variables = r_variables() | sandbox.variables
    ending = run_process(command, sandbox.inside(root), variables, scratch / "side", None)
    assert ending.status == 0, ending.describe()
    return [json.loads(line) for line in ending.output.splitlines()]


def test_all_that_r_writes_is_collected_and_undone(root, scratch):
    code = f"""
    write.csv(read.csv("../data/x.csv"), "../out/0.csv")
    cat("x", file = "../out/1.csv", append = TRUE)
    sink("../out/2.csv"); print(1); sink()
    con <- file("../out/3.csv"); writeLines("x", con); close(con)
    saveRDS(d, "../out/4.csv")
    readr::write_csv(d, "../out/5.csv")
    data.table::fwrite(d, "../out/6.csv")
    stopifnot(file.copy("in.csv", "../out/7.csv", overwrite = TRUE), file.copy("big", "../out", recursive = TRUE))
    stopifnot(file.rename("../out/8.csv", "../out/moved.csv"))
    png("../out/p.png"); plot(1); invisible(dev.off())
    pdf("../out/page%d.pdf", onefile = FALSE); plot(1); plot(2); invisible(dev.off())
    dir.create("../out/a/b", recursive = TRUE); save(d, file = "../out/a/b/d.RData")
    system("cp in.csv ../out/copied.csv")
    unlink("../data/*", recursive = TRUE)
    writeLines("x", "../top.csv"); writeLines("x", "../beside.csv"); writeLines("x", tempfile())
    writeLines(readLines("in.csv"), "in.csv")
    setwd("{root}"); write.csv(d, "old.csv"); stopifnot(file.remove("big/x.csv"))
    """  # noqa: E501
    before = state(root)
    with Sandbox(root, scratch) as sandbox:
        run(sandbox, root, scratch, r=code)
        written = sandbox.written()
    outside = [
        "big/x.csv",
        "moved.csv",
        "copied.csv",
        "p.png",
        "page1.pdf",
        "page2.pdf",
        "a/b/d.RData",
    ]
    outside += [f"{number}.csv" for number in range(8)]
    expected = {"in.csv", "old.csv", "../top.csv", "../beside.csv"}
    assert set(written) == expected | {f"../out/{name}" for name in outside}
    assert written["../out/6.csv"] == b"a\n1\n2\n"
    assert state(root) == before
    assert [path.name for path in scratch.iterdir()] == ["side"]


def test_all_that_python_writes_is_collected_and_undone(root, scratch):
    code = f"""
import pandas, polars, tempfile
pandas.DataFrame({{'a': [1]}}).to_parquet('../out/6.csv')
write("../out/0.csv")
open("../out/1.csv", "a").write("x")
polars.read_csv("../data/x.csv").write_csv("../out/2.csv")
shutil.copy("in.csv", "../out/3.csv")
os.replace("../out/4.csv", "../out/5.csv")
os.makedirs("../out/a/b"); write("../out/a/b/c.csv"); open("../out/a/b/c.csv").read()
os.rename("../data/deep", "../out/deep")
write("big/x.csv"); write("../top.csv"); write(tempfile.mktemp())
os.chdir("{root}"); write("old.csv"); os.remove("in.csv"); shutil.rmtree("../data")
"""
    before = state(root)
    with Sandbox(root, scratch, share=[root / "big"]) as sandbox:
        start = time.time_ns()
        assert (sandbox.inside(root) / "big").is_symlink()
        run(sandbox, root, scratch, python=code)
        sandbox.check_reads(start)
        written = sandbox.written()
    outside = ["0.csv", "1.csv", "2.csv", "3.csv", "5.csv", "6.csv", "a/b/c.csv", "deep/y.csv"]
    assert set(written) == {"big/x.csv", "old.csv", "../top.csv", *(f"../out/{x}" for x in outside)}
    assert state(root) == before


def test_r_tells_its_recent_writes_and_its_inputs(root, scratch):
    code = f"""
    con <- file("log.txt", "w"); show(h$recent_writes())
    x <- data.table::fread("../data/x.csv"); show(h$recent_writes())
    writeLines("x", con); flush(con); data.table::fwrite(d, "new.csv"); show(h$recent_writes())
    x <- data.table::fread("new.csv")
    readr::write_csv(readr::read_csv("in.csv"), "in.csv"); readr::write_csv(d, "old.csv")
    show(h$recent_writes())
    cat("x", file = "../top.csv", append = TRUE); x <- readLines("{scratch}/side/script")
    show(Filter(function(path) startsWith(path, "{scratch.parent}"), h$files_read()))
    """
    with Sandbox(root, scratch) as sandbox:
        *recent, inputs = run(sandbox, root, scratch, r=code)
    assert recent == [["log.txt"], [], ["log.txt", "new.csv"], ["in.csv", "old.csv"]]
    assert inputs == ["in.csv", "top.csv", "x.csv"]


def test_an_input_that_the_user_edits_meanwhile_is_not_put_back(root, scratch):
    with Sandbox(root, scratch) as sandbox:
        code = 'x <- readr::read_csv("../data/x.csv"); show(h$recent_writes())'
        run(sandbox, root, scratch, r=code)
        (root / "../data/x.csv").write_text("edited")
        assert sandbox.written() == {}
    assert (root / "../data/x.csv").read_text() == "edited"


def test_python_tells_its_recent_writes(root, scratch):
    code = """
log = open("log.txt", "w"); show()
open("in.csv").read(); show()
print("x", file=log, flush=True); write("../out/0.csv"); show()
"""
    with Sandbox(root, scratch) as sandbox:
        assert run(sandbox, root, scratch, python=code) == [["log.txt"], [], ["0.csv", "log.txt"]]


def test_what_r_wrote_cannot_serve_python(root, scratch):
    with Sandbox(root, scratch, without=["old.csv", "../top.csv", "../out/0.csv"]) as sandbox:
        assert not (sandbox.inside(root) / "old.csv").exists()
        assert not (sandbox.inside(root) / "../top.csv").exists()
        assert sandbox.outside(sandbox.inside(root / "in.csv")) == root / "in.csv"
        run(sandbox, root, scratch, python="open('../out/0.csv').read(); write('../out/0.csv')")
        with pytest.raises(ValueError, match=r"must compute \.\./out/0\.csv"):
            sandbox.check_reads(time.time_ns())
    with Sandbox(root, scratch) as sandbox:
        run(sandbox, root, scratch, python="open('../data/x.csv').read()")
        with pytest.raises(ValueError, match=r"x\.csv, which the R script or another program"):
            sandbox.check_reads(10**18)


def test_a_large_folder_is_refused_unless_it_is_shared(root, scratch):
    with (root / "big/huge").open("wb") as file:
        file.truncate(copy.MOST_BYTES + 1)
    with pytest.raises(ValueError, match=r"--share \S+big "), Sandbox(root, scratch):
        pass
    with Sandbox(root, scratch, share=[root / "big"]) as sandbox:
        assert (sandbox.inside(root) / "big/huge").exists()


def test_where_files_cannot_be_linked_they_are_copied(root, scratch, monkeypatch):
    monkeypatch.setattr(copy, "_CAN_LINK_FILES", False)
    (root / "../huge.csv").touch()
    os.truncate(root / "../huge.csv", copy._MOST_BYTES_ABOVE + 1)
    before = state(root)
    with Sandbox(root, scratch, share=[root / "in.csv"]) as sandbox:
        folder = sandbox.inside(root)
        assert not (folder / "../huge.csv").exists()
        for name in ("in.csv", "../top.csv"):
            with (folder / name).open("ab") as file:
                file.write(b"x")
        assert sandbox.written() == {"in.csv": b"a\nin\nx", "../top.csv": b"a\ntop\nx"}
    assert state(root) == before


def test_a_process_ends_at_its_timeout(tmp_path):
    command = ["sh", "-c", "echo out; echo err >&2; sleep 600"]
    ending = run_process(command, tmp_path, {}, tmp_path, None, timeout=0.5)
    assert (ending.output, ending.errors) == ("out\n", "err\n")
    assert ending.describe() == "The process was stopped at its timeout of 0.5 seconds.\nout\nerr"


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
def test_a_signal_ends_the_script_and_restores_the_files(root, scratch, ending):
    child = f"{PYTHON_START}write('../top.csv'); os.kill(os.getppid(), {ending:d}); "
    child += "import time; time.sleep(600)"
    parent = f"""
import signal, sys
from pathlib import Path
from pyport.parity.bridge.rscript import ending_cleanly, run_process
from pyport.parity.sandbox.copy import Sandbox
signal.signal(signal.SIGHUP, signal.SIG_DFL)
root, scratch = map(Path, sys.argv[1:])
with ending_cleanly(), Sandbox(root, scratch) as box:
    command = [sys.executable, "-c", {child!r}]
    run_process(command, box.inside(root), box.variables, scratch / "side", None)
"""
    before = state(root)
    done = subprocess.run([sys.executable, "-c", parent, root, scratch], capture_output=True)
    assert b"KeyboardInterrupt" in done.stderr
    assert state(root) == before
    assert [path.name for path in scratch.iterdir()] == ["side"]
