"""What can be measured, from the manifests under impls/. docs/architecture.md has the format."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from pqcycles import paths
from pqcycles.errors import InputError
from pqcycles.files import read_toml
from pqcycles.names import look_up

REFERENCE = "ref"

Statistic = Literal["median", "mean"]


class Op(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Literal["whole", "kernel"]
    timed: str
    statistic: Statistic = "median"
    items: Annotated[int, Meta(ge=1)] = 1  # per call; the figure is per item


class SchemeManifest(Struct, frozen=True, forbid_unknown_fields=True):
    level: Annotated[int, Meta(ge=1, le=5)]
    defines: dict[str, int | str] = {}


class ModuleManifest(Struct, frozen=True, forbid_unknown_fields=True):
    sources: list[str] = []
    uses: list[str] = []
    version: str = ""
    schemes: dict[str, SchemeManifest] = {}
    ops: dict[str, Op] = {}


class VariantManifest(Struct, frozen=True, forbid_unknown_fields=True):
    summary: str = ""
    fallback: str | None = None
    arch: list[str] = []
    features: list[str] = []
    flags: list[str] = []
    kernels: dict[str, list[str]] = {}


@dataclass(frozen=True, eq=False)
class Module:
    """A folder of code: a family if it has schemes, and otherwise something that families share."""

    folder: Path
    manifest: ModuleManifest
    variants: dict[str, VariantManifest]

    @property
    def name(self) -> str:
        return self.folder.name

    def with_dependencies(self) -> list["Module"]:
        found = [self]
        for module in found:
            used = (look_up("module", name, modules()) for name in module.manifest.uses)
            found += [other for other in used if other not in found]
        return found

    def chain(self, variant: str) -> list[str]:
        """The variant, and those that it falls back to."""
        chain = [variant]
        while (fallback := self.variants[chain[-1]].fallback) is not None:
            if fallback in chain or fallback not in self.variants:
                problem = "leads in a circle" if fallback in chain else "does not exist"
                raise InputError(f"{self.folder / chain[-1]}: the fallback '{fallback}' {problem}")
            chain.append(fallback)
        return chain


@dataclass(frozen=True, eq=False)
class Scheme:
    name: str
    family: Module
    manifest: SchemeManifest

    @property
    def ops(self) -> dict[str, Op]:
        used = self.family.with_dependencies()
        return {name: op for module in used for name, op in module.manifest.ops.items()}


def read_module(manifest: Path) -> Module:
    found = manifest.parent.glob("*/variant.toml")
    ordered = sorted(found, key=lambda path: (path.parent.name != REFERENCE, path))
    variants = {path.parent.name: read_toml(path, VariantManifest) for path in ordered}
    module = Module(manifest.parent, read_toml(manifest, ModuleManifest), variants)
    if module.manifest.schemes and REFERENCE not in variants:
        raise InputError(f"{manifest}: a family needs {REFERENCE}/variant.toml")
    return module


@cache
def modules() -> dict[str, Module]:
    patterns = ("*/module.toml", "common/*/module.toml")
    found = (path for root in paths.impl_roots() for p in patterns for path in sorted(root.glob(p)))
    return {module.name: module for module in map(read_module, found)}


@cache
def schemes() -> dict[str, Scheme]:
    return {
        name: Scheme(name, module, manifest)
        for module in modules().values()
        for name, manifest in module.manifest.schemes.items()
    }


def select_schemes(names: list[str]) -> list[Scheme]:
    """A family's name selects all its sets, and no name selects everything."""
    known: dict[str, list[Scheme]] = {}
    for scheme in schemes().values():
        known[scheme.name] = [scheme]
        if scheme.family.name != scheme.name:
            known.setdefault(scheme.family.name, []).append(scheme)
    chosen = [scheme for name in names for scheme in look_up("scheme", name, known)]
    return list(dict.fromkeys(chosen or schemes().values()))


def counter_summaries() -> dict[str, str]:
    """From the first line of each counter's source, so that listing needs no compiler."""
    return {
        path.stem: path.read_text(encoding="utf-8").partition("\n")[0].strip("/*. ")
        for path in sorted((paths.DATA / "counters").glob("*.c"))
    }
