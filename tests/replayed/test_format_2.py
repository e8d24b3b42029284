"""Its recordings are of format 2, and stand for what users have stored. Never record them again."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from pyport.parity import RSession, assert_scripts
from pyport.parity.recording.file import Recording

HERE = Path(__file__).parent
RECORDINGS = Path("recordings", "test_format_2")
IMPORTS = "import numpy as np\nimport pandas as pd\nfrom pyport import base\n"


@dataclass
class Port:
    """A right port, and its mistakes by name, each as the right code and the wrong."""

    code: str
    mistakes: dict[str, tuple[str, str]]
    options: dict = field(default_factory=dict)


PORTS = {
    "variables.R": Port(
        """
x = np.array([2.5, 4, 7.25, 11])
centred = x - x.mean()
spread = x.std(ddof=1)
parts = {"low": centred.min(), "high": centred.max()}
print("Variance:", x.var(ddof=1))  # Only Python prints this.
""",
        {
            "result": ("std(ddof=1)", "std()"),
            "step": ("x.mean()", "np.median(x)"),
            "part": ("centred.max()", "x.max()"),
            "absent": ("spread = x.std(ddof=1)", ""),
        },
    ),
    "printing.R": Port(
        """
x = np.array([2.5, 4, 7.25, 11])
for power in range(1, 4):
    print((x**power).sum())
print("Mean:", x.mean())
print("Median:", np.median(x))
print(round(x.std(ddof=1), 2))
print(f"Share: {100 * x[0] / x.sum():.1f}%")
""",
        {
            "loop": ("(x**power).sum()", "x.sum() ** power"),
            "short loop": ("range(1, 4)", "range(3, 4)"),
            "label": ('"Mean:", x.mean()', '"Mean:", np.median(x)'),
            "round": ("ddof=1", ""),
            "sprintf": ("x[0]", "x[1]"),
        },
    ),
    "verdict.R": Port(
        """
import math
p = math.erfc(1.3 / math.sqrt(2))
if p < 0.05:
    print("significant")
else:
    print("not significant")
""",
        {"branch": ("p < 0.05", "p > 0.05")},
    ),
    "table.R": Port(
        """
plots = pd.read_csv("plots.csv")
plots[plots.rain > 30].to_csv("wet.csv", index=False)
""",
        {
            "rows": ("> 30", "> 25"),
            "unwritten": ('.to_csv("wet.csv", index=False)', ""),
        },
    ),
    "models.R": Port(
        """
from scipy import stats
plots = pd.read_csv("plots.csv")
fit = base.lm("crop ~ rain", plots)
print(fit.summary())
clay, sand = plots.crop[plots.soil == "clay"], plots.crop[plots.soil == "sand"]
print(stats.ttest_ind(clay, sand, equal_var=False))
""",
        {"formula": ("~ rain", "~ 0 + rain"), "pooled": ("equal_var=False", "equal_var=True")},
    ),
    "seeded.R": Port(
        """
base.set_seed(7)
x = base.rnorm(5)
print(x.mean() + base.runif(1)[0])
""",
        {"seed": ("set_seed(7)", "set_seed(8)"), "extra draw": ("print(", "base.runif(1)\nprint(")},
    ),
    "unseeded.R": Port(
        "x = base.runif(4)\nprint(x.max())\n", {"draws": ("runif", "rnorm")}, {"seed": 11}
    ),
    "options.R": Port(
        """
base.set_seed(3)
x = np.array([1, 1.5, 2, 8, 9, 9.5])
groups = np.zeros(6, int)
size = x[groups == 1].sum() + base.runif(1)[0]
largest = x.argmax()
overall = x.sum()
label = "Python"
""",
        {
            "after take": ("groups == 1", "groups == 2"),
            "position": ("x.argmax()", "x.argmax() + 1"),
            "paired": ("overall = x.sum()", "overall = x.prod()"),
        },
        {
            "take": ["groups"],
            "ignore": ["label"],
            "positions": ["largest"],
            "pair": {"total": "overall"},
        },
    ),
    "report.Rmd": Port(
        """
x = np.array([2.5, 4, 7.25, 11])
print(x.mean())
spread = x.std(ddof=1)
""",
        {"first chunk": ("x.mean()", "x.sum()"), "last chunk": ("ddof=1", "")},
    ),
}
MISTAKES = [(script, mistake) for script, port in PORTS.items() for mistake in port.mistakes]


@pytest.fixture
def replay(tmp_path):
    """Judges Python code by a script's recording, in a copy that keeps the folders' layout."""
    for folder in ("scripts", RECORDINGS):
        shutil.copytree(HERE / folder, tmp_path / folder)

    def run(script, code):
        r_file = tmp_path / "scripts" / script
        python_file = r_file.with_suffix(".py")
        python_file.write_text(IMPORTS + code)
        session = RSession(live=False)
        session.recording = Recording(tmp_path / RECORDINGS / f"{r_file.stem}.jsonl", "never")
        assert_scripts(session, r_file, python_file, **PORTS[script].options)
        return session

    return run


def test_the_recordings_are_of_format_2():
    headers = [file.read_text().splitlines()[0] for file in (HERE / RECORDINGS).iterdir()]
    assert [json.loads(header)["format"] for header in headers] == [2] * len(PORTS)


@pytest.mark.parametrize("script", PORTS)
def test_a_right_port_still_passes(replay, script):
    assert replay(script, PORTS[script].code).tally["values"] > 0


@pytest.mark.parametrize(("script", "mistake"), MISTAKES)
def test_a_mistake_is_still_caught(replay, script, mistake):
    port = PORTS[script]
    wrong = port.code.replace(*port.mistakes[mistake])
    with pytest.raises(AssertionError, match="older recording"):
        replay(script, wrong)
