"""What the NIST, PQClean, SUPERCOP and pqm4 layouts have in common, and what they expect of us."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pqcycles import catalog, paths
from pqcycles.build.compiling import read_source
from pqcycles.build.toolchain import Toolchain
from pqcycles.errors import CodeError
from pqcycles.files import write_atomically
from pqcycles.names import plain
from pqcycles.sources.symbols import symbol_prefix

ADAPTERS = paths.DATA / "impls" / "adapters"
SUPERCOP_FLAGS = (
    "-DCRYPTO_NAMESPACE(name)=own_##name",
    "-DCRYPTO_SHARED_NAMESPACE(name)=shared_##name",
)
DRAFT_HINT = "For another layout, 'pqcycles new --adapter FOLDER' drafts a manifest."


def shared_folders(root: Path) -> list[Path]:
    """Three levels up, PQClean and mupq have common/, pqm4 has mupq/, and SUPERCOP cryptoint/."""
    top = root.resolve().parent.parent.parent
    signs = ("mupq/common/fips202.h", "common/fips202.h", "cryptoint/crypto_int32.h")
    return [(top / sign).parent for sign in signs if (top / sign).is_file()][:1]


def supplied_folders() -> list[Path]:
    """Our stand-ins for a harness's headers, with SUPERCOP's integer types, and the shims' own."""
    types = paths.cache_dir() / "supercop"
    for name in (f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)):
        lines = [
            "#pragma once",
            '#include "crypto_int.h"',
            f"PQC_CRYPTO_INT(crypto_{name}, {name}_t)\n",
        ]
        if read_source(header := types / f"crypto_{name}.h") != (text := "\n".join(lines).encode()):
            write_atomically(header, text)
    return [ADAPTERS / "supplied", types]


@dataclass(frozen=True)
class ApiHeader:
    prefix: str
    name: str | None  # CRYPTO_ALGNAME
    text: str  # preprocessed


def read_api_header(toolchain: Toolchain, arguments: list[str]) -> ApiHeader:
    def preprocess(source: str, *options: str) -> str:
        done = subprocess.run(
            [*toolchain.command, *arguments, "-E", "-P", *options, "-x", "c", "-"],
            input=f"#include <stddef.h>\n#include <stdint.h>\n#include <api.h>\n{source}",
            capture_output=True,
            errors="replace",
            check=False,
        )
        if done.returncode != 0:
            raise CodeError(f"api.h does not compile:\n{done.stderr.strip()[:1000]}")
        return done.stdout

    prefixes = re.findall(r"#define (\w*)CRYPTO_PUBLICKEYBYTES ", preprocess("", "-dM"))
    if not prefixes:
        raise CodeError(f"api.h does not define CRYPTO_PUBLICKEYBYTES. {DRAFT_HINT}")
    prefix = min(prefixes, key=len)
    text, _, name = preprocess(f"pqc_name_follows {prefix}CRYPTO_ALGNAME").partition(
        "pqc_name_follows"
    )
    return ApiHeader(prefix, "".join(re.findall(r'"([^"]*)"', name)) or None, text)


def api_flags(header: ApiHeader, defined: set[str], toolchain: Toolchain) -> tuple[str, ...]:
    """The defines of nist_api.c. Detached calls are used where the code has them."""
    stems = sorted(
        (name.removesuffix("_keypair") for name in defined if name.endswith("_keypair")),
        key=lambda stem: (not stem.endswith("crypto_sign"), stem),
    )
    styles = [("_signature", "_verify"), ("_signature_ctx", "_verify_ctx"), ("", "_open")]
    found = [
        (stem, *style) for stem in stems for style in styles if {stem + s for s in style} <= defined
    ]
    if not found:
        stem = stems[0] if stems else f"{header.prefix}crypto_sign"
        missing = [
            stem + suffix for suffix in ("_keypair", "", "_open") if stem + suffix not in defined
        ]
        raise CodeError(f"missing symbol: no file defines {' or '.join(missing)}. {DRAFT_HINT}")
    stem, sign, verify = found[0]
    declared = re.search(rf"\b{stem}{sign}\s*\(([^)]*)\)", header.text)
    parameters = declared[1] if declared else ""
    names = {"KEYPAIR": "_keypair", "SIGN": sign, "VERIFY": verify}
    return (
        *(f'-DAPI_{role}="{symbol_prefix(toolchain)}{stem}{end}"' for role, end in names.items()),
        f"-DAPI_PREFIX={header.prefix}",
        f"-DAPI_DETACHED={int(bool(sign))}",
        f"-DAPI_CONTEXT={int(sign.endswith('_ctx') or parameters.count(',') == 6)}",
        f"-DAPI_LENGTH={'size_t' if 'size_t' in parameters else 'unsigned long long'}",
    )


def known_scheme(name: str) -> catalog.Scheme | None:
    """Falcon-padded-512 and falcon512dyn are both falcon-512."""
    for scheme in catalog.schemes().values():
        for spelling in (scheme.name, *scheme.manifest.aliases):
            words = re.findall(r"[a-z]+|\d+", spelling.casefold())
            if re.search(r"(?:padded)?".join(words) + r"(?!\d)", plain(name)):
                return scheme
    return None


def folder_name(root: Path) -> str:
    """With no CRYPTO_ALGNAME: in crypto_sign/SCHEME/IMPLEMENTATION, the folder above names it."""
    root = root.resolve()
    nested = root.parent.parent.name == "crypto_sign" or known_scheme(root.parent.name)
    return root.parent.name if nested and not known_scheme(root.name) else root.name


def mentions(file: Path, symbols: set[str]) -> bool:
    """Whether the file may define one of them, whatever prefix a macro gives it."""
    words = set(re.findall(r"\b(\w{4,})\s*[(:\[]", read_source(file).decode(errors="replace")))
    return any(symbol.endswith(word) for symbol in symbols for word in words)


def functions_in(file: Path) -> set[str]:
    """Those that a C file seems to export. Only for a file that does not compile."""
    text = read_source(file).decode(errors="replace")
    heads = re.findall(r"^(?=\w)([\w\s*]*?)\b(\w+)\s*\([^;{}()]*\)\s*\{", text, re.MULTILINE)
    return {name for before, name in heads if "static" not in before.split()}
