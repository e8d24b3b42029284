import os
import threading

import pytest
from threadpoolctl import threadpool_info

from pyport.runtime import threads
from pyport.runtime.threads import serial_blas


def blas_threads():
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]


def test_overlapping_calls_leave_blas_as_it_was():
    before = blas_threads()
    entered = threading.Event()
    may_leave = threading.Event()

    def outlasting():
        with serial_blas():
            entered.set()
            may_leave.wait()

    other = threading.Thread(target=outlasting)
    with serial_blas():
        assert 1 in blas_threads()
        other.start()
        entered.wait()
    may_leave.set()
    other.join()
    assert blas_threads() == before


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 64),
        ({"cpu.max": "max 100000"}, 64),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "10000 100000"}, 1),
        ({"cpu.max": "12800000 100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "50000"}, 4),
    ],
)
def test_threads_follow_a_quota_rounded_up(files, expected, tmp_path, monkeypatch):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(threads, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert threads.thread_count() == expected
