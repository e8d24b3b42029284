import pytest

from pyport.cli import main


@pytest.fixture
def pyport(capsys):
    """Runs the command, and gives its exit status and its output with single spaces."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, " ".join("".join(capsys.readouterr()).split())

    return run


@pytest.fixture
def no_r(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("R_HOME", str(tmp_path_factory.mktemp("empty")))
