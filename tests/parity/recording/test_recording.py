import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyport import base
from pyport.parity import NA, RecordingError, RError, RSession, assert_parity
from pyport.parity.bridge.requests import text_digest
from pyport.parity.recording.file import Recording

SCRIPT = "source('helper.R')\nf <- function(x) if (is.numeric(x)) x / three + runif(1) else stop(x)"
X = np.array([0.1, NA, np.nan, np.inf])


def port(x):
    return x / 3 + base.runif(1)


@pytest.fixture
def recorded(r, tmp_path, monkeypatch):
    (tmp_path / "f.R").write_text(SCRIPT)
    (tmp_path / "helper.R").write_text("three <- 3")
    monkeypatch.setattr(r, "recording", Recording(tmp_path / "f.jsonl", "record"))
    assert_parity(r.source(tmp_path / "f.R")["f"], port, X, seed=1)
    assert_parity(r.source(tmp_path / "f.R")["f"], port, "text", seed=1, raises=TypeError)
    r.recording.save()
    return r.recording.path


def replaying(path):
    session = RSession(live=False)
    session.recording = Recording(path, "record")
    return session


def replayed(path):
    return replaying(path).source(path.with_name("f.R"))["f"]


def resealed(path, old, new):
    body = "".join(path.read_text().splitlines(keepends=True)[:-1])
    assert old in body
    body = body.replace(old, new)
    path.write_text(body + json.dumps({"checksum": text_digest(body)}) + "\n")


def test_a_replay_passes_a_right_port_and_fails_a_wrong_one(r, recorded):
    assert json.loads(recorded.read_text().splitlines()[0])["r"] == r.version
    assert_parity(replayed(recorded), port, X, seed=1)
    assert_parity(replayed(recorded), port, "text", seed=1, raises=TypeError)
    with pytest.raises(AssertionError, match="stream"):
        assert_parity(replayed(recorded), lambda x: x / 3 + base.runif(2)[0], X, seed=1)


def test_line_ends_changed_by_git_stale_nothing(recorded):
    for file in recorded.parent.iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert_parity(replayed(recorded), port, X, seed=1)


@pytest.mark.parametrize("script", ["f.R", "helper.R"])
def test_a_changed_script_makes_it_stale(recorded, script):
    recorded.with_name(script).write_text("f <- three <- 4")
    with pytest.raises(RecordingError, match=rf"f\.jsonl is stale: {script} has changed"):
        assert_parity(replayed(recorded), port, X, seed=1)


@pytest.mark.parametrize(("x", "seed"), [(X, 2), (X[::-1], 1), (np.nan_to_num(X), 1)])
def test_other_inputs_make_it_stale(recorded, x, seed):
    with pytest.raises(RecordingError, match="no answer of f for these inputs"):
        assert_parity(replayed(recorded), port, x, seed=seed)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[: len(text) // 2],
        lambda text: "".join(text.splitlines(keepends=True)[:-1]),
        lambda text: text.replace("0.1", "0.2"),
    ],
)
def test_a_truncated_or_edited_file_is_named(recorded, damage):
    recorded.write_text(damage(recorded.read_text()))
    with pytest.raises(RecordingError, match=r"f\.jsonl is truncated or was edited"):
        assert_parity(replayed(recorded), port, X, seed=1)


@pytest.mark.parametrize("name", ["eval", "np.load", "pd.read_pickle"])
def test_loading_runs_no_code(tmp_path, name):
    shutil.copy(Path(__file__).with_name("format_1.jsonl"), tmp_path)
    resealed(tmp_path / "format_1.jsonl", '"np.array"', f'"{name}"')
    with pytest.raises(RecordingError, match=f"cannot be read.*{name}"):
        replaying(tmp_path / "format_1.jsonl").eval("stop('no')")


@pytest.mark.parametrize(
    "reading",
    [
        "function() read.csv('d.csv')$x",
        "function() data.table::fread('d.csv')$x",
        "function() readr::read_csv('d.csv')$x",
        "function() scan('d.csv', skip = 1)",
        "local({ x <- read.csv('d.csv')$x; function() x })",
    ],
)
def test_a_changed_file_that_r_read_makes_it_stale(r, tmp_path, monkeypatch, reading):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(r, "recording", Recording(tmp_path / "f.jsonl", "record"))
    Path("f.R").write_text(f"writeLines('log', 'written.txt'); f <- {reading}")
    Path("d.csv").write_text("x\n1\n")
    r.source("f.R")["f"]()
    r.recording.save()
    Path("written.txt").unlink()
    assert replayed(r.recording.path)() == 1
    Path("d.csv").write_text("x\n2\n")
    with pytest.raises(RecordingError, match=r"stale: d\.csv has changed"):
        replayed(r.recording.path)()


def test_it_holds_the_platform_and_the_packages_versions(r, tmp_path, monkeypatch):
    monkeypatch.setattr(r, "recording", Recording(tmp_path / "f.jsonl", "record"))
    r.package("boot")["inv.logit"](0.0)
    r.recording.save()
    header = json.loads(r.recording.path.read_text().splitlines()[0])
    assert header["packages"] == {"boot": r.eval("packageDescription('boot')$Version")}
    assert header["platform"] == r.eval("R.version$platform")


def test_a_replay_of_no_examples_is_no_pass(recorded):
    with pytest.raises(RecordingError, match="no finished run"):
        Recording(recorded, "record").examples()


def test_a_later_format_asks_for_an_upgrade(recorded):
    resealed(recorded, '"format": 3', '"format": 4')
    with pytest.raises(RecordingError, match=r"format 4.*upgrade pyport"):
        replayed(recorded)(X)


def test_a_failed_save_keeps_the_old_file(r, recorded, monkeypatch):
    before = {file: file.read_bytes() for file in recorded.parent.iterdir()}

    def fill_the_disk(path, data):
        path.write_text("half")
        raise OSError

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError):  # noqa: PT011
        r.recording.save()
    assert {file: file.read_bytes() for file in recorded.parent.iterdir()} == before


def ask_every_kind_of_question(session):
    in_r = session.package("base")
    frame = pd.DataFrame({"x": X, "g": pd.Categorical([*"abba"]), "n": pd.array([1, None, 3, 4])})
    assert_parity(in_r["identity"], lambda x: x, {"frame": frame, "more": (np.eye(2), "é", None)})
    assert_parity(in_r["sample"], base.sample, 9, size=3, seed=1, sample_kind="Rounding")
    assert_parity(session.source(Path(__file__).with_name("format_1.R"))["half"], np.sqrt, 4.0)
    with pytest.raises(RError, match="no"):
        session.eval("stop('no')")


def test_format_1_still_opens():
    """format_1.jsonl stands for what users have stored, so it is never recorded again."""
    ask_every_kind_of_question(replaying(Path(__file__).with_name("format_1.jsonl")))
