"""`pyport data`."""

import shutil
import tempfile
from pathlib import Path

from pyport.parity.bridge.rscript import run_rscript
from pyport.parity.errors import RError
from pyport.parity.values.rvalue import strings


def run(name: str, out: Path | None) -> int:
    package, _, data_set = name.rpartition("::")
    out = out or Path(f"{Path(data_set).name}.rds")
    if out.exists() or not out.parent.is_dir():
        raise ValueError(f"{out} must be a new file in a folder that exists.")
    arguments = {"package": strings([package or "datasets"]), "name": strings([data_set])}
    with tempfile.TemporaryDirectory(prefix="pyport-") as folder:
        scratch = Path(folder)
        ending = run_rscript("save_data_set", arguments, scratch, scratch, None)
        if ending.status:
            raise RError(ending.errors.strip() or ending.describe())
        shutil.move(scratch / "data.rds", out)
    print(f"Wrote {out}. Read it with base.read_rds({str(out)!r}).")
    return 0
