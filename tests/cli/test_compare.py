import json
import os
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


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
def test_an_interruption_leaves_no_process_and_no_folder(scripts, tmp_path_factory, ending):
    temporary = tmp_path_factory.mktemp("temporary")
    scripts[0].write_text("system('sleep 600 & touch started; wait')")
    command = "import sys; from pyport.cli import main; sys.exit(main())"
    process = subprocess.Popen(
        [sys.executable, "-c", command, "compare", *scripts],
        env=os.environ | {"TMPDIR": str(temporary)},
    )
    while not any("started" in files for _, _, files in os.walk(temporary)):
        assert process.poll() is None
        time.sleep(0.05)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(ending)
    assert process.wait() == 130
    _, alive = psutil.wait_procs(children, timeout=2)
    assert children
    assert list(temporary.iterdir()) == []
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_what_each_side_wrote_is_kept_apart_from_the_users_files(pyport, scripts, tmp_path):
    (tmp_path / "out.csv").write_text("the user's")
    scripts[0].write_text("write.csv(data.frame(a = 1:2), 'out.csv', row.names = FALSE)")
    scripts[1].write_text("open('out.csv', 'w').write('a\\n1\\n3\\n')")
    status, output = pyport("compare", *scripts, "--keep", tmp_path / "kept")
    assert status == 1
    assert "out.csv$a[2]: R 2, Python 3" in output
    assert (tmp_path / "out.csv").read_text() == "the user's"
    assert (tmp_path / "kept/r/out.csv").read_text() == '"a"\n1\n2\n'
    assert (tmp_path / "kept/python/out.csv").read_text() == "a\n1\n3\n"
