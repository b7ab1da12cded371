"""Reading users' files within limits, and writing ours so that nothing is lost."""

import codecs
import fcntl
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from pqcycles.errors import InputError

T = TypeVar("T")

MEGABYTE = 2**20
MAX_NESTING = 32


def read_text(path: Path, max_megabytes: int) -> str:
    """Takes UTF-8 with or without a mark, UTF-16 and Windows-1252, and any line ending."""
    try:
        with path.open("rb") as file:
            data = file.read(max_megabytes * MEGABYTE + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > max_megabytes * MEGABYTE:
        raise InputError(f"{path}: larger than the limit of {max_megabytes} MB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if wide else ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{path}: not a text file")


def require_shallow(path: Path, text: str) -> None:
    """Parsers recurse, so deep nesting is refused before they see it."""
    rest = text.encode().translate(None, b"0123456789.,").decode()  # a tenth of a result file
    brackets = re.findall(r'"(?:[^"\\\n]++|\\.)*+"?|([][{}])', rest)
    steps = (1 if bracket in "[{" else -1 for bracket in brackets if bracket)
    if any(depth > MAX_NESTING for depth in accumulate(steps)):
        raise InputError(f"{path}: nested deeper than the limit of {MAX_NESTING}")


def parse_json(path: Path, text: str) -> Any:
    require_shallow(path, text)
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: damaged or cut off: {error}") from None


def validated(path: Path, value: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}") from None


def read_toml(path: Path, shape: type[T]) -> T:
    text = read_text(path, 1)
    require_shallow(path, text)
    try:
        return validated(path, tomllib.loads(text), shape)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None


def write_atomically(path: Path, data: bytes, durable: bool = True) -> None:
    """A reader or a full disk sees the old content or the new. If `durable`, so does a crash."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()


@contextmanager
def locked(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """The system releases the lock if this process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(file, fcntl.LOCK_EX)
        yield
