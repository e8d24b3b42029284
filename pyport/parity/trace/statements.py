"""What each statement of a Python file sets and reads."""

import ast
import functools
from dataclasses import dataclass, field
from types import CodeType
from typing import NamedTuple

_GROWING = {"append"}
_CHANGING = {"extend", "sort", "update", "insert", "reverse", "fill"}
Loop = ast.For | ast.While


class Target(NamedTuple):
    """A variable that a statement sets. `piece` reads back the part that it set, if it can."""

    name: str
    is_partial: bool = False
    piece: ast.expr | None = None


def targets_of(node: ast.AST) -> list[Target]:
    match node:
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            return [target for part in parts for target in targets_of(part)]
        case ast.AugAssign(target=part) | ast.AnnAssign(target=part, value=ast.expr()):
            return targets_of(part)
        case ast.Starred(value=part):
            return targets_of(part)
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=whole, attr=method)) as call):
            if method in _GROWING:
                return _part_of(whole, ast.Subscript(whole, ast.Constant(-1)))
            is_in_place = any(keyword.arg == "inplace" for keyword in call.keywords)
            return _part_of(whole, None) if method in _CHANGING or is_in_place else []
        case ast.Subscript(value=whole) | ast.Attribute(value=whole):
            return _part_of(whole, node)
        case ast.Name(id=name):
            return [Target(name)]
    return []


def _part_of(whole: ast.expr, piece: ast.expr | None) -> list[Target]:
    # Reading the piece back must not call anything a second time.
    if piece is not None and any(isinstance(node, ast.Call) for node in ast.walk(piece)):
        piece = None
    return [Target(target.name, True, piece) for target in targets_of(whole)]


def names_read(node: ast.AST) -> frozenset[str]:
    read = {x.id for x in ast.walk(node) if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Load)}
    if isinstance(node, ast.AugAssign):
        read.update(target.name for target in targets_of(node))
    return frozenset(read)


@dataclass(eq=False)
class ParsedStatement:
    node: ast.stmt
    # The loops around it in its own function, outermost first.
    loops: tuple[Loop, ...]

    @functools.cached_property
    def targets(self) -> list[Target]:
        return targets_of(self.node)

    @functools.cached_property
    def pieces(self) -> list[CodeType | None]:
        pieces = [target.piece for target in self.targets]
        return [compile(ast.unparse(x), "<piece>", "eval") if x else None for x in pieces]

    @functools.cached_property
    def code(self) -> str:
        return ast.unparse(self.node)

    @functools.cached_property
    def reads(self) -> frozenset[str]:
        return names_read(self.node)


@dataclass
class ParsedFile:
    """A file's statements by line, and the names that it uses as subscripts."""

    at_line: dict[int, ParsedStatement] = field(default_factory=dict)
    indices: set[str] = field(default_factory=set)

    def add(self, parent: ast.AST, loops: tuple[Loop, ...] = ()) -> None:
        for node in ast.iter_child_nodes(parent):
            around = loops
            if isinstance(parent, (ast.FunctionDef, ast.AsyncFunctionDef)):
                around = ()
            elif isinstance(parent, (ast.For, ast.While)) and node in parent.body:
                around = (*loops, parent)
            if isinstance(node, ast.stmt):
                lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
                self.at_line.update(dict.fromkeys(lines, ParsedStatement(node, around)))
            if isinstance(node, ast.Subscript):
                self.indices |= names_read(node.slice)
            self.add(node, around)


@functools.lru_cache(64)
def source_of(text: str) -> ParsedFile:
    source = ParsedFile()
    source.add(ast.parse(text))
    return source
