from numpy.random import Generator

from pqcycles.catalog import Scheme
from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import Document
from pqcycles.harness import Implementation
from pqcycles.oracles import Case, Kernel, Oracle
from pqcycles.oracles.falcon import distributions, encodings, kernels, vectors
from pqcycles.oracles.falcon.model import PARAMETERS


class Falcon(Oracle):
    def kernels(self, scheme: Scheme) -> list[Kernel]:
        return kernels.all_kernels(PARAMETERS[scheme.name])

    def check(self, scheme: Scheme, impl: Implementation, chance: Generator, tally: Tally) -> None:
        p = PARAMETERS[scheme.name]
        vectors.check_built_in(p, impl, tally)
        encodings.check_keys(p, impl, chance, tally)
        encodings.check_signatures(p, impl, chance, tally)
        if "sampler-z" in impl.kernels:
            distributions.check_sampler(p, impl, chance, tally)
        for op in impl.signers:
            distributions.check_signer(p, impl, op, chance, tally)

    def cases(self, document: Document) -> list[Case]:
        return vectors.cases(document)


ORACLE = Falcon()
