from numpy.random import Generator

from pqcycles.build.recipes import Recipe
from pqcycles.catalog import Scheme
from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import Document
from pqcycles.harness import Implementation
from pqcycles.oracles import Case, Kernel, Oracle
from pqcycles.oracles.sphincs import kernels, signatures, vectors
from pqcycles.oracles.sphincs.model import PARAMETERS


class Sphincs(Oracle):
    def kernels(self, scheme: Scheme) -> list[Kernel]:
        p = PARAMETERS[scheme.name]
        return [kernels.thash(p), kernels.wots_chain(p)]

    def check(self, recipe: Recipe, impl: Implementation, chance: Generator, tally: Tally) -> None:
        p, slow = PARAMETERS[recipe.scheme.name], "sign" in recipe.scheme.manifest.slow
        if recipe.foreign:
            signatures.check_parts(p, impl, signatures.fresh_signature(impl, chance), tally)
            return
        signed = signatures.check_first_record(p, impl, tally)
        signatures.check_parts(p, impl, signed, tally)
        signatures.check_contexts(p, impl, signed, slow, chance, tally)
        if not slow:
            signatures.check_false_root(p, impl, chance, tally)

    def other_version(self, scheme: Scheme, impl: Implementation, chance: Generator) -> str | None:
        p = PARAMETERS[scheme.name]
        return signatures.other_version(p, impl, chance) if impl.foreign else None

    def cases(self, document: Document) -> list[Case]:
        return vectors.cases(document)


ORACLE = Sphincs()
