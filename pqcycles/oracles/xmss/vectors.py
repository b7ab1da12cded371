"""XMSS's known answers: built in, and from files."""

import hashlib
import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from pqcycles.checks.tally import Tally
from pqcycles.checks.vectors import Document, Record
from pqcycles.errors import InputError
from pqcycles.harness import Harness, Implementation
from pqcycles.oracles import Case
from pqcycles.oracles.xmss.model import KEY_HEAD, PARAMETERS, N, Parameters

# From tests/KATs/sig_stfl/xmss/ of open-quantum-safe/liboqs at 8979276: the seeds and the message,
# and for each height the SHA-256 of the public key followed by the first signature.
SEEDS = bytes.fromhex(
    "061550234D158C5EC95595FE04EF7A25767F2E24CC2BC479D09D86DC9ABCFDE7"
    "056A8C266F9EF97ED08541DBD2E1FFA19810F5392D076276EF41277C3AB6E94A"
    "04562AD35E8ECAFAAFDA16981CDAA147606BEEA62801342AF13C8B5535F72F94"
)
MESSAGE = bytes.fromhex("B338DD755D5618C464AB331F14DE3DD4A358BBA00D28FB35236741E902F7B248CE")
DIGESTS = {
    10: "51bc48635bac6a29f6350ee62585a8753091e826359354d90d56c2b09a412250",
    16: "6097c76e033c5bc11ab05e97afe8410b36e7f738a3dfa3e73867f40e89bdb88a",
}

# Files share their keys, and a key can take a minute.
MADE: WeakKeyDictionary[Harness, dict[bytes, tuple[bytes, bytes]]] = WeakKeyDictionary()


def key_from(impl: Implementation, seeds: bytes) -> tuple[bytes, bytes]:
    made = MADE.setdefault(impl.harness, {})
    if seeds not in made:
        made[seeds] = impl.keygen(seeds)
    return made[seeds]


def check_built_in(p: Parameters, impl: Implementation, tally: Tally) -> None:
    pk, sk = impl.keygen(SEEDS)
    found = hashlib.sha256(pk + impl.sign(sk, MESSAGE, b"")).hexdigest()
    tally.expect(found == DIGESTS[p.height], "the known seeds give another key or signature")


@dataclass(frozen=True)
class Answers:
    """One key, and signatures by it. `head` is what the file gives of the secret key."""

    pk: bytes
    head: bytes
    signed: list[tuple[bytes, bytes]]

    def check(self, impl: Implementation, tally: Tally) -> None:
        for message, signature in self.signed:
            at = f"at index {int.from_bytes(signature[:4])}"
            tally.expect(impl.verify(self.pk, message, signature), f"verify rejects that {at}")
            accepted = impl.verify(self.pk, message + b"!", signature)
            tally.expect(not accepted, f"verify accepts another message {at}")
        if self.head and not impl.foreign:
            self._reproduce(impl, tally)

    def _reproduce(self, impl: Implementation, tally: Tally) -> None:
        _, _, sk_seed, sk_prf, _, seed = KEY_HEAD.unpack(self.head)
        pk, sk = key_from(impl, sk_seed + sk_prf + seed)
        tally.expect(pk == self.pk, "these seeds give another public key")
        tally.expect(sk[8 : KEY_HEAD.size] == self.head[8:], "these seeds give another secret key")
        for message, signature in sorted(self.signed, key=lambda pair: pair[1]):
            index = int.from_bytes(signature[:4])
            for _ in range(index - int.from_bytes(sk[4:8])):
                sk = impl.sign_on(sk, b"", b"")[1]
            made = impl.try_sign(sk, message, b"")
            tally.expect(made == signature, f"sign gives another signature at index {index}")


def signed_pair(p: Parameters, record: Record, message: bytes, data: bytes) -> tuple[bytes, bytes]:
    signature, rest = data[: p.signature_bytes], data[p.signature_bytes :]
    if len(signature) != p.signature_bytes or rest not in (b"", message):
        raise InputError(
            f"{record.where}: a signature has {p.signature_bytes} bytes, not {len(data)}"
        )
    if (index := int.from_bytes(signature[:4])) >= 2**p.height:
        raise InputError(f"{record.where}: the signature's index, {index}, is beyond the tree")
    return message, signature


def from_json(p: Parameters, document: Document) -> Answers:
    top = Record(str(document.path), document.json)
    pk, seeds = top.hex("pk"), [top.hex(name) for name in ("SK_SEED", "SK_PRF", "PUB_SEED")]
    if any(len(seed) != N for seed in seeds):
        raise InputError(f"{top.where}: each seed must have {N} bytes")
    head = KEY_HEAD.pack(p.oid, 0, seeds[0], seeds[1], pk[4 : 4 + N], seeds[2])
    return Answers(
        pk, head, [signed_pair(p, r, r.hex("msg"), r.hex("sig")) for r in document.records]
    )


def from_assignments(p: Parameters, document: Document) -> list[Answers]:
    """The keys stand before the records that use them."""
    found: list[Answers] = []
    for record in document.records:
        if "pk" in record or not found:
            head = record.hex("sk")[: KEY_HEAD.size] if "sk" in record else b""
            if len(head) not in (0, KEY_HEAD.size):
                raise InputError(f"{record.where}: 'sk' is cut off")
            found.append(Answers(record.hex("pk"), head, []))
        if "count" in record or "sm" in record:
            pair = record.sized("msg", "mlen"), record.sized("sm", "smlen")
            found[-1].signed.append(signed_pair(p, record, *pair))
    return found


def parameters_of(document: Document) -> Parameters | None:
    """By the file's title, or else by the OID of its first key."""
    if named := re.search(r"xmss\W*sha2[\W_]*(10|16)[\W_]*256", document.title, re.IGNORECASE):
        return PARAMETERS[f"xmss-sha2-{named[1]}-256"]
    keys = [str(r.fields["pk"]) for r in document.records[:1] if "pk" in r]
    sized = [key for key in keys if len(key) == 2 * (4 + 2 * N)]
    return next((p for p in PARAMETERS.values() for k in sized if k[:8] == f"{p.oid:08}"), None)


def cases(document: Document) -> list[Case]:
    if (p := parameters_of(document)) is None:
        return []
    keys = from_assignments(p, document) if document.json is None else [from_json(p, document)]
    if not all(key.signed or key.head for key in keys):
        raise InputError(f"{document.path}: a key has neither signatures nor 'sk'")
    return [Case(p.name, str(document.path), key.check) for key in keys]
