import threading

from threadpoolctl import threadpool_info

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
