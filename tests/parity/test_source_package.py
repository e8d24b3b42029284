import numpy as np
import pytest

from pyport.parity import RError, RSession, assert_parity, first_divergence
from pyport.parity.errors import RecordingError
from pyport.parity.recording.file import Recording

FILES = {
    "DESCRIPTION": "Package: widths\nVersion: 0.1\n",
    "NAMESPACE": "export(spread)\nS3method(spread, default)\n",
    "R/api.R": 'spread <- function(x) UseMethod("spread")\nspread.default <- function(x) {\n'
    "  2 * scale_of(x)\n}\n",
    "R/inner.R": "# Not exported.\nscale_of <- function(x) {\n  width <- sd(x)\n  width\n}\n",
}


def written(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def spread(x):
    width = np.std(x)
    return 2 * width


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    with RSession() as live:
        live.folder = tmp_path_factory.mktemp("project")
        written(live.folder / "my source")
        yield live


def test_a_trace_follows_into_the_packages_own_functions(session):
    package = session.package("my source")
    assert package["scale_of"]([1.0, 2.0, 3.0]) == 1
    found = first_divergence(package["spread"], spread, [1.0, 3.0]).r
    assert (found.file, found.line, found.code) == ("inner.R", 3, "width <- sd(x)")
    with pytest.raises(AssertionError, match=r"inner\.R"):
        assert_parity(package["spread"], spread, [1.0, 3.0])
    assert not session.eval('nzchar(system.file(package = "widths"))')


def test_an_edit_stales_recordings_and_reaches_live_r(session, tmp_path):
    folder = written(tmp_path / "widths")
    recording = session.recording = Recording(tmp_path / "calls.jsonl", "")
    assert session.package(folder)["spread"]([1.0, 2.0, 3.0]) == 2
    session.recording = None
    recording.save()
    replay = RSession(live=False)
    replay.recording = Recording(recording.path, "")
    (folder / "README.md").write_text("This changes no answer.")
    assert replay.package(folder)["spread"]([1.0, 2.0, 3.0]) == 2
    (folder / "R/api.R").write_text(FILES["R/api.R"].replace("2 *", "3 *"))
    with pytest.raises(RecordingError, match="stale: widths has changed"):
        replay.package(folder)["spread"]([1.0, 2.0, 3.0])
    assert session.package(folder)["spread"]([1.0, 2.0, 3.0]) == 3


def test_a_folder_that_is_no_sound_package_is_refused(session, tmp_path):
    with pytest.raises(FileNotFoundError, match="has no DESCRIPTION"):
        session.package("no/such")
    (written(tmp_path) / "R/api.R").write_text("spread <- function(")
    with pytest.raises(RError, match=r"(?s)Installing the package failed.*api\.R"):
        session.package(tmp_path)["spread"]
