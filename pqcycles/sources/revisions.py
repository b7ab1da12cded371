"""A git revision of the user's code, unpacked into the cache. Their repository is only read."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from pqcycles import paths
from pqcycles.errors import InputError


def git(folder: Path, *arguments: str, **environment: str) -> str:
    if shutil.which("git") is None:
        raise InputError("git:REV needs git. Install the package git.")
    done = subprocess.run(
        ["git", "-C", folder, *arguments],
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="surrogateescape",
        check=False,
    )
    if done.returncode != 0:
        raise InputError(f"git, in {folder}: {done.stderr.strip().removeprefix('fatal: ')}")
    return done.stdout.removesuffix("\n")


def unpack(revision: str, place: Path) -> tuple[Path, Path, str]:
    """The root of the unpacked tree, `place` within it, and the commit.

    The whole tree is unpacked, since code may include files from above its folder.
    """
    place = place.resolve()
    folder = next(parent for parent in (place, *place.parents) if parent.is_dir())
    top = Path(git(folder, "rev-parse", "--show-toplevel")).resolve()
    try:
        commit = git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    except InputError:
        raise InputError(
            f"git:{revision}: {top} has no such revision. A shallow clone may need to fetch it."
        ) from None
    tree = paths.cache_dir() / "revisions" / commit / top.name
    if not tree.exists():
        tree.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=tree.parent) as work:
            private = {"GIT_INDEX_FILE": f"{work}/index"}
            options = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")
            git(top, *options, "read-tree", commit, **private)
            git(top, *options, "checkout-index", "--all", f"--prefix={work}/tree/", **private)
            try:
                Path(work, "tree").rename(tree)
            except OSError:
                if not tree.exists():  # else another run was first
                    raise
    return tree, tree / place.relative_to(top), commit
