import json
import signal
import subprocess
import sys
import time

import psutil
import pytest


@pytest.fixture
def scripts(tmp_path):
    (tmp_path / "a.R").write_text("x <- '<script>[red]'\ny <- 2\n")
    (tmp_path / "a.py").write_text("x = '<script>[red]'\ny = 3\n")
    return tmp_path / "a.R", tmp_path / "a.py"


def test_the_table_the_page_and_the_json_agree(pyport, scripts, tmp_path):
    page = tmp_path / "a.html"
    status, output = pyport("compare", *scripts, "--html", page, "--json", tmp_path / "a.json")
    assert status == 1
    assert "x 1 1 identical y 2 2 differs" in output
    rows = json.loads((tmp_path / "a.json").read_text())["rows"]
    assert [(row["name"], row["status"]) for row in rows] == [("x", "identical"), ("y", "differs")]
    assert 'id="python-2" class="differs"' in page.read_text()
    assert "<script" not in page.read_text()


def test_no_script_is_overwritten(pyport, scripts):
    assert pyport("compare", *scripts, "--json", scripts[1])[0] == 2
    assert scripts[1].read_text().startswith("x =")


def test_an_interruption_leaves_no_process_behind(scripts, tmp_path):
    scripts[0].write_text("system('sleep 600 & touch started; wait')")
    command = "import sys; from pyport.cli import main; sys.exit(main())"
    process = subprocess.Popen([sys.executable, "-c", command, "compare", *scripts])
    while not (tmp_path / "started").exists():
        assert process.poll() is None
        time.sleep(0.05)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 130
    _, alive = psutil.wait_procs(children, timeout=2)
    assert children
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
