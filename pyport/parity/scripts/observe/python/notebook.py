"""What a notebook's code finds among the builtins. IPython is imported only for a magic."""

import builtins
import contextlib
import functools
import io
import sys
import tempfile
from typing import Any

MAGICS = "__pyport_magics__"


def display(*values: Any) -> None:
    """Show values as a notebook does. A plot's handles say nothing."""
    for value in values:
        handles = value if isinstance(value, (list, tuple)) else [value]
        homes = {type(each).__module__.partition(".")[0] for each in handles}
        if value is not None and homes.isdisjoint({"matplotlib", "seaborn"}):
            print(value)


class Magics:
    """notebooks.py puts calls of these methods in place of the magics that must run."""

    def run(self, name: str, line: str, body: str | None) -> Any:
        if name == "run":
            # By itself, %run would print the script's error and go on.
            self._shell.showtraceback = _raise_again
            return self._shell.run_line_magic(name, line)
        # The others say what they did, which is no result.
        with contextlib.redirect_stdout(io.StringIO()):
            if body is None:
                return self._shell.run_line_magic(name, line)
            return self._shell.run_cell_magic(name, line, body)

    def begin_capture(self, line: str) -> None:
        from IPython.core.magic_arguments import parse_argstring
        from IPython.core.magics import ExecutionMagics
        from IPython.utils.capture import capture_output

        options = parse_argstring(ExecutionMagics.capture, line)
        self._capture = contextlib.ExitStack()
        capture = capture_output(not options.no_stdout, not options.no_stderr, display=False)
        captured = self._capture.enter_context(capture)
        if options.output:
            self._capture.callback(setattr, sys.modules["__main__"], options.output, captured)

    def end_capture(self) -> None:
        self._capture.close()

    @functools.cached_property
    def _shell(self) -> Any:
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        main = sys.modules["__main__"]
        own = dict(vars(main))
        self._profile = tempfile.TemporaryDirectory()
        config = Config(HistoryManager={"enabled": False})
        shell = InteractiveShell(self._profile.name, user_module=main, config=config)
        # The shell's own variables, such as In and Out, are not the notebook's.
        for name in vars(main).keys() - own.keys():
            if not name.startswith("_"):
                delattr(main, name)
        vars(main).update(own)
        vars(builtins)["display"] = display
        return shell


def _raise_again(*arguments: Any, **options: Any) -> None:
    raise


def add_builtins() -> None:
    vars(builtins).update({"display": display, MAGICS: Magics()})
