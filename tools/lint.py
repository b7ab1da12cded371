"""Runs every linter, or with --format every formatter: python -m tools.lint [--format]."""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pqcycles import catalog, paths
from pqcycles.build import recipes
from pqcycles.build.toolchain import find_toolchain
from pqcycles.sources.external import crate_folder
from pqcycles.sources.layouts import ADAPTERS
from pqcycles.targets import find_target

TOOLS = Path(sys.executable).parent
OUTSIDE = paths.DATA / "tests" / "c" / "outside"
API_DEFINES = ("-DAPI_PREFIX=", "-DAPI_DETACHED=0", "-DAPI_CONTEXT=0", "-DAPI_LENGTH=size_t")
C_FOLDERS = ("impls", "harness", "counters", "tests", "tools")


def c_files(pattern: str) -> list[Path]:
    return sorted(file for name in C_FOLDERS for file in (paths.DATA / name).rglob(pattern))


def tidy_arguments() -> dict[Path, list[str]]:
    """Each file gets the flags of a build that uses it, and any other file those of all builds."""
    host = find_target("host")
    toolchain = find_toolchain(host)
    units = recipes.harness_units(host, toolchain) + recipes.pad_units(toolchain)
    for scheme in reversed(catalog.schemes().values()):
        for name, variant in scheme.family.variants.items():
            if not variant.arch or host.arch in variant.arch:
                units += recipes.variant_recipe(scheme, name, toolchain).units
    known = {unit.source: unit.arguments for unit in reversed(units)}
    kinds = ("-I", "-m", "-std", "-D_")
    common = [flag for unit in reversed(units) for flag in unit.arguments if flag.startswith(kinds)]
    others = [*dict.fromkeys(common), "-DFALCON_LOGN=9"]
    others += [f"-I{folder}" for folder in (ADAPTERS, ADAPTERS / "supplied", OUTSIDE)]
    pqclean = (
        crate_folder(catalog.baselines()["pqclean-clean"].parent, "pqcrypto-falcon") / "pqclean"
    )
    extra = {
        "nist_api.c": [
            *(f'-DAPI_{role}="{role}"' for role in ("KEYPAIR", "SIGN", "VERIFY")),
            *API_DEFINES,
        ],
        "shim.c": ["-DLOGN=9"],
        "falcon_kernels.c": [
            *("-DLOGN=9", "-DPREFIX=PQCLEAN_FALCON512_CLEAN_"),
            *(
                f"-isystem{pqclean / folder}"
                for folder in ("crypto_sign/falcon-512/clean", "common")
            ),
        ],
    }
    driver = recipes.gbench_unit(units[0])
    found = {file: known.get(file, others + extra.get(file.name, [])) for file in c_files("*.c")}
    return found | {driver.source: driver.arguments}


def commands(fix: bool) -> list[Sequence[str | Path]]:
    clang_format = TOOLS / "clang-format"
    if fix:
        return [
            [TOOLS / "ruff", "check", "--quiet", "--fix-only"],
            [TOOLS / "ruff", "format", "--quiet"],
            [clang_format, "-i", *c_files("*.[ch]"), *c_files("*.cc")],
        ]
    return [
        [TOOLS / "ruff", "check"],
        [TOOLS / "ruff", "format", "--check"],
        [TOOLS / "mypy"],
        [sys.executable, "-m", "tools.tables", "--check"],
        [clang_format, "--dry-run", "--Werror", *c_files("*.[ch]"), *c_files("*.cc")],
        *(
            [str(TOOLS / "clang-tidy"), "--quiet", str(file), "--", *arguments]
            for file, arguments in tidy_arguments().items()
        ),
    ]


def passes(command: Sequence[str | Path]) -> bool:
    done = subprocess.run(command, cwd=paths.DATA, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    fix = sys.argv[1:] == ["--format"]
    with ThreadPoolExecutor(1 if fix else os.cpu_count()) as pool:
        results = list(pool.map(passes, commands(fix)))
    print(f"{sum(results)} of {len(results)} lint commands passed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
