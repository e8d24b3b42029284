"""Changes right ports at random, and lists the wrong ones that `assert_scripts` passes.

python -m tests.parity.scripts.mutation --count 240 --seed 1
"""

import argparse
import ast
import collections
import difflib
import itertools
import random
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pyport.parity import RSession, assert_scripts
from pyport.parity.recording.file import Recording
from tests.parity.scripts.oracle import Change, change_between, output_of

FOLDER = Path(__file__).with_name("pairs")
NAMES = sorted(file.stem for file in FOLDER.glob("*.R"))
INPUTS = sorted(FOLDER.glob("*.csv"))

OPERATOR_FAMILIES = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div],
    [ast.Pow, ast.Mult],
    [ast.BitAnd, ast.BitOr],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.USub, ast.UAdd],
]
METHOD_FAMILIES = [
    ["mean", "median", "sum", "min", "max", "std", "var"],
    ["argmin", "argmax"],
    ["sqrt", "log", "exp"],
    ["lower", "upper"],
]
WRITERS = {"to_csv", "write", "write_text", "dump"}
# A script's mutants count as used up after this many draws in a row that bring no new one.
MOST_REPEATS = 500


def _nodes(tree, *types):
    return [node for node in ast.walk(tree) if isinstance(node, types)]


def _relatives(member, families):
    family = next((family for family in families if member in family), [])
    return [other for other in family if other != member]


def change_constant(tree, rng):
    pieces = [piece for text in _nodes(tree, ast.JoinedStr) for piece in text.values]
    constants = [node for node in _nodes(tree, ast.Constant) if node not in pieces]
    node = rng.choice([node for node in constants if node.value is not None])
    match node.value:
        case bool():
            node.value = not node.value
        case int():
            node.value += rng.choice([-1, 1, node.value])
        case float():
            node.value *= rng.choice([0.5, 0.99, 1.1, 2])
        case str():
            node.value = rng.choice([x.value for x in constants if isinstance(x.value, str)])


def change_operator(tree, rng):
    node = rng.choice(_nodes(tree, ast.BinOp, ast.AugAssign, ast.UnaryOp, ast.Compare))
    is_comparison = isinstance(node, ast.Compare)
    old = type(node.ops[0] if is_comparison else node.op)
    new = rng.choice(_relatives(old, OPERATOR_FAMILIES) or [old])
    if is_comparison:
        node.ops[0] = new()
    else:
        node.op = new()


def change_name(tree, rng):
    names = _nodes(tree, ast.Name)
    variables = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    reads = [node for node in names if node.id in variables and isinstance(node.ctx, ast.Load)]
    methods = [x for x in _nodes(tree, ast.Attribute) if _relatives(x.attr, METHOD_FAMILIES)]
    node = rng.choice(reads + methods)
    if isinstance(node, ast.Name):
        node.id = rng.choice(sorted(variables))
    else:
        node.attr = rng.choice(_relatives(node.attr, METHOD_FAMILIES))


def drop_argument(tree, rng):
    call = rng.choice([x for x in _nodes(tree, ast.Call) if x.keywords or len(x.args) > 1])
    dropped = rng.choice(call.args[1:] + call.keywords)
    call.args = [argument for argument in call.args if argument is not dropped]
    call.keywords = [argument for argument in call.keywords if argument is not dropped]


def drop_write(tree, rng):
    calls = [node for node in _nodes(tree, ast.Expr) if isinstance(node.value, ast.Call)]
    writes = [node for node in calls if getattr(node.value.func, "attr", "") in WRITERS]
    if writes:
        rng.choice(writes).value = ast.Constant(None)


MUTATORS = [change_constant, change_operator, change_name, drop_argument, drop_write]


def mutations_of(code, rng):
    """Yield distinct scripts, each one change away from the code."""
    seen = {code}
    repeats = 0
    while repeats < MOST_REPEATS:
        tree = ast.parse(code)
        rng.choice(MUTATORS)(tree, rng)
        mutated = ast.unparse(tree)
        repeats += 1
        if mutated not in seen:
            seen.add(mutated)
            repeats = 0
            yield mutated


@dataclass
class Mutant:
    code: str
    change: Change


class Pair:
    """A right pair in a scratch folder. R runs once, and its recording then judges each mutant."""

    def __init__(self, name, scratch):
        self.name = name
        # In the layout of the mutants, so that a diff shows the change alone.
        self.code = ast.unparse(ast.parse((FOLDER / f"{name}.py").read_text()))
        self.left_out = collections.Counter()
        self._recording = scratch / "recording.jsonl"
        self._folder = scratch / name
        self._folder.mkdir()
        for file in [FOLDER / f"{name}.R", *INPUTS]:
            shutil.copy(file, self._folder)

    def record(self):
        """The right port must pass, also in replay, or a mutant's failure would mean nothing."""
        self._assert_agrees(self.code, live=True).save()
        self._assert_agrees(self.code, live=False)

    def wrong_mutants(self, seed):
        """Yield the mutants that run to their end under plain Python, and put out other things."""
        right = output_of(self.code, INPUTS)
        assert right, f"{self.name}.py does not run."
        for code in mutations_of(self.code, random.Random(f"{self.name} {seed}")):
            change = change_between(right, output_of(code, INPUTS))
            if change in (Change.NONE, Change.CRASH):
                self.left_out[change] += 1
            else:
                yield Mutant(code, change)

    def survives(self, mutant):
        try:
            self._assert_agrees(mutant.code, live=False)
        except AssertionError:
            return False
        return True

    def describe(self, mutant):
        lines = self.code.splitlines(), mutant.code.splitlines()
        titles = f"{self.name}.py", f"a mutant that {mutant.change}"
        return "\n".join(difflib.unified_diff(*lines, *titles, n=1, lineterm=""))

    def _assert_agrees(self, code, live):
        port = self._folder / "port.py"
        port.write_text(code)
        with RSession(live=live) as session:
            session.recording = Recording(self._recording, "Pair.record")
            assert_scripts(session, self._folder / f"{self.name}.R", port)
            return session.recording


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=240, help="how many wrong mutants to judge")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pairs", nargs="+", choices=NAMES, default=NAMES)
    options = parser.parse_args()
    shares = collections.Counter(itertools.islice(itertools.cycle(options.pairs), options.count))
    judged, survived, left_out = (collections.Counter() for _ in range(3))
    for name, share in shares.items():
        with tempfile.TemporaryDirectory() as scratch:
            pair = Pair(name, Path(scratch))
            pair.record()
            for mutant in itertools.islice(pair.wrong_mutants(options.seed), share):
                judged[mutant.change] += 1
                if pair.survives(mutant):
                    survived[mutant.change] += 1
                    print(pair.describe(mutant), end="\n\n", flush=True)
            left_out += pair.left_out
    for change, count in left_out.items():
        print(f"{change}: {count} left out")
    for change, count in judged.items():
        print(f"{change}: {survived[change]} of {count} survive")
    print(f"{survived.total()} of {judged.total()} wrong mutants survive.")
    return bool(survived)


if __name__ == "__main__":
    sys.exit(main())
