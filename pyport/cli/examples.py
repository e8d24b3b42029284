"""`pyport examples`."""

from pathlib import Path
from typing import Any

import matplotlib

from pyport import datasets
from pyport.cli import terminal
from pyport.examples import report
from pyport.examples.manifest import EXAMPLES, Example
from pyport.examples.running import r_values, run_script
from pyport.parity import RecordingError, RSession

_RECORDING_TIMEOUT = 600


def run(names: list[str], out: Path, crime: Path | None, record: bool) -> bool:
    """Returns whether any value differs from R's."""
    examples = terminal.selected(EXAMPLES, names)
    if crime:
        datasets.crime(crime)  # A bad file is better reported before the work than after it.
    out.mkdir(parents=True, exist_ok=True)
    matplotlib.use("agg")
    sections = []
    with RSession(_RECORDING_TIMEOUT, live=record) as session:
        for example in terminal.with_progress(examples, "Running"):
            result = run_script(example, crime)
            # What the book prints for example 44 is of crime.txt.
            published = example.published if crime or example.name != "44" else {}
            sections.append(
                (result, report.lines(result, _in_r(example, session, crime), published))
            )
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
    return any(line.verdict == "DIFFERENT" for _, lines in sections for line in lines)


def _in_r(example: Example, session: RSession, crime: Path | None) -> dict[str, Any]:
    try:
        return r_values(example, session, crime, record=session.live)
    except RecordingError:
        if crime and example.name == "44":  # The file is not the book's.
            return {}
        raise
