"""Where the data sets and the R scripts are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries both folders inside the package; a checkout has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "r_reference").is_dir() else _PACKAGE.parent
DATA = _HOME / "data"
R_REFERENCE = _HOME / "r_reference"
