"""Gives each file that either script writes its outcome."""

import collections
from pathlib import PurePosixPath

from pyport.parity.compare.differences import Difference, Kind
from pyport.parity.scripts.account.files import compare_file, is_image, python_object
from pyport.parity.scripts.account.printed import PrintedAccount
from pyport.parity.scripts.account.rows import Row, Status, Subject
from pyport.parity.scripts.account.tokens import Token
from pyport.parity.scripts.account.transcript import Context, Transcript
from pyport.parity.scripts.account.values import Match, Matcher
from pyport.parity.scripts.observe.events import Place, Print, Role, Run, Statement, Style
from pyport.parity.scripts.options import Options
from pyport.parity.values.rvalue import RValue, named_list


def _writers(run: Run) -> dict[str, list[Statement]]:
    writers = collections.defaultdict(list)
    for statement in run.statements:
        for name in statement.files:
            writers[name].append(statement)
    return writers


class WrittenAccount:
    def __init__(self, r: Run, python: Run, matcher: Matcher, options: Options) -> None:
        self.writers = _writers(r)
        self._python_writers = _writers(python)
        self._r = r
        self._python = python
        self._matcher = matcher
        self._options = options

    def rows(self) -> list[Row]:
        files = self._python.files
        extra = [x for x in files if x not in self._r.files and not is_image(x, files[x])]
        return [*map(self._row, self._r.files), *map(self._extra_row, extra)]

    def _new_row(self, name: str, status: Status, r_name: str) -> Row:
        r = next(reversed(self.writers[r_name]), None)
        python = next(reversed(self._python_writers[name]), None)
        row = Row(name, Subject.FILE, status, r, python)
        lines = {str(each.place.line) for each in self.writers[r_name]}
        row.is_ignored = self._options.leaves_out({name, r_name, *lines})
        return row

    def _row(self, name: str) -> Row:
        row = self._new_row(name, Status.NOT_PORTED, name)
        if name not in self._python.files:
            return row
        total = Match()

        def compare(r: RValue, python: RValue) -> list[Difference]:
            match = self._matcher.match(r, python, name, {name})
            total.include(match)
            return match.differences

        # A report whose lines have labels may look like a table by chance.
        is_worded = any(x.wording for each in self.writers[name] for x in each.prints if not x.text)
        differences = None
        if not (is_worded and name.lower().endswith(".txt")):
            differences = compare_file(name, self._r.files[name], self._python.files[name], compare)
        total.differences = self._text_differences(name) if differences is None else differences
        row.settle(total)
        return row

    def _text_differences(self, name: str) -> list[Difference]:
        r = _tokens(self._r.files[name], self.writers[name])
        python = _tokens(self._python.files[name], self._python_writers[name])
        rows = PrintedAccount((r, python), self._matcher, {}).rows()
        return [_in_file(name, row) for row in rows if row.fails]

    def _extra_row(self, name: str) -> Row:
        """Python may save in its own form what R stores in a file of the same stem."""
        stem = PurePosixPath(name).with_suffix("")
        for statement in self._r.statements:
            for store in (x for x in statement.stores if PurePosixPath(x).with_suffix("") == stem):
                row = self._new_row(name, Status.INCOMPARABLE, store)
                saved = python_object(name, self._python.files[name])
                objects = {x.name: x.value for x in statement.variables if x.role is Role.STORED}
                forms = [*objects.values()] if len(objects) == 1 else []
                if saved is not None:
                    matches = [
                        self._matcher.match(x, saved, name) for x in (*forms, named_list(objects))
                    ]
                    row.settle(next((match for match in matches if match.agrees), matches[0]))
                return row
        return self._new_row(name, Status.EXTRA, name)


def _tokens(content: bytes, writers: list[Statement]) -> list[Token]:
    """Take a file for one print, made of all that its writers printed out of sight."""
    unseen = [each for statement in writers for each in statement.prints if not each.text]
    statement = writers[0] if writers else Statement(0, Place("", 0), frozenset())
    text = content.decode("utf-8-sig", "surrogateescape") + "\n"
    source = Print(statement, 0, statement.place, "", text, Style.QUOTED, frozenset())
    source.wording = tuple(x for each in unseen if not each.is_chosen for x in each.wording)
    source.caught = [caught for each in unseen for caught in each.caught]
    transcript = Transcript(is_file=True)
    rounded = {x for each in unseen if each.statement.rounds for x in each.caught}
    transcript.add(source, Context(rounded))
    return transcript.tokens


def _in_file(name: str, row: Row) -> Difference:
    if row.differences:
        return row.differences[0]._replace(path=(name,))
    if row.status is Status.EXTRA:
        return Difference(Kind.EXTRA, (name,), "has no such text", f"writes {row.unanswered}")
    return Difference(Kind.MISSING, (name,), f"writes {row.unanswered}", "has no such text")
