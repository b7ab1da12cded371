"""Matching the names that users type."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

from pqcycles.errors import InputError

T = TypeVar("T")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def nearest(name: str, known: Iterable[str]) -> list[str]:
    import difflib

    spellings = {plain(key): key for key in known}
    return [spellings[key] for key in difflib.get_close_matches(plain(name), spellings, 4, 0.5)]


def look_up(kind: str, name: str, known: Mapping[str, T]) -> T:
    """Ignores case and punctuation. A miss lists the nearest names."""
    spellings = {plain(key): key for key in known}
    if plain(name) in spellings:
        return known[spellings[plain(name)]]
    near = nearest(name, known)
    hint = f"Did you mean {', '.join(near)}?" if near else f"Choose from {', '.join(known)}."
    raise InputError(f"unknown {kind} '{name}'. {hint}")


def split_list(kind: str, values: Iterable[str] | None, repeats: bool = False) -> list[str]:
    """Repeated and comma-separated options as one list."""
    values = list(values or ())
    parts = [part.strip() for value in values for part in value.split(",") if part.strip()]
    if values and not parts:
        raise InputError(f"the list of {kind} is empty")
    return parts if repeats else list(dict.fromkeys(parts))


def slug(text: str) -> str:
    """A safe folder name."""
    return re.sub(r"[\W_]+", "-", text.casefold()).strip("-")[:60] or "device"
