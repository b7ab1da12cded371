"""The FFT's roots of unity, correctly rounded."""

import mpmath

from tools.tables.c_source import array, bit_reverse


def root(node: int) -> tuple[str, str]:
    """Node 1 has the square root of i. Nodes 2k and 2k + 1 have those of +- node k's root."""
    depth = node.bit_length() - 1
    with mpmath.workprec(200):
        turns = mpmath.mpf(4 * bit_reverse(node - 2**depth, depth) + 1) / 2 ** (depth + 2)
        return float(mpmath.cospi(turns)).hex(), float(mpmath.sinpi(turns)).hex()


def headers() -> dict[str, list[str]]:
    full = [("0.0", "0.0"), *map(root, range(1, 512))]
    even = [full[1], *full[2::2]]
    return {
        "common/fft/fft_roots.h": [
            '#include "fpr.h"',
            array("fpc FFT_ROOTS[512]", (f"{{FPR_INIT({x}),FPR_INIT({y})}}" for x, y in full)),
        ],
        "common/fft/avx2/fft_roots_avx2.h": [
            array("_Alignas(64) double EVEN_ROOTS_RE[256]", (x for x, _ in even)),
            array("_Alignas(64) double EVEN_ROOTS_IM[256]", (y for _, y in even)),
        ],
    }
