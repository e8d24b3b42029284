"""`pyport examples`."""

from pathlib import Path

from pyport import datasets
from pyport.cli import terminal
from pyport.examples import report
from pyport.examples.manifest import EXAMPLES
from pyport.examples.runner import run_example


def run(names: list[str], out: Path, crime: Path | None, record: bool) -> bool:
    """Return whether any value differs from R's."""
    examples = terminal.selected(EXAMPLES, names)
    if crime:
        datasets.crime(crime)  # A bad file is better reported before the work than after it.
    out.mkdir(parents=True, exist_ok=True)
    sections = []
    for example in terminal.with_progress(examples, "Running"):
        outcome = run_example(example, crime, record)
        # What the book prints for example 44 is of crime.txt.
        published = example.published if crime or example.name != "44" else {}
        sections.append((outcome, report.lines(outcome, published)))
    output = terminal.console()
    for result, lines in sections:
        output.rule(f"{result.example.name} · {result.title}", align="left")
        output.print(
            "\n\n".join(filter(None, [" ".join(result.description.split()), result.output])) + "\n"
        )
        table = terminal.table("Value", "Published", "R (recorded)", "Python", "")
        for line in lines:
            table.add_row(*line)
        output.print(table)
        output.print()
    output.print(f"Wrote {report.write(sections, out)}", soft_wrap=True)
    return any(outcome.differs for outcome, _ in sections)
