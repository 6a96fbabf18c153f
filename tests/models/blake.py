"""BLAKE3 and BLAKE2Xb from their specifications, with no regard for speed.

hashlib has neither: its BLAKE2b refuses the depth of 0 that BLAKE2Xb's output blocks have.
"""

import hashlib
import math
import struct

# The fractional parts of the square roots of the first primes, as in SHA-2.
IV64 = [math.isqrt(p << 128) % 2**64 for p in (2, 3, 5, 7, 11, 13, 17, 19)]
IV32 = [word >> 32 for word in IV64]
COLUMNS = [(0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)]
DIAGONALS = [(0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]
SIGMA = [
    [int(digit, 16) for digit in row]
    for row in (
        *("0123456789abcdef", "ea489fd61c02b753", "b8c052fdae367194", "7931dcbe265a40f8"),
        *("905724afe1bc683d", "2c6a0b834d75fe19", "c51fed4a0763928b", "db7ec13950f4862a"),
        *("6fe9b308c2d714a5", "a2847615fb9e3cd0"),
    )
]
PERMUTATION = [2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8]
CHUNK_START, CHUNK_END, PARENT, ROOT = 1, 2, 4, 8


def _round(v, m, bits, rotations):
    mask = 2**bits - 1
    words = iter(m)
    for a, b, c, d in COLUMNS + DIAGONALS:
        for r, s in rotations:
            v[a] = (v[a] + v[b] + next(words)) & mask
            x = v[d] ^ v[a]
            v[d] = (x >> r | x << bits - r) & mask
            v[c] = (v[c] + v[d]) & mask
            x = v[b] ^ v[c]
            v[b] = (x >> s | x << bits - s) & mask


def _compress3(h, block, flags, counter):
    """All 16 words. The first 8 are the next chaining value."""
    m = struct.unpack("<16I", block.ljust(64, b"\0"))
    v = [*h, *IV32[:4], counter % 2**32, counter >> 32, len(block), flags]
    for _ in range(7):
        _round(v, m, 32, [(16, 12), (8, 7)])
        m = [m[i] for i in PERMUTATION]
    return [x ^ y for x, y in zip(v, [*v[8:], *h], strict=True)]


def _node(data, chunk):
    """The arguments of the last compression in the subtree that starts at this chunk."""
    if len(data) > 1024:
        left = 1 << (len(data) - 1).bit_length() - 1
        sides = _node(data[:left], chunk), _node(data[left:], chunk + left // 1024)
        children = b"".join(struct.pack("<8I", *_compress3(*side)[:8]) for side in sides)
        return IV32, children, PARENT, 0
    h, flags = IV32, CHUNK_START
    while len(data) > 64:
        h, data, flags = _compress3(h, data[:64], flags, chunk)[:8], data[64:], 0
    return h, data, flags | CHUNK_END, chunk


def blake3(data, size=32):
    h, block, flags, _ = _node(data, 0)
    blocks = (_compress3(h, block, flags | ROOT, i) for i in range(-(-size // 64)))
    return b"".join(struct.pack("<16I", *words) for words in blocks)[:size]


def blake2b_block(parameters, block):
    """Unkeyed BLAKE2b of at most one block, under any parameter block."""
    words = struct.unpack("<8Q", parameters.ljust(64, b"\0"))
    h = [x ^ y for x, y in zip(IV64, words, strict=True)]
    m = struct.unpack("<16Q", block.ljust(128, b"\0"))
    v = h + IV64
    v[12] ^= len(block)
    v[14] ^= 2**64 - 1
    for order in SIGMA + SIGMA[:2]:
        _round(v, [m[i] for i in order], 64, [(32, 24), (16, 63)])
    return struct.pack("<8Q", *(h[i] ^ v[i] ^ v[8 + i] for i in range(8)))


def blake2xb(data, size, key=b""):
    """`size` is a multiple of 64. It takes the high half of BLAKE2b's node offset."""
    root = hashlib.blake2b(data, key=key, node_offset=size << 32).digest()
    return b"".join(
        blake2b_block(struct.pack("<4B3I2B", 64, 0, 0, 0, 64, i, size, 0, 64), root)
        for i in range(size // 64)
    )
