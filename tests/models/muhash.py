"""MuHash as docs/schemes/muhash.md defines it."""

import functools
import hashlib

from models.expand import expand

# RFC 3526 gives each prime as 2^n - 2^(n-64) - 1 + 2^64 (floor(2^(n-130) pi) + this).
RFC_3526 = {1536: 741804, 2048: 124476, 3072: 1690314, 4096: 240904, 6144: 929484, 8192: 4743158}
# The other primes lie this far past search_start.
SEARCHED = {
    1280: 2432515,
    1856: 2981693,
    2688: 4898605,
    2816: 1735675,
    3200: 1633926,
    9216: 3604,
    19968: 47360,
}
SIZES = sorted(RFC_3526 | SEARCHED)


def _scaled_pi(bits):
    """floor(2^bits pi) by Machin's formula, with 64 guard bits."""

    def arccot(x):
        total, power, k = 0, (1 << bits + 64) // x, 1
        while power:
            total += power // k if k % 4 == 1 else -(power // k)
            power, k = power // x**2, k + 2
        return total

    return (16 * arccot(5) - 4 * arccot(239)) >> 64


def search_start(bits):
    seed = hashlib.shake_256(b"msetbench muhash-%d" % bits).digest(bits // 8)
    return int.from_bytes(seed[:-8] + b"\xff" * 8, "little")


@functools.cache
def modulus(bits):
    if bits in SEARCHED:
        return search_start(bits) + SEARCHED[bits]
    return 2**bits - 2 ** (bits - 64) - 1 + 2**64 * (_scaled_pi(bits - 130) + RFC_3526[bits])


def _fraction(bits, multiset, key):
    p, sides = modulus(bits), [1, 1]
    for count, element in multiset:
        factor = int.from_bytes(expand(element, bits // 8, key), "little") % p or 1
        sides[count < 0] = sides[count < 0] * pow(factor, abs(count), p) % p
    return sides


def digest(bits, multiset, key=b""):
    p = modulus(bits)
    numerator, denominator = _fraction(bits, multiset, key)
    return (numerator * pow(denominator, -1, p) % p).to_bytes(bits // 8, "little")


def saved(bits, multiset, key=b""):
    return b"".join(side.to_bytes(bits // 8, "little") for side in _fraction(bits, multiset, key))
