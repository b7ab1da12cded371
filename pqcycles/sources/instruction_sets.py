"""Which machine flags users' code gets."""

import re
from pathlib import Path

from pqcycles.build.compiling import read_source
from pqcycles.catalog import Module
from pqcycles.targets import Target

MISSING_FEATURE = re.compile(
    r"target specific option|target feature|needs isa option|__builtin_ia32"
    r"|(implicit declaration of|undeclared) function .?_mm|#error.*(AVX|SSE|AES|BMI)",
    re.IGNORECASE,
)


def variant_flags(family: Module, variant: str | None, target: Target) -> tuple[str, ...]:
    known = variant is not None and variant in family.variants
    return family.flags(str(variant), target.features) if known else ()


def needs_more_flags(compiler_messages: str) -> bool:
    return MISSING_FEATURE.search(compiler_messages) is not None


def surely_needs_avx2(files: list[Path]) -> bool:
    """Saves a compilation that is bound to fail."""
    text = b"".join(map(read_source, files))
    return b"_mm256_" in text and not re.search(rb"target\s*\(|#\s*(el)?if.*AVX", text)
