import ast
import subprocess
import sys
from pathlib import Path

import pyport

PACKAGE = Path(pyport.__file__).parent
# A part may import from the rows above its own.
LAYERS = [
    ["runtime", "resources"],
    ["semantics"],
    ["validation"],
    ["base"],
    ["engines"],
    ["faithful", "fast", "cran", "sklearn", "datasets", "plots"],
    ["__init__", "parity"],
    ["catalog", "guide"],
    ["examples"],
    ["cli"],
    ["__main__"],
]


def imported_parts(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            assert not getattr(node, "level", 0), f"{file} has a relative import."
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for top, part, *_ in (f"{module}{name.name}.".split(".") for name in node.names):
                if top == "pyport":
                    yield part if any(part in layer for layer in LAYERS) else "__init__"


def test_imports_run_one_way():
    rank = {part: number for number, layer in enumerate(LAYERS) for part in layer}
    for file in PACKAGE.rglob("*.py"):
        own = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        # The harness serves anybody's port, so it knows nothing of ours.
        limit = rank["engines"] if own == "parity" else rank[own]
        allowed = {part for part in rank if rank[part] < limit}
        assert set(imported_parts(file)) <= {own, *allowed}, file


def test_the_import_and_small_calls_load_nothing_heavy():
    program = """
import sys, pyport
iris = pyport.datasets.iris()
pyport.knn(iris.iloc[:, :4], iris.Species, iris.iloc[:, :4], 5)
pyport.cv_knn(iris.iloc[:, :4], iris.Species, range(1, 11), 10)
pyport.cv_linear(iris.iloc[:, 1:4], iris.iloc[:, 0], 10)
pyport.bt(pyport.datasets.portfolio(), pyport.faithful.func_1, 1000)
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "pyport.fast.classify" in loaded
    heavy = {"rpy2", "numba", "statsmodels", "sklearn", "matplotlib", "hypothesis"}
    assert heavy.intersection(loaded) == set()
