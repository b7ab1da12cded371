"""Keys and signatures pass between an implementation and `ref`, or the message says why not."""

from dataclasses import dataclass

from numpy.random import Generator

from pqcycles import catalog, oracles
from pqcycles.build.recipes import Recipe
from pqcycles.catalog import Scheme
from pqcycles.checks.signatures import TAPE_BYTES
from pqcycles.checks.tally import Tally
from pqcycles.harness import Implementation

ATTEMPTS = 8
OWN_FORMAT_HINT = "To measure it all the same, set own_format = true in a manifest."


@dataclass(frozen=True)
class Translated(Implementation):
    """Speaks in our detached signatures, whatever envelope or padding the code uses."""

    scheme: Scheme | None = None

    def native(self, message: bytes, signature: bytes) -> bytes | None:
        assert self.scheme is not None
        return oracles.of_module(self.scheme.family).attach(self.scheme, self, message, signature)

    def sign_on(
        self, sk: bytes, message: bytes, tape: bytes, op: str = "sign"
    ) -> tuple[bytes | None, bytes]:
        assert self.scheme is not None
        made, updated = super().sign_on(sk, message, tape, op)
        oracle = oracles.of_module(self.scheme.family)
        return made and oracle.detach(self.scheme, self, message, made), updated

    def verify(self, pk: bytes, message: bytes, signature: bytes) -> bool:
        native = self.native(message, signature)
        return native is not None and super().verify(pk, message, native)


def translated(impl: Implementation, scheme: Scheme) -> Translated:
    return Translated(**vars(impl), scheme=scheme)


def passes(
    owner: Implementation, signer: Implementation, verifier: Implementation, chance: Generator
) -> bool:
    pk, sk = owner.some_key(chance.bytes(TAPE_BYTES))
    for _ in range(ATTEMPTS):
        message = chance.bytes(59)
        if (signature := signer.try_sign(sk, message, chance.bytes(TAPE_BYTES))) is None:
            return False
        # Now and then a signature is too long for a padded format.
        if not isinstance(verifier, Translated) or verifier.native(message, signature) is not None:
            return verifier.verify(pk, message, signature)
    return False


def same_sizes(scheme: Scheme, impl: Implementation) -> Scheme | None:
    sizes = impl.public_key_bytes, impl.secret_key_bytes
    relatives = (s for s in catalog.schemes().values() if s.family is scheme.family)
    return next((s for s in relatives if s.manifest.key_bytes == sizes), None)


def check_exchange(
    recipe: Recipe, impl: Implementation, reference: Implementation, chance: Generator, tally: Tally
) -> None:
    """`impl` is known to agree with itself."""
    scheme, shared = recipe.scheme, recipe.shares_secret_keys
    ours = f"{scheme.name} {scheme.version}".strip()
    sizes = [f"{x.public_key_bytes} and {x.secret_key_bytes}" for x in (impl, reference)]
    if impl.public_key_bytes != reference.public_key_bytes or (shared and sizes[0] != sizes[1]):
        problem = f"its keys have {sizes[0]} bytes, and those of {ours} have {sizes[1]}"
        if twin := same_sizes(scheme, impl):
            problem += f"; they fit {twin.name}, version {twin.version}"
        tally.expect(False, f"version mismatch: {problem}. {OWN_FORMAT_HINT}")
        return
    if how := oracles.of_module(scheme.family).other_version(scheme, impl, chance):
        tally.expect(False, f"version mismatch: {how}, and ours is {ours}. {OWN_FORMAT_HINT}")
        return
    accepted, accepts = (
        passes(impl, impl, reference, chance),
        passes(reference, reference, impl, chance),
    )
    if not accepted and not accepts:
        tally.expect(
            False,
            "version mismatch: it agrees with itself, but it and ref reject each other's "
            f"signatures, so it hashes or encodes differently from {ours}. {OWN_FORMAT_HINT}",
        )
        return
    bug = "a bug, since it agrees with ref otherwise"
    tally.expect(accepted, f"{bug}: ref rejects its signatures")
    tally.expect(accepts, f"{bug}: it rejects ref's signatures")
    if accepted and accepts and shared and "sign" not in scheme.manifest.slow:
        tally.expect(
            passes(reference, impl, reference, chance), f"{bug}: it cannot sign with ref's key"
        )
        tally.expect(passes(impl, reference, impl, chance), f"{bug}: ref cannot sign with its key")
