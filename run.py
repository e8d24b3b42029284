"""Run a command in pyport's private environment, building that on first use.

    python3 run.py pyport check
    python3 run.py pytest

The environment is the one that environment.yml describes. Building it takes only Python and pip.
"""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent
# R's launch scripts break on a prefix with such characters, so those checkouts build elsewhere.
HOME = (
    ROOT / ".pyport-env"
    if shlex.quote(str(ROOT)) == str(ROOT)
    else Path.home() / ".cache" / "pyport" / hashlib.sha256(bytes(ROOT)).hexdigest()[:12]
)
PREFIX = HOME / "prefix"
INSTALLER = HOME / "installer"
STAMP = HOME / "complete"
LOG = HOME / "build.log"
SECONDS_A_DOT = 3


def fingerprint() -> str:
    """Digest what the environment depends on: the dependencies, and the checkout's place."""
    recipe = [(ROOT / name).read_bytes() for name in ("environment.yml", "pyproject.toml")]
    return hashlib.sha256(b"\0".join([bytes(ROOT), *recipe])).hexdigest()


def activated() -> dict[str, str]:
    """Return the variables that make the environment's Python and R the ones in use."""
    # Libraries of the user's own Python or R must not leak in.
    foreign = {"PYTHONHOME", "VIRTUAL_ENV", "R_LIBS", "R_LIBS_SITE"}
    return {name: value for name, value in os.environ.items() if name not in foreign} | {
        "PATH": os.pathsep.join([str(PREFIX / "bin"), os.environ.get("PATH", os.defpath)]),
        "PYTHONNOUSERSITE": "1",
        "R_HOME": str(PREFIX / "lib" / "R"),
        "R_LIBS_USER": str(PREFIX / "lib" / "R" / "library"),
    }


def install_environment() -> None:
    """Install Python and R. This runs in a child process, which alone can import the installer."""
    import asyncio

    import rattler

    recipe = read_recipe()
    machine = rattler.VirtualPackage.detect()
    specs = recipe["dependencies"][:-1]
    records = asyncio.run(rattler.solve(recipe["channels"], specs, virtual_packages=machine))
    asyncio.run(rattler.install(records, PREFIX, execute_link_scripts=False, show_progress=False))


def install_project() -> None:
    """Install pyport with the environment's own pip. This too runs in that child process."""
    arguments = shlex.split(" ".join(read_recipe()["dependencies"][-1]["pip"]))
    python = str(PREFIX / "bin" / "python")
    # With the installer on its path, pip would take the installer's packages for installed.
    variables = activated() | {"PYTHONPATH": ""}
    os.execve(python, [python, "-m", "pip", "install", *arguments], variables)


def read_recipe() -> Any:
    import yaml

    return yaml.safe_load((ROOT / "environment.yml").read_text())


CHILD_STEPS = {"--install-environment": install_environment, "--install-project": install_project}


def run_step(title: str, arguments: list[str]) -> None:
    """Run one step of the build. Its output goes to the log, which is shown only if it fails."""
    variables = os.environ | {"PYTHONPATH": str(INSTALLER), "PIP_ROOT_USER_ACTION": "ignore"}
    start = time.monotonic()
    print(title, end=" ", file=sys.stderr, flush=True)
    with LOG.open("w") as log:
        command = [sys.executable, *arguments]
        process = subprocess.Popen(command, cwd=ROOT, env=variables, stdout=log, stderr=log)
    while process.returncode is None:
        try:
            process.wait(SECONDS_A_DOT)
        except subprocess.TimeoutExpired:
            print(".", end="", file=sys.stderr, flush=True)
    if process.returncode:
        print(f"failed\n{LOG.read_text(errors='replace')}", file=sys.stderr)
        sys.exit("run.py: the build failed as shown above; the next run starts it afresh.")
    print(f" {time.monotonic() - start:.0f} s", file=sys.stderr)


def build() -> None:
    """Start from nothing and stamp last, so that an interrupted build is simply done again."""
    if Path(sys.executable).is_relative_to(HOME):
        sys.exit("run.py: the environment must be rebuilt; run this with a Python outside it.")
    STAMP.unlink(missing_ok=True)
    for leftover in (PREFIX, INSTALLER):
        shutil.rmtree(leftover, ignore_errors=True)
    print(f"Building {HOME}. This happens once, and takes a few minutes.", file=sys.stderr)
    fetch = ["-m", "pip", "install", "--target", str(INSTALLER), "py-rattler==0.30.*", "pyyaml"]
    script = str(ROOT / "run.py")
    run_step("[1/3] Fetching the installer", fetch)
    run_step("[2/3] Installing Python and R from conda-forge", [script, "--install-environment"])
    run_step("[3/3] Installing pyport and its dependencies", [script, "--install-project"])
    shutil.rmtree(INSTALLER)
    STAMP.write_text(fingerprint())


def main(command: list[str]) -> None:
    if not command or command[0] in ("-h", "--help"):
        sys.exit(__doc__)
    if command[0] in CHILD_STEPS:
        return CHILD_STEPS[command[0]]()
    HOME.mkdir(parents=True, exist_ok=True)
    with (HOME / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not STAMP.exists() or STAMP.read_text() != fingerprint():
            build()
    try:
        os.execvpe(command[0], command, activated())
    except FileNotFoundError:
        sys.exit(f"run.py: the environment has no command {command[0]!r}.")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
