from numpy.random import Generator

from pqcycles.build.recipes import Recipe
from pqcycles.catalog import Scheme
from pqcycles.checks.signatures import flipped
from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import Document
from pqcycles.harness import Implementation
from pqcycles.oracles import Case, Kernel, Oracle
from pqcycles.oracles.hawk import kernels, keys, model, signatures, vectors
from pqcycles.oracles.hawk.model import PARAMETERS
from pqcycles.oracles.hawk.signatures import TAPE_BYTES

KEYS = 4


class Hawk(Oracle):
    def kernels(self, scheme: Scheme) -> list[Kernel]:
        return kernels.all_kernels(PARAMETERS[scheme.name])

    def check(self, recipe: Recipe, impl: Implementation, chance: Generator, tally: Tally) -> None:
        p = PARAMETERS[recipe.scheme.name]
        for _ in range(KEYS):
            pk, sk = impl.keygen(chance.bytes(TAPE_BYTES))
            tally.expect_none(keys.defect(p, pk, sk), "keygen makes a bad key")
            message, tape = chance.bytes(int(chance.integers(300))), chance.bytes(TAPE_BYTES)
            signature = impl.sign(sk, message, tape)
            step = model.rejection(p, pk, message, signature)
            tally.expect(step is None, f"the specification rejects a signature at {step}")
            if tally.failures:
                return
            if other := signatures.mirrored(p, pk, message, signature):
                tally.expect(not impl.verify(pk, message, other), "verify ignores sym-break")
            if not impl.foreign:
                signatures.check_exact(p, impl, sk, message, tape, tally)
        if impl.foreign:
            signatures.check_distribution(p, impl, pk, sk, chance, tally)
            return
        vectors.check_first_record(p, impl, tally)
        signatures.check_crafted(p, impl, tally)
        for name, bit in (("F", 8 * p.seed_bytes), ("G", 8 * p.seed_bytes + 2 * p.n - 1)):
            refused = impl.try_sign(flipped(sk, bit), message, tape) is None
            tally.expect(refused, f"sign takes a key with a bit of {name} flipped")

    def detach(self, scheme: Scheme, impl: Implementation, message: bytes, native: bytes) -> bytes:
        """Hawk's signed message has the message first."""
        return native[len(message) :] if impl.holds_message else native

    def attach(
        self, scheme: Scheme, impl: Implementation, message: bytes, signature: bytes
    ) -> bytes | None:
        return message + signature if impl.holds_message else signature

    def cases(self, document: Document) -> list[Case]:
        return vectors.cases(document)


ORACLE = Hawk()
