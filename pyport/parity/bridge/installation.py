"""Finding R, and saying what to install when it or its bridge is missing."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pyport.parity.errors import RUnavailableError

# The harness's own R. It is loaded from source, so that it needs no installing.
R_PACKAGE = Path(__file__).parents[1] / "r"
R_FILES = sorted(R_PACKAGE.glob("R/*.R"))
OLDEST_R = (4, 2)
# The newest release of rpy2's low-level half that works with each R before 4.5.
_BRIDGES = {(4, 2): "==3.6.3", (4, 3): "==3.6.3", (4, 4): "==3.6.5"}
_WITHOUT_R = "run the command through `python3 run.py` in a pyport checkout"


def search_path() -> str:
    """A conda environment that is not activated still has its R beside its Python."""
    return os.pathsep.join([os.environ.get("PATH", ""), os.path.dirname(sys.executable)])


def find_rscript() -> str:
    home = os.environ.get("R_HOME")
    found = shutil.which("Rscript", path=str(Path(home, "bin")) if home else search_path())
    if found is None:
        place = f"R_HOME is {home}, and no R is there" if home else "it is not on PATH"
        raise RUnavailableError(
            f"R is not available: {place}. To get it, {_WITHOUT_R}, or install R 4.2 or later."
        )
    return found


def r_variables() -> dict[str, str]:
    """Return the environment in which R runs: UTF-8, English messages and no profiles."""
    locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
    return {
        "PATH": search_path(),
        "LC_ALL": locale,
        "LANGUAGE": "en",
        "R_PROFILE": os.devnull,
        "R_PROFILE_USER": os.devnull,
    }


def _r_version() -> tuple[int, int] | None:
    printed = subprocess.run([find_rscript(), "--version"], capture_output=True, text=True)
    found = re.search(r"version (\d+)\.(\d+)", printed.stdout + printed.stderr)
    return (int(found[1]), int(found[2])) if found else None


def advice() -> str:
    """Say exactly what to install for the R that is there."""
    version = _r_version()
    if version is None or version < OLDEST_R:
        return f"To get it, {_WITHOUT_R}, or install R 4.2 or later."
    requirement = "rpy2-rinterface" + _BRIDGES.get(version, ">=3.6.7")
    major, minor = version
    return f"To get it for your R {major}.{minor}, run: pip install '{requirement}'"


def check_bridge() -> None:
    if not hasattr(os, "fork"):
        raise RUnavailableError("R is not available: calling it live needs Linux or macOS.")
    find_rscript()
    if importlib.util.find_spec("rpy2") is None:
        raise RUnavailableError(f"R is not available: rpy2 is not installed. {advice()}")
