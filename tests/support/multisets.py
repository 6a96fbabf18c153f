"""Seeded multisets for the tests of every multiset hash.

A multiset is a list of (multiplicity, element), as in tests/vectors. Elements may repeat.
"""

import json
import random
from collections import Counter

from support.native import VECTORS

INT64_MAX = 2**63 - 1
INT64_MIN = -(2**63)
KEY = bytes(range(100, 124))

# One below, at and above every number of lanes and every batch size in use.
BOUNDARY_COUNTS = sorted({2**k + d for k in range(12) for d in (-1, 0, 1)} | {23, 24, 25, 47, 48})
# Around the block sizes of BLAKE2, and the length from which a wide hash digests an element first.
BOUNDARY_LENGTHS = sorted({n + d for n in (1, 16, 32, 38, 64, 126, 128, 256) for d in (-1, 0, 1)})


def elements(count, seed=0, lengths=range(65)):
    """Random elements, each of a length drawn from `lengths`."""
    rng = random.Random(seed)
    return [rng.randbytes(rng.choice(lengths)) for _ in range(count)]


def once(items):
    return [(1, item) for item in items]


def negated(multiset):
    return [(-count, item) for count, item in multiset]


def mixed_lengths(seed=0):
    """Every boundary length, and a few long elements up to 1 MiB, shuffled."""
    rng = random.Random(seed)
    items = [rng.randbytes(n) for n in [*BOUNDARY_LENGTHS, 0, 1000, 4096, 65537, 2**20]]
    rng.shuffle(items)
    return once(items)


def signed(count, seed=0):
    """Mostly 1 and -1, among zeros and other small multiplicities."""
    rng = random.Random(seed)
    return [(rng.choice([1, 1, 1, -1, -1, 0, 2, -3, 1000]), e) for e in elements(count, seed)]


def extreme_multiplicities(seed=0):
    counts = [INT64_MAX, INT64_MIN, -INT64_MAX, 2**32, -(2**32) - 1, 2**62 + 1]
    return list(zip(counts, elements(len(counts), seed, [32]), strict=True))


def duplicates(count, seed=0):
    """Three elements, each many times."""
    return once(random.Random(seed).choices(elements(3, seed, [32]), k=count))


def beside_removals(count, seed=0):
    """Elements next to their own removals, in either order. Every fifth is left in."""
    multiset = []
    for i, item in enumerate(elements(count, seed)):
        sign = (-1) ** i
        multiset += [(sign, item)] if i % 5 == 4 else [(sign, item), (-sign, item)]
    return multiset


EDGE_CASES = {
    "mixed-lengths": mixed_lengths,
    "signed": lambda: signed(70),
    "extreme-multiplicities": extreme_multiplicities,
    "duplicates": lambda: duplicates(300),
    "beside-removals": lambda: beside_removals(70),
}


def net(multiset):
    """The same multiset with each element once, and none with multiplicity 0."""
    totals = Counter()
    for count, item in multiset:
        totals[item] += count
    return [(count, item) for item, count in totals.items() if count]


def feed(session, operation, multiset, batch=None):
    """Passes the multiset in calls of `batch` items. Multiplicities are left out if all are 1."""
    step = batch or len(multiset) or 1
    for start in range(0, len(multiset) or 1, step):
        part = multiset[start : start + step]
        counts = [count for count, _ in part]
        plain = all(count == 1 for count in counts)
        session.call(operation, [item for _, item in part], None if plain else counts)


def extra_vectors(scheme):
    """(key, multiset, digest) from multiset-extra.json. An empty key means none."""
    return [
        (
            bytes.fromhex(row["key"]),
            [(count, bytes.fromhex(item)) for count, item in row["items"]],
            bytes.fromhex(row["digest"]),
        )
        for row in json.loads((VECTORS / "multiset-extra.json").read_text())
        if row["scheme"] == scheme
    ]
