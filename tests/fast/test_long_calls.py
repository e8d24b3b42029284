import os
import pty
import select
import signal
import subprocess
import sys
import termios

import pytest

import pyport
from pyport.runtime import progress

CALLS = {
    "neighbours": "x = np.random.rand(400_000, 50); pyport.knn(x, x[:, 0] > 0.5, x, 5)",
    "resamples": "pyport.bt(np.ones(9), lambda x, i: time.sleep(0.01) or 1, 10**6)",
}


@pytest.mark.parametrize("label", CALLS)
def test_a_bar_shows_on_a_terminal_and_ctrl_c_stops_the_call(label):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    program = f"""import signal, time, numpy as np, pyport
signal.signal(signal.SIGINT, signal.default_int_handler)
{CALLS[label]}"""
    with subprocess.Popen([sys.executable, "-c", program], stderr=theirs) as process:
        try:
            shown = b""
            while f"{label}: ".encode() not in shown:
                assert select.select([ours], [], [], 60)[0], shown
                shown += os.read(ours, 1000)
            process.send_signal(signal.SIGINT)
            # Left alone, either call would take minutes.
            assert process.wait(15) == -signal.SIGINT
        finally:
            process.kill()
            os.close(ours), os.close(theirs)


@pytest.mark.parametrize("in_notebook", [False, True])
def test_a_bar_shows_in_a_notebook_but_not_in_a_log(monkeypatch, capsys, in_notebook):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    if in_notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    pyport.bt([1, 2], lambda x, index: 1, 5)
    assert ("resamples" in capsys.readouterr().err) == in_notebook
