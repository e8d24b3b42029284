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


@pytest.mark.parametrize(
    "page", [x for x in PAGES if "\n>>>" in x.read_text()], ids=lambda x: x.name
)
def test_the_examples_give_what_the_page_says(page):
    outcome = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS)
    plt.close("all")
    assert outcome.attempted > outcome.failed == 0


def test_the_generated_pages_are_current():
    for name, text in generate.pages().items():
        assert (generate.DOCS / name).read_text() == text, "Run docs/generate.py."


def links_in(page):
    """Return each local link's file and anchor."""
    found = re.findall(r"\]\((?=[\w.#])([\w./-]*)(?:#([\w-]+))?\)", prose_of(page))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def prose_of(page):
    return re.sub(r"(?ms)^(`{3,4})\w*\n.*?^\1$|`[^`\n]*\]\([^`\n]*`", "", page.read_text())


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_links_lead_somewhere():
    links = [link for page in [*PAGES, ROOT / "CHANGELOG.md"] for link in links_in(page)]
    assert len(links) > len(PAGES)
    assert [file for file, _ in links if not file.exists()] == []
    assert [(file, name) for file, name in links if name and name not in anchors_in(file)] == []


def test_the_readme_links_every_page():
    linked = {file for file, _ in links_in(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page.resolve() not in linked] == []


def run(command, folder):
    """A command's output, without pytest's margin or the spaces at the ends of lines."""
    arguments = shlex.split(command)
    if arguments[0] == "pytest":
        arguments += ["-q", "--hypothesis-seed=0"]
    environment = os.environ | {"COLUMNS": "200", "PYTHONDONTWRITEBYTECODE": "1"}
    if "--parity=replay" in arguments:
        # pyport looks for R nowhere else if this is set.
        environment["R_HOME"] = str(folder)
    done = subprocess.run(
        [Path(sys.executable).with_name(arguments[0]), *arguments[1:]],
        cwd=folder,
        env=environment,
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
        r"(?ms)(?:^`([\w.]+)`:\n\n`{3,4}\w+|^```console\n\$ ([^\n]+))\n(.*?)^`{3,4}\n$", text
    )
    assert sum(bool(command) for _, command, _ in steps) == text.count("```console")
    for file, command, content in steps:
        if file:
            (tmp_path / file).write_text(content)
            continue
        output = run(command, tmp_path)
        expected = "..." + content.replace("\n1 ", "...1 ")
        assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), output


def test_the_job_without_r_runs_the_pages_command():
    """The test above runs that command with R hidden."""
    text = (ROOT / "docs" / "ci.md").read_text()
    [job] = re.findall(r"(?ms)^  without-r:$(.*?)^  with-r:$", text)
    _install, command = re.findall(r"- run: (.*)", job)
    assert command == "pytest --parity=replay"
    assert f"```console\n$ {command}\n" in text


@pytest.mark.parametrize("name", ["spread.R", "spread.py"])
def test_the_readmes_scripts_are_shipped(name):
    shown = re.findall(rf"(?ms)^`{name}`:\n\n```\w+\n(.*?)^```$", PAGES[0].read_text())
    assert shown == [(ROOT / name).read_text()]
