"""Where machine code is kept, whose is trusted, and that a load which goes wrong harms nothing."""

import os
import pwd
import stat
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from pyport import base
from pyport.base.random.normal import normals
from pyport.runtime import cache, kernels, loader

MODULE = normals.module.name


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    """Compiles one module, into a cache that is named relative to the working folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("project"))
        patch.setenv("PYPORT_CACHE_DIR", "relative")
        cache.start_compiler(MODULE).communicate()
        return cache.read(MODULE)


@pytest.fixture(autouse=True)
def module(tmp_path, monkeypatch):
    """The kernels of `rnorm` as a new process finds them, with an empty cache."""
    for each in kernels.MODULES.values():
        each.wait()
    monkeypatch.setenv("PYPORT_CACHE_DIR", str(tmp_path / "cache"))
    fresh = kernels.KernelModule(MODULE)
    fresh.kernels = normals.module.kernels
    monkeypatch.setitem(kernels.MODULES, MODULE, fresh)
    monkeypatch.setattr(normals, "module", fresh)
    return fresh


def store(code):
    cache.write(MODULE, code)
    [entry] = cache.root().glob(f"*/{MODULE}/*")
    return entry


def check_draws():
    # In R, set.seed(1); rnorm(5000)[1].
    assert base.rnorm(5000, rng=base.RNG(1))[0] == -0.62645381074233242


def test_a_relative_folder_hits(code):
    assert code is not None
    assert not (Path(cache.__file__).parents[2] / "relative").exists()


def test_with_no_home_folder(code, module, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME", "PYPORT_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert store(code).is_relative_to(tmp_path)
    check_draws()
    assert module.is_loaded


@pytest.mark.parametrize("mode", [0o664, 0o646])
def test_an_entry_that_others_can_write_is_not_loaded(code, module, mode):
    store(code).chmod(mode)
    check_draws()
    assert not module.is_loaded


def test_an_entry_that_another_user_owns_is_not_loaded(code, module, monkeypatch):
    entry = store(code)
    if os.geteuid() == 0:
        os.chown(entry, 54321, -1)
    else:
        monkeypatch.setattr(cache, "_USER", os.geteuid() + 1)
    check_draws()
    assert not module.is_loaded


def test_a_link_is_not_followed(code, tmp_path):
    entry = store(code)
    entry.symlink_to(entry.rename(tmp_path / "elsewhere"))
    assert cache.read(MODULE) is None


def test_an_untrusted_entry_is_replaced_by_a_trusted_one_under_any_umask(code):
    store(code).chmod(0o666)
    umask = os.umask(0)
    try:
        entry = store(code)
    finally:
        os.umask(umask)
    assert stat.S_IMODE(entry.stat().st_mode) == 0o644
    assert cache.read(MODULE) == code


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_waits_for_a_load(code, module, monkeypatch):
    store(code)
    is_loading = threading.Event()
    is_forking = threading.Event()
    load = loader.load

    def held_load(*arguments):
        is_loading.set()
        is_forking.wait()
        return load(*arguments)

    monkeypatch.setattr(loader, "load", held_load)
    os.register_at_fork(before=is_forking.set)
    thread = threading.Thread(target=check_draws)
    thread.start()
    is_loading.wait()
    child = os.fork()
    if not child:
        # Another thread of the child's must be able to start a load of its own.
        other = threading.Thread(target=kernels._loading.acquire)
        other.start()
        other.join(10)
        os._exit(0 if module.is_loaded and not other.is_alive() else 1)
    thread.join()
    assert os.waitpid(child, 0) == (child, 0)


@pytest.mark.parametrize("missing", ["exp", "log"])
def test_a_missing_function_of_the_c_library(code, missing, monkeypatch):
    store(code)
    monkeypatch.setattr(loader.llvm, "address_of_symbol", lambda name: name != missing)
    with pytest.warns(RuntimeWarning, match=f"the C library has no {missing}"):
        check_draws()


def test_machine_code_that_lacks_a_kernel(code, monkeypatch):
    store(code)
    monkeypatch.setattr(loader, "symbol_of", lambda loop: "pyport_absent")
    with pytest.warns(RuntimeWarning, match="the machine code has no normals"):
        check_draws()


def test_a_numba_that_does_not_suit(module, tmp_path, monkeypatch):
    (tmp_path / "numba.py").write_text("types = None")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    with pytest.warns(RuntimeWarning, match="stays slow: compiling it failed"):
        assert not module.load_for(9)
    check_draws()


@pytest.mark.parametrize("name", ["get_host_cpu_features", "create_mcjit_compiler"])
def test_an_llvmlite_that_does_not_suit(code, module, name, monkeypatch):
    store(code)
    monkeypatch.delattr(loader.llvm, name)
    with pytest.warns(RuntimeWarning, match=f"stays slow: .*{name}"):
        assert not module.load_for(9)
    check_draws()
