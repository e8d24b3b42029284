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
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# R's launch scripts break on a prefix with such characters, so those checkouts build elsewhere.
HOME = (
    ROOT / ".pyport-env"
    if shlex.quote(str(ROOT)) == str(ROOT)
    else Path.home() / ".cache" / "pyport" / hashlib.sha256(bytes(ROOT)).hexdigest()[:12]
)
PREFIX, INSTALLER, STAMP = HOME / "prefix", HOME / "installer", HOME / "complete"
INSTALL_FLAG = "--install-environment"


def fingerprint() -> str:
    """Changes when the environment must be rebuilt: other dependencies, or a moved checkout."""
    recipe = [(ROOT / name).read_bytes() for name in ("environment.yml", "pyproject.toml")]
    return hashlib.sha256(b"\0".join([bytes(ROOT), *recipe])).hexdigest()


def activated() -> dict[str, str]:
    """The variables that make the environment's Python and R the ones in use."""
    # Libraries of the user's own Python or R must not leak in.
    foreign = {"PYTHONHOME", "VIRTUAL_ENV", "R_LIBS", "R_LIBS_SITE"}
    return {name: value for name, value in os.environ.items() if name not in foreign} | {
        "PATH": os.pathsep.join([str(PREFIX / "bin"), os.environ.get("PATH", os.defpath)]),
        "PYTHONNOUSERSITE": "1",
        "R_HOME": str(PREFIX / "lib" / "R"),
        "R_LIBS_USER": str(PREFIX / "lib" / "R" / "library"),
    }


def announce(step: str) -> None:
    print(f"run.py: {step}", file=sys.stderr, flush=True)


def install_environment() -> None:
    """Runs in a child process, the only one that can import the installer."""
    import asyncio

    import rattler
    import yaml

    recipe = yaml.safe_load((ROOT / "environment.yml").read_text())
    *conda_specs, pip_section = recipe["dependencies"]
    announce("[2/3] installing Python and R from conda-forge")
    machine = rattler.VirtualPackage.detect()
    records = asyncio.run(rattler.solve(recipe["channels"], conda_specs, virtual_packages=machine))
    asyncio.run(rattler.install(records, PREFIX, execute_link_scripts=False))
    announce("[3/3] installing pyport and its Python dependencies")
    pip = [str(PREFIX / "bin" / "python"), "-m", "pip", "install", "--root-user-action=ignore"]
    # With the installer on its path, pip would take the installer's packages for installed.
    variables = activated() | {"PYTHONPATH": ""}
    arguments = shlex.split(" ".join(pip_section["pip"]))
    subprocess.run(pip + arguments, cwd=ROOT, env=variables, check=True)


def build() -> None:
    """Starts from nothing and stamps last, so an interrupted build is simply done again."""
    if Path(sys.executable).is_relative_to(HOME):
        sys.exit("run.py: the environment must be rebuilt; run this with a Python outside it.")
    STAMP.unlink(missing_ok=True)
    for leftover in (PREFIX, INSTALLER):
        shutil.rmtree(leftover, ignore_errors=True)
    announce(f"[1/3] fetching the installer; {HOME} is built once, in a few minutes")
    fetch = ["-m", "pip", "install", "--quiet", "--target", str(INSTALLER)]
    for arguments in ([*fetch, "py-rattler==0.30.*", "pyyaml"], [__file__, INSTALL_FLAG]):
        variables = os.environ | {"PYTHONPATH": str(INSTALLER), "PIP_ROOT_USER_ACTION": "ignore"}
        if subprocess.call([sys.executable, *arguments], env=variables, stdout=sys.stderr):
            sys.exit("run.py: the build failed as shown above; the next run starts it afresh.")
    shutil.rmtree(INSTALLER)
    STAMP.write_text(fingerprint())


def main(command: list[str]) -> None:
    if not command or command[0] in ("-h", "--help"):
        sys.exit(__doc__)
    if command == [INSTALL_FLAG]:
        return install_environment()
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
