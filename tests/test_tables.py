"""The generators of constants, against the specification and against planted faults."""

import pytest

from pqcycles.oracles.falcon import model
from tools.tables import falcon_ntt, falcon_sampling


def test_the_derived_rcdt_is_the_specifications():
    assert tuple(falcon_sampling.rcdt()) == model.RCDT


def run_schedule(masks, inverse):
    bounds = [falcon_ntt.Q - 1] * 2 ** len(masks)
    for layer in sorted(range(len(masks)), reverse=not inverse):
        bounds = falcon_ntt.layer_bounds(bounds, layer, masks[layer], inverse)
        falcon_ntt.require(max(bounds))
    return falcon_ntt.require(max(bounds), falcon_ntt.Q - 1 if inverse else 2**15 - 1)


@pytest.mark.parametrize("inverse", [False, True])
def test_the_proof_fails_without_any_one_reducing_layer(inverse):
    masks = falcon_ntt.schedule(9, inverse)
    assert run_schedule(masks, inverse) < 2**15
    for layer in (layer for layer, mask in enumerate(masks) if mask):
        with pytest.raises(OverflowError):
            run_schedule([*masks[:layer], 0, *masks[layer + 1 :]], inverse)
