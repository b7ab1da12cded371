"""Where things are, in a checkout and when installed."""

import os
import re
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "data").is_dir()
DATA = PACKAGE / "data" if INSTALLED else PACKAGE.parent
USERS_FOLDERS: set[Path] = set()


def user_cache() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("pqcycles")


def cache_dir() -> Path:
    if chosen := os.environ.get("PQCYCLES_CACHE"):
        return Path(chosen).resolve()
    return user_cache() if INSTALLED else DATA / "build"


def impl_roots() -> list[Path]:
    extra = os.environ.get("PQCYCLES_IMPLS", "").split(os.pathsep)
    return [DATA / "impls", *(Path(root).resolve() for root in extra if root)]


def keep_private(place: Path) -> None:
    """Tells `without_paths` of folders above `place` that it would not see the end of."""
    above = (*place.absolute().parents, *place.resolve().parents)
    USERS_FOLDERS.update(folder for folder in above if re.search(r"[\s'\"]", str(folder)))


def without_paths(text: str) -> str:
    """Text for a file that gets published: absolute paths keep only their last part."""
    # Known folders go first, because they may hold spaces.
    known = {DATA, cache_dir(), Path.cwd(), Path.home(), *impl_roots(), *USERS_FOLDERS} - {
        Path("/")
    }
    for folder in sorted(map(str, known), key=len, reverse=True):
        text = re.sub(re.escape(folder) + r"(?![\w.-])", "/.", text)
    return re.sub(r"(^|[\s'\"`‘(=,:@]|(?<![\w/])-\w+?)/(?:[^\s/'\"]+/)*(?=[^\s/])", r"\1", text)  # noqa: RUF001
