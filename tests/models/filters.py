"""The symmetric accumulators of docs/schemes, in plain Python."""

import hashlib
import hmac
import itertools
import math
from fractions import Fraction

from models.accumulators import Model

DEFAULT_KEY = b"msetbench public key"
SHAKE_FOR = {128: "shake128", 256: "shake256", 512: "shake256"}
HASHLIB = {"sha3": "sha3_256", "shake128": "shake_128", "shake256": "shake_256"}


def _counter(number):
    return number.to_bytes(4, "big")


class Filter(Model):
    plugin = "bloom"

    def __init__(self, k=128, hash_id="sha256", capacity=None, key=DEFAULT_KEY):
        self.k, self.hash_id, self.capacity, self.key = k, hash_id, capacity, key
        self.id = f"{self.family}-{k}-{hash_id}"
        self.extendable = hash_id.startswith("shake")
        self.public = self.hash(b"") if hash_id == "hmac-sha1" else b""

    def hash(self, data, *size):
        if self.hash_id == "hmac-sha1":
            return hmac.digest(self.key, data, "sha1")
        return hashlib.new(HASHLIB.get(self.hash_id, self.hash_id), data).digest(*size)

    def digest(self, elements):
        capacity = self.capacity or len(set(elements)) or 1
        marks = set().union(*(self.indices(element, capacity) for element in elements))
        return self.value(marks, capacity)

    def value(self, marks, capacity):
        value = bytearray([self.blank] * self.size(capacity))
        for index in marks:
            value[index // 8] ^= 1 << index % 8
        return bytes(value)

    def marks(self, value):
        return sum((byte ^ self.blank).bit_count() for byte in value)

    def save(self, elements):
        return self.seal(self.digest(elements))


class Bloom(Filter):
    family, blank = "bloom", 0

    def size(self, capacity):
        return math.ceil(capacity * self.k * Fraction("1.442695041") / 8)

    def most_marks(self, capacity):
        drawn = capacity * self.k
        return min(drawn, 4 * self.size(capacity) + math.isqrt(9 * drawn))

    def _words(self, element):
        if self.extendable:
            output = self.hash(element, 16 * self.k)
            return (output[i : i + 8] for i in range(0, len(output), 8))
        return (self.hash(_counter(i) + element)[:8] for i in itertools.count())

    def indices(self, element, capacity):
        bits = 8 * self.size(capacity)
        products = (int.from_bytes(word, "big") * bits for word in self._words(element))
        fair = (product // 2**64 for product in products if product % 2**64 >= 2**64 % bits)
        return set(itertools.islice(fair, self.k))


class Nyberg(Filter):
    family, blank = "nyberg", 0xFF

    def size(self, capacity):
        return math.ceil(2 ** capacity.bit_length() * self.k * Fraction("1.884169386") / 8)

    def most_marks(self, capacity):
        bits = 8 * self.size(capacity)
        return math.floor(bits * Fraction("0.632121")) + math.isqrt(81 * bits) // 2

    def _code(self, element, d, size):
        if self.extendable:
            seed_bytes, rate = {"shake128": (32, 168), "shake256": (64, 136)}[self.hash_id]
            seed, each = self.hash(element, seed_bytes), 4 * d * rate
            parts = (self.hash(_counter(i) + seed, each) for i in range(size // each + 1))
        else:
            seed = self.hash(element)
            parts = (self.hash(_counter(i) + seed) for i in range(size // len(seed) + 1))
        return b"".join(parts)[:size]

    def indices(self, element, capacity):
        d = capacity.bit_length()
        code = self._code(element, d, d * self.size(capacity))
        text = f"{int.from_bytes(code, 'little'):0{8 * len(code)}b}"[::-1]
        return {i // d for i in range(0, len(text), d) if "1" not in text[i : i + d]}


def every_scheme(capacity=None):
    for k, shake in SHAKE_FOR.items():
        for hash_id in ("sha1", "hmac-sha1", "sha256", "sha3", shake):
            yield Bloom(k, hash_id, capacity)
        for hash_id in ("sha256", shake):
            yield Nyberg(k, hash_id, capacity)
