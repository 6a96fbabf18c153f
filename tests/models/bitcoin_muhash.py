"""Bitcoin Core's MuHash3072 in plain integers, with ChaCha20 as in RFC 8439."""

import functools
import hashlib
import struct

P = 2**3072 - 1103717
_COLUMNS = [(i, 4 + i, 8 + i, 12 + i) for i in range(4)]
_DIAGONALS = [(i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4) for i in range(4)]


def _block(key, counter):
    start = [*struct.unpack("<12I", b"expand 32-byte k" + key), counter, 0, 0, 0]
    x = list(start)
    for a, b, c, d in (_COLUMNS + _DIAGONALS) * 10:
        for total, term, mixed, turn in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
            x[total] = (x[total] + x[term]) & 0xFFFFFFFF
            word = x[mixed] ^ x[total]
            x[mixed] = (word << turn | word >> (32 - turn)) & 0xFFFFFFFF
    return struct.pack("<16I", *((u + v) & 0xFFFFFFFF for u, v in zip(x, start, strict=True)))


@functools.cache
def factor(element):
    key = hashlib.sha256(element).digest()
    return int.from_bytes(b"".join(_block(key, counter) for counter in range(6)), "little")


def fraction(multiset):
    sides = [1, 1]
    for count, element in multiset:
        sides[count < 0] = sides[count < 0] * pow(factor(element), abs(count), P) % P
    return sides


def state(numerator, denominator):
    return numerator.to_bytes(384, "little") + denominator.to_bytes(384, "little")


def finalized(numerator, denominator):
    return hashlib.sha256(
        (numerator * pow(denominator, -1, P) % P).to_bytes(384, "little")
    ).digest()


def saved(multiset):
    return state(*fraction(multiset))


def digest(multiset):
    return finalized(*fraction(multiset))
