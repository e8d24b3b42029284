"""One recording: a header, and then generated examples and calls with R's answers."""

import collections
import functools
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pyport.parity.bridge.requests import Answer, Call, Origin, Outcome, Provenance, text_digest
from pyport.parity.errors import RecordingError
from pyport.parity.recording import format_1
from pyport.parity.recording.lines import Entry, as_line, content_digest, read_lines, write_lines
from pyport.parity.recording.r_json import as_json, from_json
from pyport.parity.sandbox.copy import path_from
from pyport.parity.values.python_code import decode
from pyport.parity.values.rvalue import CATEGORIES, RType, RValue
from pyport.parity.values.to_r import to_r

FORMAT = 3


class StrategyDigests(NamedTuple):
    """How a test's examples are made, as each format describes that. A change stales them."""

    format_1: str = ""
    format_2: str = ""


def _describe(call: Call) -> Entry:
    """Describe everything that decides R's answer, apart from the R source."""
    described: Entry = {"call": call.target.text, "in": call.target.origin.label}
    if call.arguments is not None:
        described["inputs"] = [[keyword, as_json(value)] for keyword, value in call.arguments]
    if call.seed is not None:
        described["seed"] = [call.seed.value, call.seed.sample_kind]
    return described


def _key(call: Call, described: Entry) -> str:
    sources = "".join(origin.digest for origin in call.origins())
    return text_digest(sources + as_line(described))[:20]


def read_recording(path: Path, advice: str) -> list[Entry]:
    """Return the header and the entries of a recording that is whole and of a known format."""
    if not path.is_file():
        raise RecordingError(f"The recording {path} does not exist. {advice}")
    stored = read_lines(path)
    if stored is None:
        problem = "is truncated or was edited: its checksum does not match"
        raise RecordingError(f"The recording {path} {problem}. {advice}")
    if stored[0].get("format") not in range(1, FORMAT + 1):
        raise RecordingError(
            f"The recording {path} has format {stored[0].get('format')}, but this "
            f"pyport reads formats up to {FORMAT}; upgrade pyport."
        )
    return stored


class Recording:
    """A file that is either being recorded or being replayed."""

    def __init__(self, path: Path, how_to_record: str) -> None:
        self.path = path
        self.generator = StrategyDigests()
        self._advice = f"With R at hand, record it again: {how_to_record}"
        self._header: Entry = {
            "format": FORMAT,
            "r": None,
            "platform": None,
            "packages": {},
            "sources": {},
            "files": {},
        }
        self._entries: list[Entry] = []
        self.is_saved = False
        self._in_example = False
        self._replayed: collections.Counter[str] = collections.Counter()

    def add(self, call: Call, answer: Answer, provenance: Provenance) -> None:
        self._note(call, provenance)
        entry = _describe(call)
        entry["key"] = _key(call, entry)
        if self._in_example:
            entry.pop("inputs", None)  # They follow from the example above.
        entry[answer.outcome] = as_json(answer.value)
        for name, default in Answer._field_defaults.items():
            if getattr(answer, name) != default:
                entry[name] = getattr(answer, name)
        self._entries.append(entry)

    def _note(self, call: Call, provenance: Provenance) -> None:
        header = self._header
        header["r"] = provenance.r_version
        header["platform"] = provenance.platform
        header["packages"] |= provenance.packages
        for origin in call.origins():
            if origin.is_source:
                header["sources"][origin.digest] = {"name": origin.label}
        for file in provenance.files:
            name = path_from(self.path.resolve().parent, file)
            header["files"].setdefault(name, content_digest(file))

    def begin_example(self) -> dict[str, Any]:
        """Start a generated example. The caller fills the dict with its encoded inputs."""
        self._in_example = True
        example: dict[str, Any] = {}
        self._entries.append({"example": example})
        return example

    def end_example(self, keep: bool) -> None:
        self._in_example = False
        while not keep and "example" not in self._entries.pop():
            pass

    def save(self, is_partial: bool = False) -> None:
        """A partial recording, of a test that did not finish, never replaces a whole one."""
        if not self._entries or (is_partial and self._is_whole_on_disk()):
            return
        header = self._header | {"generator": self.generator.format_2}
        if is_partial:
            header["partial"] = True
        write_lines(self.path, [header, *self._entries])
        self.is_saved = not is_partial

    def _is_whole_on_disk(self) -> bool:
        stored = read_lines(self.path) if self.path.is_file() else None
        return stored is not None and not stored[0].get("partial")

    @property
    def r_version(self) -> str | None:
        """The version of R whose answers have been added or replayed, if any have."""
        version: str | None = (self._stored_header if self._replayed else self._header)["r"]
        return version

    def examples(self) -> list[dict[str, Any]]:
        header = self._stored_header
        expected = self.generator.format_1 if header["format"] == 1 else self.generator.format_2
        if header["generator"] != expected:
            raise self._error("is stale: the test's strategies have changed")
        examples = [entry["example"] for entry in self._stored if "example" in entry]
        if not examples or header.get("partial"):
            raise self._error("holds no finished run of generated examples")
        return [self._read(_decode_example, example) for example in examples]

    def replay(self, call: Call) -> Answer:
        for origin in call.origins():
            self._check_source(origin)
        entries = self._entries_for(call)
        if not entries:
            raise self._error(f"is stale: it has no answer of {call.target.text} for these inputs")
        # An unseeded call may have had another answer each time.
        key = entries[0]["key"]
        entry = entries[min(self._replayed[key], len(entries) - 1)]
        self._replayed[key] += 1
        is_format_1 = self._stored_header["format"] == 1
        answer: Answer = self._read(format_1.answer_of if is_format_1 else _answer_of, entry)
        return answer

    def _entries_for(self, call: Call) -> list[Entry]:
        if self._stored_header["format"] < 3 and call.arguments:
            plain = (x._replace(value=_without_dictionaries(x.value)) for x in call.arguments)
            call = call._replace(arguments=tuple(plain))
        if self._stored_header["format"] != 1:
            return self._by_key.get(_key(call, _describe(call)), [])
        found = self._by_key.get(format_1.key_of(call))
        return found or [x for x in self._stored[1:] if format_1.has_the_same_inputs(x, call)]

    def _check_source(self, origin: Origin) -> None:
        if not origin.is_source:
            return
        source = self._stored_header["sources"].get(origin.digest)
        changed = origin.label if source is None else None
        if source is not None and self._stored_header["format"] == 1:
            changed = format_1.changed_include(source, origin)
        if changed:
            raise self._error(f"is stale: {changed} has changed")

    @functools.cached_property
    def _by_key(self) -> dict[str, list[Entry]]:
        for name, digest in self._stored_header.get("files", {}).items():
            file = Path(os.path.normpath(self.path.resolve().parent / name))
            if content_digest(file) != digest:
                change = "has changed" if file.exists() else "is missing"
                raise self._error(f"is stale: {file.name} {change}")
        answers = collections.defaultdict(list)
        for entry in self._stored[1:]:
            answers[entry.get("key", "")].append(entry)
        return answers

    @property
    def _stored_header(self) -> Entry:
        return self._stored[0]

    @functools.cached_property
    def _stored(self) -> list[Entry]:
        return read_recording(self.path, self._advice)

    def _read(self, read: Any, entry: Entry) -> Any:
        try:
            return read(entry)
        except (KeyError, TypeError, ValueError) as error:
            raise self._error(f"holds a value that cannot be read ({error})") from None

    def _error(self, problem: str) -> RecordingError:
        return RecordingError(f"The recording {self.path} {problem}. {self._advice}")


def _without_dictionaries(value: RValue) -> RValue:
    """Convert Arrow's factors as they were when formats 1 and 2 were written."""
    if value.type is RType.LIST:
        return value._replace(data=list(map(_without_dictionaries, value.data)))
    if not value.notes.is_dictionary:
        return value
    levels = value.attributes.get(CATEGORIES, value.attributes["levels"]).elements.tolist()
    codes = np.where(value.missing, 0, value.elements)
    labels = value.without_attributes("levels", "class", CATEGORIES).attributes
    return to_r(np.array([None, *levels], object)[codes]).with_attributes(labels)


def _decode_example(example: Entry) -> dict[str, Any]:
    return {name: decode(value) for name, value in example.items()}


def _answer_of(entry: Entry) -> Answer:
    outcome = next(each for each in Outcome if each in entry)
    stored = {name: entry[name] for name in Answer._field_defaults if name in entry}
    extras: Entry = {name: tuple(x) if isinstance(x, list) else x for name, x in stored.items()}
    return Answer(outcome, from_json(entry[outcome]), **extras)
