#!/usr/bin/env python3
"""Repeats the search for a MuHash modulus that RFC 3526 does not supply.

The search starts at SHAKE256("msetbench muhash-BITS"), read as a little-endian number of BITS bits
with its top 64 bits set, and takes the first prime, or safe prime, from there on. It prints the
distance from the start, which is what impls/muhash/moduli.cpp holds.
"""

import argparse
import hashlib
import itertools
import math
from collections.abc import Iterator

import gmpy2
import numpy as np


def start_of(bits: int) -> int:
    seed = hashlib.shake_256(f"msetbench muhash-{bits}".encode()).digest(bits // 8)
    return int.from_bytes(seed, "little") | (2**64 - 1) << (bits - 64)


def odd_primes(limit: int) -> Iterator[int]:
    alive = np.ones(limit // 2, dtype=bool)  # Entry i stands for 2 i + 1.
    alive[0] = False
    for i in range(1, (math.isqrt(limit) + 1) // 2):
        if alive[i]:
            alive[2 * i * (i + 1) :: 2 * i + 1] = False
    for block in range(0, len(alive), 1 << 20):
        yield from (2 * (np.flatnonzero(alive[block : block + (1 << 20)]) + block) + 1).tolist()


def survivors(base: int, width: int, limit: int, safe: bool) -> list[int]:
    """The i < width for which no prime below `limit` rules out base + i."""
    alive = np.zeros(width, dtype=bool)
    alive[(3 - base) % 4 :: 4] = True
    if not safe:
        alive[(1 - base) % 4 :: 4] = True
    negated = gmpy2.mpz(-base)
    for prime in odd_primes(limit):
        first = int(negated % prime)
        if first < width:
            alive[first::prime] = False
        # The prime divides (p - 1) / 2 exactly when p is 1 modulo it.
        if safe and (first := (first + 1) % prime) < width:
            alive[first::prime] = False
    return [int(i) for i in np.flatnonzero(alive)]


def is_wanted(p: int, safe: bool) -> bool:
    """One Fermat test rejects nearly every composite. What is left must pass Baillie-PSW."""
    if gmpy2.powmod(2, p - 1, p) != 1:
        return False
    return all(gmpy2.is_strong_bpsw_prp(n) for n in ([p // 2, p] if safe else [p]))


def search(bits: int, safe: bool) -> int:
    # Neither figure changes the result. A window is several times the mean gap, and the sieve goes
    # about as deep as the exponentiations that it saves are worth.
    width = 8 * bits**2 if safe else 16 * bits
    limit = min(bits**3 // (128 if safe else 8192), 1 << 29)
    start = start_of(bits)
    candidates = (
        window + i
        for window in itertools.count(0, width)
        for i in survivors(start + window, width, limit, safe)
    )
    return next(offset for offset in candidates if is_wanted(start + offset, safe))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bits", type=int, help="a multiple of 64, from 128 on")
    parser.add_argument("--any-prime", action="store_true", help="do not insist on a safe prime")
    args = parser.parse_args()
    if args.bits < 128 or args.bits % 64:
        parser.error(f"bits must be a multiple of 64 from 128 on, not {args.bits}")
    print(search(args.bits, safe=not args.any_prime))


if __name__ == "__main__":
    main()
