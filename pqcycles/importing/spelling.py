"""Our names for what others call Falcon512, Signing or REF. Other names stay as they are."""

from functools import cache

from pqcycles import catalog
from pqcycles.names import plain

WHOLE_OPS = {
    "keygen": ["keypair", "key generation", "key gen", "gen key", "sign keypair"],
    "sign": ["signing", "signature", "signature generation"],
    "verify": ["verification", "verifying", "signature verification", "open", "sign open"],
}
USUAL_VARIANTS = ["clean", "opt", "sse2", "avx512", "neon", "aarch64", "rvv", "m4", "m4f", "m7"]


@cache
def schemes() -> dict[str, str]:
    """By plain spelling, as are the ops and variants."""
    found: dict[str, str] = {}
    for scheme in catalog.schemes().values():
        endings = ["", "simple"] if scheme.name.startswith("sphincs") else [""]
        for name in (scheme.name, *scheme.manifest.aliases):
            found |= {plain(name) + ending: scheme.name for ending in endings}
    return found


@cache
def ops() -> dict[str, str]:
    own = {plain(op): op for module in catalog.modules().values() for op in module.manifest.ops}
    return {plain(name): op for op, names in WHOLE_OPS.items() for name in names} | own


@cache
def variants() -> dict[str, str]:
    own = [name for module in catalog.modules().values() for name in module.variants]
    found = {plain(name): name for name in (*own, *catalog.baselines(), *USUAL_VARIANTS)}
    return found | {"reference": catalog.REFERENCE}


def scheme(name: str) -> str:
    return schemes().get(plain(name), name)


def op(name: str) -> str:
    return ops().get(plain(name), name)


def variant(name: str) -> str:
    """Punctuation counts here: avx2+ is not avx2."""
    return variants().get(name.casefold().replace("-", ""), name)


def family(name: str) -> catalog.Module | None:
    """Also of a set that we lack, since hawk256 is as withdrawn as the rest."""
    if name in catalog.schemes():
        return catalog.schemes()[name].family
    return next((m for m in catalog.modules().values() if plain(name).startswith(m.name)), None)
