import textwrap

import pytest

from pyport.parity.scripts.options import Launch, Options
from pyport.parity.scripts.runner import ScriptComparison
from pyport.parity.scripts.sources import read_python, read_r

IMPORTS = "import numpy as np; import pandas as pd; from pyport import base, datasets\n"


@pytest.fixture
def compare(tmp_path):
    """Compares two scripts. Python's gets one line of imports first."""

    def run(r_code, python_code, r_file="a.R", python_file="a.py", seed=None, **options):
        (tmp_path / r_file).write_text(textwrap.dedent(r_code).lstrip("\n"))
        text = textwrap.dedent(python_code).lstrip("\n")
        (tmp_path / python_file).write_text(IMPORTS + text if python_file.endswith("py") else text)
        scripts = read_r(tmp_path / r_file), read_python(tmp_path / python_file)
        return ScriptComparison(*scripts, Options(**options), Launch(seed)).run()

    return run
