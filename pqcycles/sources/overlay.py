"""A user's kernels, linked over one of our variants in place of its own."""

import re
from dataclasses import replace
from pathlib import Path

from pqcycles import catalog
from pqcycles.build.compiling import object_name, read_source
from pqcycles.build.recipes import Recipe, Unit, include_folders, variant_recipe
from pqcycles.build.toolchain import split_words
from pqcycles.catalog import Scheme
from pqcycles.errors import InputError
from pqcycles.names import look_up
from pqcycles.sources import Context, Source, Unavailable, symbols
from pqcycles.sources.instruction_sets import best_variant, needs_more_flags
from pqcycles.sources.manifests import Manifest

DIRECTIVE = re.compile(r"pqcycles:((?: +\w+=(?:\"[^\"\n]*\"|[^\s*]+))+)")
DIRECTIVE_KEYS = {key: key for key in ("scheme", "op", "base", "flags")}
SOURCE_SUFFIXES = (".c", ".s", ".S")


def text_of(files: list[Path]) -> str:
    return "\n".join(read_source(file).decode(errors="replace") for file in files)


def kernel_symbols(scheme: Scheme) -> dict[str, str]:
    return {name: op.symbol for name, op in scheme.ops.items() if op.symbol}


def schemes_with_kernels_in(text: str) -> list[Scheme]:
    words = set(re.findall(r"\w+", text))
    return [
        scheme
        for scheme in catalog.schemes().values()
        if any({symbol, f"_{symbol}"} & words for symbol in kernel_symbols(scheme).values())
    ]


def read_directives(text: str) -> dict[str, str]:
    """From comments such as `pqcycles: scheme=falcon-512 base=avx2`."""
    words = (word for line in DIRECTIVE.findall(text) for word in split_words("pqcycles:", line))
    pairs = (word.split("=", 1) for word in words)
    return {look_up("setting", key, DIRECTIVE_KEYS): value for key, value in pairs}


class Overlay(Source):
    def __init__(
        self, context: Context, place: Path, files: list[Path], manifest: Manifest
    ) -> None:
        self._context, self._place, self._files, self._manifest = context, place, files, manifest
        self._text = text_of(files)
        self._directives = read_directives(self._text)
        self._folder = place if place.is_dir() else place.parent

    def claims(self) -> list[Scheme]:
        """A file is for one scheme, and a folder for all of its family, unless they say."""
        if named := self._manifest.scheme or self._directives.get("scheme"):
            return catalog.select_schemes([named])
        found = schemes_with_kernels_in(self._text) or catalog.select_schemes([])[:1]
        return (
            [s for s in found if s.family is found[0].family] if self._place.is_dir() else found[:1]
        )

    def _base(self, scheme: Scheme) -> str:
        family, context = scheme.family, self._context
        if named := self._manifest.base or self._directives.get("base"):
            base = look_up("base variant", named, {name: name for name in family.variants})
        elif context.partner is not None and context.partner in family.variants:
            base = context.partner
        else:
            base = best_variant(family, context.lab.target)
        if reason := context.lab.target.obstacle(family.variants[base]):
            raise Unavailable(f"its base {base} cannot run: {reason}")
        return base

    def _own_units(
        self, model: Unit, spare: tuple[Path, ...], added: tuple[str, ...]
    ) -> list[Unit]:
        """With PQC_KERNEL empty, a copy of one of our files replaces the original too."""
        flags = (*model.flags, "-std=gnu11", "-DPQC_KERNEL=", *added)
        includes = (
            *model.includes,
            self._folder,
            *(self._folder / x for x in self._manifest.include),
            *(folder for folder in spare if folder not in model.includes),
        )
        return [Unit(model.compiler, file, flags, includes) for file in self._files]

    def _defined(self, units: list[Unit]) -> set[str]:
        lab = self._context.lab
        objects = [symbols.Object(lab.folder / object_name(unit), "") for unit in units]
        return {
            name
            for item in symbols.read_symbols(objects, self._context.toolchain)
            for name in item.defined
        }

    def _require_no_shadowing(self, base: Recipe) -> None:
        """A changed copy of one of our headers would reach the user's files but not ours."""
        for header in self._folder.glob("*_backend.h"):
            ours = (f / header.name for f in base.units[0].includes if (f / header.name).exists())
            if (original := next(ours, None)) and read_source(original) != read_source(header):
                raise InputError(
                    f"{header} differs from the base variant's. Name its variant as the base, or "
                    "make the folder a variant of its own: see docs/architecture.md."
                )

    def recipes(self, scheme: Scheme) -> list[Recipe]:
        context = self._context
        if scheme.family not in [claimed.family for claimed in self.claims()]:
            return []
        base = variant_recipe(scheme, self._base(scheme), context.toolchain)
        self._require_no_shadowing(base)
        stated = (*self._manifest.flags, *split_words("flags=", self._directives.get("flags", "")))
        # A kernel that started as a copy of the best variant's needs its headers and flags.
        family = scheme.family
        best_name = best_variant(family, context.lab.target)
        best, spare = family.flags(best_name), include_folders(family, family.chain(best_name))
        for added in dict.fromkeys([stated, (*best, *stated), ("-march=native", *stated)]):
            own = self._own_units(base.units[0], spare, added)
            failures = context.lab.compile(
                dict.fromkeys([*own, *base.units], context.toolchain.version)
            )
            if not any(map(needs_more_flags, failures.values())):
                break
        recipe = replace(base, variant=context.label, units=(*own, *base.units))
        if failures:
            return [recipe]  # building it will give the compiler's lines

        replaced = self._defined(own) & self._defined(list(base.units))
        offered = kernel_symbols(scheme)
        promised = offered.get(self._directives.get("op", ""))
        if not replaced or (promised and promised not in replaced):
            wanted = promised or f"any kernel, such as {', '.join(offered.values())}"
            return [replace(recipe, error=f"missing symbol: it does not define {wanted}")]
        groups = [g for m in scheme.family.with_dependencies() for g in m.manifest.groups]
        note = f"It is {base.variant}, with its own {', '.join(sorted(replaced))}"
        return [
            replace(
                recipe,
                base=base.variant,
                replaces=tuple(op for op, symbol in offered.items() if symbol in replaced),
                unchecked=frozenset(
                    op for g in groups if set(g.symbols) <= replaced for op in g.frees
                ),
                notes=(note + (f", compiled with {' '.join(added)} added." if added else "."),),
            )
        ]
