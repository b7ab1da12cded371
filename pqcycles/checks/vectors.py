"""Reading files of known answers. What their fields mean is up to each family's oracle."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pqcycles.errors import InputError
from pqcycles.files import parse_json, read_text

MAX_MEGABYTES = 64
SUFFIXES = (".rsp", ".json", ".txt")
ASSIGNMENT = re.compile(r"([A-Za-z][\w/ ]*?)\s*=\s*(.*)")


@dataclass(frozen=True)
class Record:
    """The fields of one case, with lower-case names."""

    where: str
    fields: dict[str, Any]

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def _parsed(self, name: str, what: str, parse: Any) -> Any:
        if name not in self.fields:
            raise InputError(f"{self.where}: '{name}' is missing")
        try:
            return parse(self.fields[name])
        except (ValueError, TypeError, AttributeError, OverflowError):
            raise InputError(f"{self.where}: '{name}' is not {what}") from None

    def hex(self, name: str) -> bytes:
        return bytes(self._parsed(name, "whole bytes in hexadecimal", bytes.fromhex))

    def integer(self, name: str) -> int:
        return int(self._parsed(name, "an integer", lambda value: int(str(value))))

    def integers(self, name: str) -> list[int]:
        def parse(value: str | list[int]) -> list[int]:
            return [int(str(x)) for x in (value.split() if isinstance(value, str) else value)]

        return list(self._parsed(name, "a list of integers", parse))

    def hex_float(self, name: str) -> float:
        return float(
            self._parsed(name, "a hexadecimal float", lambda x: float.fromhex(x.split()[0]))
        )

    def sized(self, name: str, length_name: str) -> bytes:
        """A field of a NIST file, held to its stated length. An empty one may be written 00."""
        data = self.hex(name)
        stated = self.integer(length_name) if length_name in self else len(data)
        if stated != len(data) and (stated, data) != (0, b"\0"):
            raise InputError(
                f"{self.where}: '{name}' has {len(data)} bytes, but '{length_name}' says {stated}. "
                "Is the file cut off?"
            )
        return data[:stated]


@dataclass(frozen=True)
class Document:
    path: Path
    title: str  # the parameter set, if the file names one
    text: str
    json: Any = None
    records: list[Record] = field(default_factory=list)


def read_assignments(path: Path, text: str) -> Document:
    """Lines of `name = value`, as in NIST's .rsp. A record ends where a name comes again."""
    title = ""
    records: list[Record] = []
    last = ""
    for number, line in enumerate((line.strip() for line in text.split("\n")), 1):
        if found := ASSIGNMENT.fullmatch(line):
            name = found[1].lower()
            if not records or name in records[-1] or name == "count":
                records.append(Record(f"{path}, line {number}", {}))
            records[-1].fields[last := name] = found[2]
        elif last and re.fullmatch(r"[0-9A-Fa-f]+", line):  # a long value that an editor wrapped
            records[-1].fields[last] += line
        else:
            last = ""
            if not records and not title and re.search(r"[A-Za-z]", line):
                title = line.lstrip("# ")
    return Document(path, title, text, records=records)


def members(parent: dict[str, Any], name: str) -> list[dict[str, Any]]:
    """One that is not an object has no fields, so that its reader says which is missing."""
    listed = parent.get(name)
    return [x if isinstance(x, dict) else {} for x in listed] if isinstance(listed, list) else []


def plain_fields(parent: dict[str, Any]) -> dict[str, Any]:
    return {name: x for name, x in parent.items() if not isinstance(x, list | dict)}


def read_document(path: Path) -> Document:
    """A test of ACVP or Wycheproof inherits the fields of its group and of the file."""
    text = read_text(path, MAX_MEGABYTES)
    if not text.lstrip().startswith("{"):
        return read_assignments(path, text)
    top = parse_json(path, text)
    tests = members(top, "tests")
    for group in members(top, "testGroups"):
        tests += [plain_fields(top) | plain_fields(group) | own for own in members(group, "tests")]
    records = [Record(f"{path}, test {t.get('tcId', i)}", t) for i, t in enumerate(tests)]
    title = top.get("parameterSet", top.get("algorithm", ""))
    return Document(path, str(title), text, top, records)


def vector_files(path: Path) -> list[Path]:
    """The file itself, or those in a folder and below it, without hidden ones."""
    if not path.is_dir():
        return [path]
    found = (f for f in path.rglob("*") if f.suffix.lower() in SUFFIXES and not f.is_dir())
    if not (files := sorted(f for f in found if "/." not in f"/{f.relative_to(path)}")):
        raise InputError(f"{path}: no {', '.join(SUFFIXES)} files in this folder")
    return files
