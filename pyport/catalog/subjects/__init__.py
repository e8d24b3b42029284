"""A module for each subject: its strategies, its `PORTS` and its `DECLARED` differences.

Where R needs help to give the right answer, the oracle is the R file of the same name.
"""

import importlib
import pkgutil

_MODULES = [importlib.import_module(f"{__name__}.{x.name}") for x in pkgutil.iter_modules(__path__)]
SUBJECTS = [module for module in _MODULES if hasattr(module, "PORTS")]
