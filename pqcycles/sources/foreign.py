"""A whole implementation that is not ours, built untouched."""

import ctypes
import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pqcycles import catalog, paths
from pqcycles.build import recipes
from pqcycles.build.compiling import files_digest, object_name
from pqcycles.build.recipes import Recipe, Unit
from pqcycles.catalog import Op, Scheme, VariantManifest
from pqcycles.errors import CodeError, InputError
from pqcycles.names import plain
from pqcycles.sources import Context, Source, Unavailable, external, layouts, symbols
from pqcycles.sources.instruction_sets import (
    best_variant,
    needs_more_flags,
    surely_needs_avx2,
    variant_flags,
)
from pqcycles.sources.layouts import ADAPTERS
from pqcycles.sources.manifests import Manifest, matching, source_files
from pqcycles.sources.symbols import Object

LANGUAGE = ("-std=gnu11", "-fPIC", "-fvisibility=hidden")
MAX_SOURCES = 500
OWN, SHARED, SUPPLIED = range(3)


@dataclass
class Assembly:
    """One attempt to build the code, with one set of flags."""

    context: Context
    home: Path  # the manifest's folder
    root: Path
    manifest: Manifest
    machine_flags: tuple[str, ...]
    name: str | None = None  # as api.h has it

    def __post_init__(self) -> None:
        own = (*self.manifest.flags, *self.context.toolchain.flags)
        self.flags = (*recipes.OPTIMISATION, *self.machine_flags, *own)
        self.notes = list(self.manifest.notes)
        self.units: dict[Object, Unit] = {}
        self.failures: dict[Path, str] = {}

    @cached_property
    def includes(self) -> tuple[Path, ...]:
        named = [self.root / folder for folder in self.manifest.include]
        return (self.root, *named, *layouts.shared_folders(self.root), *layouts.supplied_folders())

    def unit(self, source: Path) -> Unit:
        flags = (*LANGUAGE, *layouts.SUPERCOP_FLAGS, *self.flags)
        return Unit(self.context.toolchain.command, source, flags, self.includes)

    def shim(self, source: Path, *defines: str) -> Unit:
        unit = self.unit(source)
        ours = (ADAPTERS, paths.DATA / "impls", catalog.modules()["base"].folder)
        return replace(unit, flags=(*unit.flags, *defines), includes=(*unit.includes, *ours))

    def support(self, name: str) -> Unit:
        """Ours alone, so that none of the user's headers can shadow one."""
        includes = (ADAPTERS, *recipes.include_folders(catalog.modules()["keccak"], []))
        return replace(self.unit(ADAPTERS / name), includes=includes)

    def compile(self, units: list[Unit], rank: int, required: bool = False) -> list[Object]:
        """A file that does not compile matters only if it turns out to be needed."""
        lab, toolchain = self.context.lab, self.context.toolchain
        failures = lab.compile(dict.fromkeys(units, toolchain.version))
        self.failures |= {unit.source: message for unit, message in failures.items()}
        for unit in failures if required else ():
            raise self.compile_error(unit.source)
        made = {
            Object(lab.folder / object_name(unit), unit.source.name, rank): unit
            for unit in units
            if unit not in failures
        }
        self.units |= made
        return symbols.read_symbols(list(made), toolchain)

    def compile_error(self, source: Path) -> CodeError:
        return CodeError(f"{source.name} does not compile:\n{self.failures[source]}")

    def blame_failed_file(self, missing: set[str]) -> None:
        """Raises the compile error of a file that would have defined one of the symbols."""
        suspects = [file for file in self.failures if layouts.mentions(file, missing)]
        for file in sorted(suspects, key=lambda file: layouts.mentions(file, {"main"})):
            if not layouts.mentions(file, {"main"}):
                raise self.compile_error(file)

    def prebuilt(self) -> list[Object]:
        if not (self.manifest.build or self.manifest.libraries):
            return []
        self.root, files, note = external.own_build(
            self.context, self.root, self.manifest, self.flags
        )
        self.notes.append(note)
        objects = [
            Object(self.context.lab.folder / f"made-{files_digest([f])[:20]}.o", f.name)
            for f in files
        ]
        for file, item in zip(files, objects, strict=True):
            shutil.copyfile(file, item.path)
        return symbols.read_symbols(objects, self.context.toolchain)

    def api_shim(self, own: list[Object]) -> list[Object]:
        toolchain = self.context.toolchain
        header = layouts.read_api_header(toolchain, self.unit(self.root).arguments)
        self.name = header.name
        try:
            flags = layouts.api_flags(header, {s for item in own for s in item.defined}, toolchain)
        except CodeError:
            self.blame_failed_file({"crypto_sign_keypair", "crypto_sign", "crypto_sign_open"})
            raise
        if "-DAPI_DETACHED=0" in flags:
            self.notes.append("It has no detached calls, so its times include copying the message.")
        return self.compile([self.shim(ADAPTERS / "nist_api.c", *flags)], OWN, required=True)

    def choose(self) -> list[Object]:
        library = self.prebuilt()
        sources = source_files(self.root, self.manifest)
        if len(sources) > MAX_SOURCES:
            raise InputError(
                f"{self.root} has over {MAX_SOURCES} source files: name one implementation"
            )
        shims = [self.home / name for name in self.manifest.shims]
        library += self.compile([self.unit(file) for file in sources if file not in shims], OWN)
        units = [self.shim(file, *self.manifest.shim_flags) for file in shims]
        roots = self.compile([*units, self.support("adapter_runtime.c")], OWN, required=True)
        if not any("pqc_descriptor" in item.defined for item in roots):
            roots += self.api_shim(library + roots)
        for folder in layouts.shared_folders(self.root):
            library += self.compile(
                list(map(self.unit, matching(folder, ["*.c", "keccak*/*.c"]))), SHARED
            )
        if any(name.startswith("pqc_sponge") for item in library + roots for name in item.needed):
            library += self.compile([self.support("fips202.c")], SUPPLIED, required=True)
            self.notes.append("Its SHA-3 is the portable one of pqcycles.")
        chosen, missing = symbols.closure(roots, library)
        libc = ctypes.CDLL(None)
        self.blame_failed_file({name for name in missing if not hasattr(libc, name)})
        return chosen


class Configuration:
    """One implementation of one scheme."""

    def __init__(self, context: Context, home: Path, manifest: Manifest) -> None:
        self._context, self._home, self._manifest = context, home, manifest

    def _flag_choices(self) -> list[tuple[str, ...]]:
        """Those of the other side first; then more, for code that turns out to need them."""
        manifest, target = self._manifest, self._context.lab.target
        known = layouts.known_scheme(manifest.scheme or "")
        family = (known or next(iter(catalog.schemes().values()))).family
        best = best_variant(family, target)
        if reason := target.obstacle(VariantManifest(arch=manifest.arch)):
            raise Unavailable(reason)
        if manifest.like is not None:
            like = best if manifest.like == "best" else manifest.like
            if like not in family.variants:
                raise InputError(
                    f"{self._home}: 'like' must be best or one of {', '.join(family.variants)}"
                )
            if reason := target.obstacle(family.variants[like]):
                raise Unavailable(reason)
            return [variant_flags(family, like)]
        first = variant_flags(family, self._context.partner)
        if not first and surely_needs_avx2(matching(self._root, ["*.c", "*.h"])):
            first = variant_flags(family, best)
        return list(dict.fromkeys([first, variant_flags(family, best), ("-march=native",)]))

    @cached_property
    def _root(self) -> Path:
        manifest = self._manifest
        start = external.crate_folder(self._home, manifest.crate) if manifest.crate else self._home
        if not (root := (start / manifest.root).resolve()).is_dir():
            raise InputError(f"{self._home}: the manifest's root, {root}, is not a folder")
        return root

    @cached_property
    def _built(self) -> tuple[Assembly, list[Object], str | None]:
        for attempt, flags in enumerate(self._flag_choices()):
            assembly = Assembly(self._context, self._home, self._root, self._manifest, flags)
            try:
                chosen = assembly.choose()
            except CodeError as error:
                failure = str(error)
                if not needs_more_flags(failure):
                    break
            else:
                assembly.notes += [f"It needs {' '.join(flags)} to compile."] if attempt else []
                return assembly, chosen, None
        return assembly, [], failure

    @cached_property
    def scheme(self) -> Scheme:
        if (name := self._manifest.scheme) is not None:
            exact = (s for s in catalog.schemes().values() if plain(s.name) == plain(name))
            return next(exact, None) or catalog.own_scheme(name)
        stated = self._built[0].name
        name = stated or layouts.folder_name(self._root)
        if known := layouts.known_scheme(name):
            return known
        if stated or self._key_bytes is None:
            return catalog.own_scheme(name)
        # A folder's name says little, so nameless code is known by the sizes of its keys.
        return self._same_size or catalog.own_scheme(name, repr(self._key_bytes))

    @cached_property
    def _key_bytes(self) -> tuple[int, int] | None:
        lab = self._context.lab
        try:
            with lab.running(lab.build([self.recipe(catalog.own_scheme("?"), "")])[0]) as impl:
                return impl.public_key_bytes, impl.secret_key_bytes
        except CodeError:
            return None

    @property
    def _same_size(self) -> Scheme | None:
        ours = catalog.schemes().values()
        return next((s for s in ours if s.manifest.key_bytes == self._key_bytes), None)

    @cached_property
    def lookalike(self) -> Scheme | None:
        """If it does not build, any scheme will do to say so."""
        if self._manifest.scheme is not None or self.scheme.is_ours:
            return None
        return self._same_size if self._key_bytes else next(iter(catalog.schemes().values()))

    def fits(self, scheme: Scheme) -> bool:
        broken = self._manifest.scheme is None and not self.scheme.is_ours and not self._key_bytes
        return broken or scheme in (self.scheme, self.lookalike)

    def recipe(self, scheme: Scheme, label: str) -> Recipe:
        assembly, chosen, error = self._built
        manifest = self._manifest
        own_format = manifest.own_format or not scheme.is_ours
        caveat = ["It has formats of its own, so it is checked only against itself."] * (
            own_format and not error
        )
        extra = {name: op for name, op in manifest.ops.items() if name not in scheme.ops}
        return Recipe(
            scheme,
            label,
            self._context.toolchain,
            assembly.flags,
            tuple(assembly.units[item] for item in chosen if item in assembly.units),
            objects=tuple(item.path for item in chosen if item not in assembly.units),
            link_flags=tuple(manifest.link),
            foreign=True,
            own_format=own_format,
            extra_ops={
                name: Op(op.kind, op.timed, op.statistic, input_bytes=op.input_bytes)
                for name, op in extra.items()
            },
            notes=(*assembly.notes, *caveat),
            error=error,
        )


class Foreign(Source):
    def __init__(self, context: Context, home: Path, manifests: dict[str, Manifest]) -> None:
        self._label = context.label
        self._parts = {name: Configuration(context, home, m) for name, m in manifests.items()}

    def claims(self) -> list[Scheme]:
        return [part.scheme for part in self._parts.values()]

    def lookalike(self) -> Scheme | None:
        return next((part.lookalike for part in self._parts.values() if part.lookalike), None)

    def recipes(self, scheme: Scheme) -> list[Recipe]:
        parts = self._parts.items()
        found = {name: p for name, p in parts if p.fits(scheme)}
        return [
            part.recipe(scheme, self._label if len(found) == 1 else f"{self._label}:{name}")
            for name, part in found.items()
        ]
