"""What to capture, in a form that a recording keeps so that R can be asked again."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pyport.parity.bridge.rscript import Watcher
from pyport.parity.capture.calls import python_name
from pyport.parity.capture.r_side import Capture, capture, is_source_folder
from pyport.parity.packages import package_in
from pyport.parity.recording.lines import Entry
from pyport.parity.sandbox.copy import path_from
from pyport.parity.scripts.sources import read_r


class CaptureJob(NamedTuple):
    """`packages` are installed ones, and `folders` hold the source of others."""

    script: Path | None
    packages: tuple[str, ...]
    folders: tuple[Path, ...]
    functions: tuple[str, ...]
    exclude: tuple[str, ...]
    share: tuple[Path, ...]
    direct: bool
    limit: int

    @classmethod
    def of(
        cls,
        script: Path | None,
        packages: Sequence[str],
        functions: Sequence[str],
        exclude: Sequence[str],
        share: Sequence[Path],
        direct: bool,
        limit: int,
    ) -> "CaptureJob":
        return cls(
            script and script.parent.resolve() / script.name,
            tuple(each for each in packages if not is_source_folder(each)),
            tuple(Path(each).resolve() for each in packages if is_source_folder(each)),
            tuple(functions),
            tuple(exclude),
            tuple(path.resolve() for path in share),
            direct,
            limit,
        )

    @classmethod
    def from_entry(cls, entry: Entry, folder: Path) -> "CaptureJob":
        def full(name: str) -> Path:
            return Path(os.path.normpath(folder / name))

        return cls(
            entry["script"] and full(entry["script"]),
            tuple(entry["packages"]),
            tuple(map(full, entry["folders"])),
            tuple(entry["functions"]),
            tuple(entry["exclude"]),
            tuple(map(full, entry["share"])),
            entry["direct"],
            entry["limit"],
        )

    def as_entry(self, folder: Path) -> Entry:
        """Its paths lead from `folder`, so that the project can move."""
        return self._asdict() | {
            "script": self.script and path_from(folder, self.script),
            "folders": [path_from(folder, each) for each in self.folders],
            "share": [path_from(folder, each) for each in self.share],
        }

    @property
    def test_file(self) -> str:
        code = self.script or [*map(Path, self.packages), *self.folders][0]
        return f"test_{python_name(code.stem)}.py"

    def has_code_of(self, other: "CaptureJob") -> bool:
        """Say whether both run the same R code, whatever they record of it."""
        have_same_packages = (self.packages, self.folders) == (other.packages, other.folders)
        return self.script == other.script and have_same_packages

    def run(self, watcher: Watcher | None = None) -> Capture:
        captured = capture(
            read_r(self.script) if self.script else None,
            [*self.packages, *map(str, self.folders)],
            self.functions,
            direct=self.direct,
            limit=self.limit,
            share=self.share,
            watcher=watcher,
        )
        captured.functions = [x for x in captured.functions if x.name not in self.exclude]
        return captured

    def source_of(self, package: str) -> str:
        """Return the source folder of a package, or its name if it is an installed one."""
        for folder in self.folders:
            if package_in(folder).package == package:
                return str(folder)
        return package
