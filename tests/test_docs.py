"""The docs' examples run, and the generated pages are current."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from docs import generate

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", [x for x in PAGES if ">>>" in x.read_text()], ids=lambda x: x.name)
def test_the_examples_give_what_the_page_says(page):
    outcome = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS)
    plt.close("all")
    assert outcome.attempted > outcome.failed == 0


def test_the_generated_pages_are_current(r):
    for name, text in generate.pages(r).items():
        assert (generate.DOCS / name).read_text() == text, "Run docs/generate.py."
    assert generate.pair("Calc_Kappa") in PAGES[0].read_text()


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\(([\w./-]+\.\w+|\.\./[\w/]+)[#)]", page.read_text())
    ]
    assert len(links) > len(PAGES)
    assert [link for link in links if not link.exists()] == []


def run(command, folder):
    """A command's output, without pytest's margin or the spaces at the ends of lines."""
    arguments = shlex.split(command)
    if arguments[0] == "pytest":
        arguments += ["-q", "--hypothesis-seed=0"]
    done = subprocess.run(
        [Path(sys.executable).with_name(arguments[0]), *arguments[1:]],
        cwd=folder,
        env=os.environ | {"COLUMNS": "200", "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    return re.sub(r"(?m)^E {7}| +$", "", done.stdout + done.stderr)


@pytest.mark.parametrize(
    "page", [x for x in PAGES if "```console" in x.read_text()], ids=lambda x: x.name
)
def test_the_commands_print_what_the_page_says(page, tmp_path):
    """A code block under a file's name is saved, and a console block is run."""
    text = page.read_text()
    steps = re.findall(
        r"(?ms)(?:^`([\w.]+)`:\n\n`{3,4}\w+|^```console\n\$ ([^\n]+))\n(.*?)^`{3,4}\n\n", text
    )
    assert sum(bool(command) for _, command, _ in steps) == text.count("```console")
    for file, command, content in steps:
        if file:
            (tmp_path / file).write_text(content)
            continue
        output = run(command, tmp_path)
        expected = "..." + content.replace("\n1 ", "...1 ")
        assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), output
    for command in re.findall(r"run: (pytest --parity=\w+)", text):
        assert "\n1 passed" in run(command, tmp_path)


def test_the_readmes_parity_test(tmp_path):
    [snippet] = re.findall(r"(?s)```python\n(@given.*?)```", PAGES[0].read_text())
    (tmp_path / "stats.R").write_text("trimmed.mean <- function(x) mean(sort(x)[-1])")
    (tmp_path / "test_it.py").write_text(
        "from hypothesis import given\n"
        "from pyport.base import mean\n"
        "from pyport.parity import assert_parity, strategies\n"
        "def trimmed_mean(x): return mean(sorted(x[x == x])[1:])\n" + snippet
    )
    assert "100 cases agreed in value" in run("pytest --parity=live", tmp_path)


def test_the_readmes_ratios_are_the_measured_ones():
    ratios = re.findall(r"(?m)\| [\d.,]+× \|$", PAGES[0].read_text())
    assert ratios
    assert [x for x in ratios if x not in (ROOT / "docs" / "speed.md").read_text()] == []
