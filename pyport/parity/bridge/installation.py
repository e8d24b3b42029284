"""Finding R, and saying what to install when it or its bridge is missing."""

import contextlib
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
_BRIDGES: dict[tuple[int, ...], str] = {(4, 2): "==3.6.3", (4, 3): "==3.6.3", (4, 4): "==3.6.5"}
_HOW_TO_GET_R = (
    "To get it, install R 4.2 or later, or on Linux and macOS run the command through "
    "`python3 run.py` in a pyport checkout."
)


def search_path() -> str:
    """A conda environment that is not activated still has its R beside its Python."""
    folders = [os.environ.get("PATH", ""), os.path.dirname(sys.executable), *_registered_folders()]
    return os.pathsep.join(folders)


def _registered_folders() -> list[str]:
    """R's installer for Windows leaves PATH alone, and notes its folder in the registry."""
    folders: list[str] = []
    if sys.platform == "win32":
        import winreg

        for hive in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with contextlib.suppress(OSError), winreg.OpenKey(hive, r"Software\R-core\R") as key:
                home, _ = winreg.QueryValueEx(key, "InstallPath")
                folders.append(os.path.join(home, "bin"))
    return folders


def find_rscript() -> str:
    home = os.environ.get("R_HOME")
    found = shutil.which("Rscript", path=str(Path(home, "bin")) if home else search_path())
    if found is None:
        place = f"R_HOME is {home}, and no R is there" if home else "it is not on PATH"
        raise RUnavailableError(f"R is not available: {place}. {_HOW_TO_GET_R}")
    return found


def r_variables() -> dict[str, str]:
    """Return the environment in which R runs: UTF-8, English messages and no profiles."""
    locale = "en_US.UTF-8" if sys.platform in ("darwin", "win32") else "C.UTF-8"
    return {
        "PATH": search_path(),
        "LC_ALL": locale,
        "LANGUAGE": "en",
        "R_PROFILE": os.devnull,
        "R_PROFILE_USER": os.devnull,
    }


def temporary_variables(folder: Path) -> dict[str, str]:
    """Return the environment that has every program keep its temporary files in `folder`."""
    return dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder))


def r_version() -> str:
    """Return the version that Rscript gives, such as "4.5.1", or "" if it gives none."""
    printed = subprocess.run([find_rscript(), "--version"], capture_output=True, text=True)
    found = re.search(r"version (\d+\.\d+\.\d+)", printed.stdout + printed.stderr)
    return found[1] if found else ""


def advice() -> str:
    """Say exactly what to install for the R that is there."""
    version = tuple(map(int, r_version().split(".")[:-1]))
    if version < OLDEST_R:
        return _HOW_TO_GET_R
    requirement = "rpy2-rinterface" + _BRIDGES.get(version, ">=3.6.7")
    major, minor = version
    return f"To get it for your R {major}.{minor}, run: pip install '{requirement}'"


def check_bridge() -> None:
    """Calling R's functions one by one needs more than running a script does."""
    find_rscript()
    if not hasattr(os, "fork"):
        raise RUnavailableError("R's functions cannot be called live: that needs Linux or macOS.")
    if importlib.util.find_spec("rpy2") is None:
        raise RUnavailableError(
            f"R's functions cannot be called live: rpy2 is not installed. {advice()}"
        )
