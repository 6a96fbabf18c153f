"""Solana's and folly's lattice hashes. A multiset is a list of (multiplicity, element)."""

import functools
import struct

from models.blake import blake2xb, blake3

SOLANA = "solana-lthash"
# The bits of a counter, and the bytes of the state.
SCHEMES = {
    SOLANA: (16, 2048),
    "folly-lthash16": (16, 2048),
    "folly-lthash20": (20, 2688),
    "folly-lthash32": (32, 4096),
}
# Where the counters start in each little-endian 64-bit word.
OFFSETS = {16: (0, 16, 32, 48), 20: (0, 21, 42), 32: (0, 32)}


@functools.cache
def _term(scheme, element, key):
    bits, size = SCHEMES[scheme]
    output = blake3(element, size) if scheme == SOLANA else blake2xb(element, size, key)
    words = struct.unpack(f"<{size // 8}Q", output)
    return [(word >> at) % 2**bits for word in words for at in OFFSETS[bits]]


def saved(scheme, multiset, key=b""):
    bits, size = SCHEMES[scheme]
    totals = [0] * (size // 8 * len(OFFSETS[bits]))
    for count, element in multiset:
        totals = [x + count * y for x, y in zip(totals, _term(scheme, element, key), strict=True)]
    counters = iter(totals)
    words = [sum(next(counters) % 2**bits << at for at in OFFSETS[bits]) for _ in range(size // 8)]
    return struct.pack(f"<{size // 8}Q", *words)


def digest(scheme, multiset, key=b""):
    state = saved(scheme, multiset, key)
    return blake3(state) if scheme == SOLANA else state
