"""Starting points for users' code: a working kernel, and an adapter."""

import json
import os
import re
import string
from pathlib import Path

from pqcycles.build.recipes import scheme_sources
from pqcycles.catalog import REFERENCE, Scheme
from pqcycles.errors import InputError
from pqcycles.names import look_up, slug
from pqcycles.sources import layouts, manifests
from pqcycles.sources.overlay import kernel_symbols

# A function at the top level of one of our formatted files, with the comment above it.
FUNCTION = re.compile(
    r"(?:^/\*(?:(?!\*/).)*\*/\n)?^(?:PQC_KERNEL|PQC_INLINE|static)\b"
    r"(?: __attribute__\(\(\w+\)\)|[^;{(=])*?"
    r"\b(\w+)\((?!\()[^;{]*\{\n.*?^\}\n\n?",
    re.MULTILINE | re.DOTALL,
)


def only_kernel(source: str, symbol: str) -> str:
    """The file without its other kernels, or the helpers that only they use."""
    while True:
        code = re.sub(r"/\*.*?\*/", "", source, flags=re.DOTALL)
        for function in FUNCTION.finditer(source):
            unused = len(re.findall(rf"\b{function[1]}\b", code)) == 1
            if function[1] != symbol and (unused or "PQC_KERNEL" in function[0]):
                source = source.replace(function[0], "")
                break
        else:
            return source.replace("PQC_KERNEL ", "").rstrip() + "\n"


def kernel_source(scheme: Scheme, op: str, symbol: str, variant: str | None) -> str:
    """With no variant named, it is portable and works over any base."""
    for template in (module.folder / "templates" / f"{op}.c" for module in scheme.modules):
        if variant is None and template.exists():
            return template.read_text(encoding="utf-8")
    chain = scheme.family.chain(variant or REFERENCE)
    texts = (file.read_text(encoding="utf-8") for file in scheme_sources(scheme, chain))
    return only_kernel(
        next(t for t in texts if re.search(rf"PQC_KERNEL \w+ {symbol}\(", t)), symbol
    )


def draft_kernel(scheme: Scheme, op_name: str, variant: str | None) -> str:
    offered = kernel_symbols(scheme)
    op = look_up("op", op_name, {name: name for name in scheme.ops})
    if op not in offered:
        raise InputError(f"{op} is not a kernel to replace. Choose from {', '.join(offered)}.")
    if variant is not None:
        variant = look_up("variant", variant, {name: name for name in scheme.family.variants})
    lines = [
        f"pqcycles: scheme={scheme.name} op={op}" + (f" base={variant}" if variant else ""),
        "",
        f"The contract of {offered[op]}:",
        *scheme.ops[op].contract.splitlines(),
        "",
        "Keep the function's name and type, and change the rest. No branch or address may depend",
        "on a secret. pqcycles supplies the headers. Compiler flags can go in the first line, as",
        'flags="-mfma". To check it and time it: pqcycles compare VARIANT THIS_FILE',
    ]
    comment = "/* " + "\n".join(f" * {line}".rstrip() for line in lines)[3:] + " */\n\n"
    return comment + kernel_source(scheme, op, offered[op], variant)


def write_new(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{path} exists, and is not overwritten") from None


def adapter_folder(library: Path) -> Path:
    """In the current folder, or beside the library if that would be inside it."""
    here = Path.cwd().resolve()
    name = f"{slug(library.name)}-adapter"
    return Path(name) if not here.is_relative_to(library) else library.parent / name


def draft_adapter(library: Path, out: Path | None) -> Path:
    """A folder that is missing or empty holds no library, so the draft goes there."""
    library = library.resolve()
    if library.is_file():
        raise InputError(f"{library} is a file: name the implementation's folder")
    blank = not library.exists() or not any(library.iterdir())
    out = out or (library if blank else adapter_folder(library))
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty: choose another --out")
    api = library / "api.h"
    api_text = api.read_text(errors="replace") if api.is_file() else ""
    standard = "CRYPTO_PUBLICKEYBYTES" in api_text
    stated = re.search(r'CRYPTO_ALGNAME\s+"([^"]+)"', api_text)
    name = stated[1] if stated else layouts.folder_name(library)
    known = layouts.known_scheme(name)
    suffixes = sorted({file.suffix for file in manifests.matching(library, ["*.c", "*.s", "*.S"])})
    values = {
        "scheme": known.name if known else stated[1] if stated else "falcon-512",
        "root": "../your-library" if blank else os.path.relpath(library, out.resolve()),
        "sources": [f"*{suffix}" for suffix in suffixes] or manifests.SOURCE_PATTERNS,
        "shims": [] if standard else ["shim.c"],
    }
    template = string.Template((layouts.ADAPTERS / "draft_manifest.toml").read_text())
    spelled = {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}
    write_new(out / manifests.FILE_NAME, template.substitute(spelled))

    signing = re.compile(r"\w*(keygen|keypair)\w*\s*\(")
    headers = [
        h
        for h in manifests.matching(library, ["*.h"])
        if signing.search(h.read_text(errors="replace"))
    ]
    includes = "\n".join(f'#include "{header.name}"' for header in headers)
    shim = (layouts.ADAPTERS / "draft_shim.c.in").read_text()
    write_new(
        out / "shim.c",
        shim.replace("/* HEADERS */", includes or "/* The library's headers go here. */"),
    )
    return out
