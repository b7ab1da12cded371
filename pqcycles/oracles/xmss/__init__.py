from numpy.random import Generator

from pqcycles.build.recipes import Recipe
from pqcycles.catalog import Scheme
from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import Document
from pqcycles.harness import Implementation
from pqcycles.oracles import Case, Kernel, Oracle
from pqcycles.oracles.xmss import kernels, state, vectors
from pqcycles.oracles.xmss.model import PARAMETERS

WALKED_INDICES = 34  # into the second right node of level 4


class Xmss(Oracle):
    def kernels(self, scheme: Scheme) -> list[Kernel]:
        return kernels.KERNELS

    def check(self, recipe: Recipe, impl: Implementation, chance: Generator, tally: Tally) -> None:
        p = PARAMETERS[recipe.scheme.name]
        state.check_walk(p, impl, WALKED_INDICES, chance, tally)
        state.check_range(p, impl, chance, tally)

    def check_slow_keygen(self, scheme: Scheme, impl: Implementation, tally: Tally) -> None:
        if not impl.foreign:
            vectors.check_built_in(PARAMETERS[scheme.name], impl, tally)

    def cases(self, document: Document) -> list[Case]:
        return vectors.cases(document)


ORACLE = Xmss()
