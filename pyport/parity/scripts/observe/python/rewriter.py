"""Rewrites a file of the user's so that it reports its statements and its printing to hooks.py.

No list here decides what must be proven. Text from a function that is missing is still observed,
only with less precision, and with all its words taken for data.
"""

import ast
import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from pyport.parity.scripts.observe.events import Extent, Style
from pyport.parity.scripts.observe.python import syntax
from pyport.parity.trace.statements import names_read

HOOKS = "__pyport__"
_IMPORT = f"import pyport.parity.scripts.observe.python.hooks as {HOOKS}"
_LOGGING = {"debug", "info", "warning", "error", "warn"}
_DISPLAYING = {"display", "pprint", "pp"}
_PRINTING = {"print", "write", "write_text", *_LOGGING, *_DISPLAYING}
# These methods give the text that displays their object.
_TABULATING = {"to_string", "to_markdown", "summary", "summary2", "as_text"}
_LOOKING = dict.fromkeys(["head", "tail", "info", "dtypes", "shape", "glimpse"], Extent.LOOK)
_LOOKING |= dict.fromkeys(["describe", "columns"], Extent.OVERVIEW)
_SAVING = {"to_csv", "write_csv", "to_json", "to_excel"}
_BRANCHING = ast.If, ast.IfExp, ast.Match, ast.ExceptHandler, ast.While, ast.BoolOp


@dataclass
class PrintSite:
    """A call that prints, or a value that goes into one."""

    node: ast.AST
    file: str
    function: str
    style: Style = Style.FOREIGN
    is_chosen: bool = False
    wording: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.name = ast.unparse(self.node).partition("\n")[0]
        self.sources = names_read(self.node)
        self.shows, self.extent = _shown_by(self.node)


class Step(NamedTuple):
    """A statement of a file or of a procedure, as it was written."""

    node: ast.stmt
    file: str
    function: str
    is_first: bool


def _rounded(call: ast.Call) -> ast.expr | None:
    """Return the code of what a call rounds, if it does."""
    if syntax.name_of(call.func) not in syntax.ROUNDING:
        return None
    is_function = ast.unparse(call.func).rpartition(".")[0] in ("", "np", "numpy", "base")
    return next(iter(call.args), None) if is_function else getattr(call.func, "value", None)


def _is_tabulated(call: ast.Call) -> bool:
    options = {keyword.arg for keyword in call.keywords}
    is_method = isinstance(call.func, ast.Attribute) and call.func.attr in _TABULATING
    return is_method and not call.args and options <= {"index"}


def _shown_by(node: ast.AST | None) -> tuple[str, Extent]:
    """Return the variable that code simply shows, and how much of it."""
    match node:
        case ast.Name(id=name):
            return name, Extent.WHOLE
        case ast.Call() if _rounded(node):
            return _shown_by(_rounded(node))
        case ast.Call(func=ast.Attribute(value=whole)) if _is_tabulated(node):
            return _shown_by(whole)
        case ast.Call(func=ast.Attribute(value=whole, attr=method)) if method in _LOOKING:
            if _LOOKING[method] is Extent.OVERVIEW and not isinstance(whole, ast.Name):
                return "", Extent.PART
            is_sized = bool(node.args or node.keywords) and method != "info"
            return _shown_by(whole)[0], Extent.PART if is_sized else _LOOKING[method]
        case ast.Attribute(value=whole, attr=name):
            return _shown_by(whole)[0], _LOOKING.get(name, Extent.PART)
        case ast.Subscript(value=whole, slice=ast.Constant(value=str())):
            return _shown_by(whole)[0], Extent.PART
        case ast.Expr(value=value):
            return _shown_by(value)
    return "", Extent.WHOLE


def _is_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or (isinstance(node.op, ast.Add) and _is_text(node.right))
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def _hook(name: str, at: ast.AST, *arguments: ast.expr | int) -> ast.Call:
    function = ast.Attribute(ast.Name(HOOKS, ast.Load()), name, ast.Load())
    given = [ast.Constant(each) if isinstance(each, int) else each for each in arguments]
    return ast.copy_location(ast.Call(function, given, []), at)


class Rewriter(ast.NodeTransformer):
    """The numbers in the rewritten code are places in `sites` and `steps`."""

    def __init__(self, prints_what_is_saved: bool) -> None:
        """A recording of format 2 holds a table that R saves as if R had printed it."""
        self._prints_what_is_saved = prints_what_is_saved
        self.sites: list[PrintSite] = []
        self.steps: list[Step] = []
        self.functions: set[str] = set()
        # The functions that are called in a branch, which therefore chooses what they print.
        self.chosen_functions: set[str] = set()
        self._file = ""
        self._function = "<module>"
        self._is_chosen = False
        self._shown: set[int] = set()

    def rewritten(self, tree: ast.Module, file: str, cell_ends: list[int]) -> ast.Module:
        """A notebook displays the value of the last statement before each of `cell_ends`."""
        self._file = file
        self._shown = {id(x) for end in cell_ends for x in syntax.last_before(tree, end)}
        tree.body = self._marked(tree.body)
        tree.body.insert(syntax.preamble_length(tree), ast.parse(_IMPORT).body[0])
        return ast.fix_missing_locations(tree)

    def _marked(self, body: list[ast.stmt], is_start: bool = True) -> list[ast.stmt]:
        preamble = syntax.preamble_length(ast.Module(body, []))
        marked = body[:preamble]
        was_chosen = self._is_chosen
        for node in body[preamble:]:
            is_first = is_start and node is body[preamble]
            if syntax.is_main_guard(node):
                node.body = self._marked(node.body, is_first)
                marked.append(node)
                continue
            self.steps.append(Step(copy.deepcopy(node), self._file, self._function, is_first))
            mark = ast.Expr(_hook("mark", node, len(self.steps) - 1))
            marked += [ast.copy_location(mark, node), self.visit(node)]
        self._is_chosen = was_chosen
        return marked

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer = self._function, self._is_chosen
        is_procedure = self._function == "<module>" and syntax.is_procedure(node)
        self._function = node.name
        self.functions.add(node.name)
        node.body = self._marked(node.body) if is_procedure else list(map(self.visit, node.body))
        self._function, self._is_chosen = outer
        return node

    def generic_visit(self, node: ast.AST) -> ast.AST:
        was_chosen = self._is_chosen
        is_branch = isinstance(node, _BRANCHING) or bool(getattr(node, "ifs", None))
        self._is_chosen |= is_branch or isinstance(node, ast.Lambda)
        super().generic_visit(node)
        # What follows an early exit runs only if that was not taken.
        self._is_chosen = was_chosen or (isinstance(node, ast.If) and syntax.may_exit(node))
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        is_print = isinstance(node.value, ast.Call) and syntax.name_of(node.value.func) in _PRINTING
        if id(node) in self._shown and not is_print:
            call = ast.Call(ast.Name("display", ast.Load()), [node.value], [])
            node.value = ast.copy_location(call, node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = syntax.name_of(node.func)
        if self._is_chosen:
            self.chosen_functions.add(name)
        if self._prints_what_is_saved and name in _SAVING and isinstance(node.func, ast.Attribute):
            table = node.func.value
            self.sites.append(PrintSite(table, self._file, self._function, Style.DISPLAY))
            node.func.value = _hook("show_saved", node, len(self.sites) - 1, table)
        is_print = name in _PRINTING and bool(node.args)
        if not is_print and not _is_given_stderr(node):
            return self.generic_visit(node)
        style = Style.FOREIGN
        if is_print:
            style = Style.DISPLAY if name in _DISPLAYING else Style.TEXT
        site = PrintSite(copy.copy(node), self._file, self._function, style, self._is_chosen)
        self.sites.append(site)
        opening = _hook("begin_print", node, len(self.sites) - 1)
        if is_print:
            count = len(node.args) if name in ("print", *_LOGGING) else 1
            node.args[:count] = [self._catching(each, site) for each in node.args[:count]]
        else:
            self.generic_visit(node)
        return _hook("end_print", node, opening, node)

    def _catching(self, node: ast.expr, site: PrintSite) -> ast.expr:
        """Have `node`, which is about to be shown, report the values in it."""
        match node:
            case ast.Constant(value=str() as text):
                site.wording.append(text)
            case ast.Starred() | ast.FormattedValue():
                node.value = self._catching(node.value, site)
            case ast.JoinedStr(values=parts):
                parts[:] = [self._catching(each, site) for each in parts]
            case ast.BinOp(op=ast.Mod(), right=ast.Tuple(elts=parts)) if _is_text(node):
                node.left, *parts[:] = (self._catching(x, site) for x in (node.left, *parts))
            case ast.BinOp(op=ast.Add() | ast.Mod()) if _is_text(node):
                node.left = self._catching(node.left, site)
                node.right = self._catching(node.right, site)
            case ast.Call(func=ast.Attribute(value=ast.Constant() as text, attr="format" | "join")):
                self._catching(text, site)
                node.args = [self._catching(each, site) for each in node.args]
                for keyword in node.keywords:
                    keyword.value = self._catching(keyword.value, site)
            case ast.GeneratorExp() | ast.ListComp() if _is_text(node.elt):
                node.elt = self._catching(node.elt, site)
            case ast.Call(func=ast.Name(id="map"), args=[ast.Name(id="str"), items]):
                node.args[1] = self._catching(items, site)
            case ast.Call(func=ast.Name(id="str" | "repr" | "format"), args=[first, *_]):
                node.args[0] = self._catching(first, site)
            case _:
                return self._caught(node)
        return node

    def _caught(self, node: ast.expr) -> ast.expr:
        self.sites.append(PrintSite(copy.copy(node), self._file, self._function))
        number = len(self.sites) - 1
        visited = self.visit(node)
        return _hook("catch", node, _hook("begin_value", node, number), _with_origins(visited))


def _is_given_stderr(node: ast.Call) -> bool:
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    return any(syntax.name_of(each) == "stderr" for each in arguments)


def _with_origins(node: ast.expr) -> ast.expr:
    """Have code report the object whose text it gives, and the value that it rounds."""
    if not isinstance(node, ast.Call):
        return node
    inner = _rounded(node)
    if inner is not None and node.args and inner is node.args[0]:
        node.args[0] = _hook("note_unrounded", inner, inner)
    elif inner is not None and isinstance(node.func, ast.Attribute):
        node.func.value = _hook("note_unrounded", inner, inner)
    elif _is_tabulated(node) and isinstance(node.func, ast.Attribute):
        node.func.value = _hook("note_tabulated", node, _with_origins(node.func.value))
    return node
