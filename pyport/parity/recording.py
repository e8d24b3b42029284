"""R's inputs and answers as JSON lines: a header, the entries, and a checksum."""

import collections
import functools
import json
import os
import secrets
from pathlib import Path
from typing import Any

from pyport.parity.calls import Answer, Call, Origin, text_digest
from pyport.parity.codec import decode, encode
from pyport.parity.errors import RecordingError
from pyport.parity.from_r import from_r
from pyport.parity.to_r import to_r
from pyport.parity.values import RValue

FORMAT = 1


def _line(entry: dict[str, Any]) -> str:
    return json.dumps(entry, ensure_ascii=False, allow_nan=False) + "\n"


def _file_digest(path: Path) -> str:
    return text_digest(path.read_text("utf-8-sig", "replace")) if path.is_file() else "missing"


def _describe(call: Call) -> dict[str, Any]:
    """Everything that decides R's answer, apart from the R source."""

    def argument(value: RValue) -> Any:
        if value.type == "function":
            return {"function": value.data[1], "in": value.data[0].label}
        return encode(from_r(value))

    described: dict[str, Any] = {"call": call.text, "in": call.origin.label}
    if call.arguments is not None:
        pairs = zip(call.keywords, call.arguments, strict=True)
        described["inputs"] = [[keyword, argument(value)] for keyword, value in pairs]
    if call.seed is not None:
        described["seed"] = [call.seed, call.sample_kind]
    return described | ({"traced": True} if call.trace else {})


def _key(call: Call, described: dict[str, Any]) -> str:
    return text_digest(call.origin.digest + _line(described))[:20]


class Recording:
    """One file. `generator` describes how its examples were made, so a change there stales it."""

    def __init__(self, path: Path, how_to_record: str, generator: str = "") -> None:
        self.path = path
        self.generator = generator
        self._advice = f"With R at hand, record it again: {how_to_record}"
        self._header: dict[str, Any] = {"format": FORMAT, "r": None, "sources": {}}
        self._entries: list[dict[str, Any]] = []
        self._in_example = False
        self._replayed: collections.Counter[str] = collections.Counter()

    def add(
        self, call: Call, answer: Answer, version: str, origins: dict[Origin, list[str]]
    ) -> None:
        self._header["r"] = version
        for origin, included in origins.items():
            if origin.scripts:
                folder = origin.scripts[0].parent.resolve()
                files = {os.path.relpath(x, folder): _file_digest(Path(x)) for x in included}
                self._header["sources"][origin.digest] = {"name": origin.label, "includes": files}
        entry = _describe(call)
        entry["key"] = _key(call, entry)
        if self._in_example:
            entry.pop("inputs", None)  # They follow from the example above.
        entry[answer.outcome] = encode(from_r(answer.value))
        extras = {name: getattr(answer, name) for name in Answer._field_defaults}
        self._entries.append(entry | {name: each for name, each in extras.items() if each})

    def begin_example(self) -> dict[str, Any]:
        """Start a generated example; the caller fills the dict with its encoded inputs."""
        self._in_example = True
        self._entries.append({"example": {}})
        return self._entries[-1]["example"]  # type: ignore[no-any-return]

    def end_example(self, keep: bool) -> None:
        self._in_example = False
        while not keep and "example" not in self._entries.pop():
            pass

    def save(self) -> None:
        """Write the file in one step, so that no reader ever sees half of it."""
        if not self._entries:
            return
        header = self._header | {"generator": self.generator}
        body = "".join(map(_line, [header, *self._entries]))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_name(f".{secrets.token_hex(8)}.tmp")
        try:
            draft.write_bytes((body + _line({"checksum": text_digest(body)})).encode())
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)

    @property
    def r_version(self) -> str | None:
        """The version of R whose answers have been added or replayed, if any have."""
        return (self._stored[0] if self._replayed else self._header)["r"]  # type: ignore[no-any-return]

    def examples(self) -> list[dict[str, Any]]:
        header, *entries = self._stored
        if header["generator"] != self.generator:
            raise self._error("is stale: the test's strategies have changed")
        examples = [entry["example"] for entry in entries if "example" in entry]
        return [{name: self._decode(x) for name, x in example.items()} for example in examples]

    def replay(self, call: Call) -> Answer:
        self._require_current(call.origin)
        for argument in call.arguments or ():
            if argument.type == "function":
                self._require_current(argument.data[0])
        key = _key(call, _describe(call))
        if not (entries := self._answers.get(key)):
            raise self._error(f"is stale: it has no answer of {call.text} for these inputs")
        # An unseeded call may have had another answer each time.
        entry = entries[min(self._replayed[key], len(entries) - 1)]
        self._replayed[key] += 1
        outcome = next(x for x in ("value", "error", "unconvertible", "fault") if x in entry)
        extras = {name: type(x)(entry.get(name, x)) for name, x in Answer._field_defaults.items()}
        return Answer(outcome, to_r(self._decode(entry[outcome])), **extras)

    def _require_current(self, origin: Origin) -> None:
        if not origin.scripts:
            return
        if (source := self._stored[0]["sources"].get(origin.digest)) is None:
            raise self._error(f"is stale: {origin.label} has changed")
        for name, digest in source["includes"].items():
            if _file_digest(origin.scripts[0].parent / name) != digest:
                raise self._error(f"is stale: {name} has changed")

    @functools.cached_property
    def _answers(self) -> dict[str, list[dict[str, Any]]]:
        answers = collections.defaultdict(list)
        for entry in self._stored[1:]:
            answers[entry.get("key", "")].append(entry)
        return answers

    @functools.cached_property
    def _stored(self) -> list[dict[str, Any]]:
        if not self.path.is_file():
            raise self._error("does not exist")
        # Git may have changed the line ends, which reading as text undoes.
        body, _, last = self.path.read_text("utf-8-sig", "replace").rstrip().rpartition("\n")
        if last + "\n" != _line({"checksum": text_digest(body + "\n")}):
            raise self._error("is truncated or was edited: its checksum does not match")
        stored = [json.loads(line) for line in body.split("\n")]
        if stored[0].get("format") != FORMAT:
            raise RecordingError(
                f"The recording {self.path} has format {stored[0].get('format')}, but this "
                f"pyport reads format {FORMAT}; upgrade pyport."
            )
        return stored

    def _decode(self, encoded: Any) -> Any:
        try:
            return decode(encoded)
        except (KeyError, TypeError, ValueError) as error:
            raise self._error(f"holds a value that cannot be read ({error})") from None

    def _error(self, problem: str) -> RecordingError:
        return RecordingError(f"The recording {self.path} {problem}. {self._advice}")
