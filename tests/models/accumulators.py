"""The accumulators of docs/schemes, in plain Python. A model maps a set to its bytes."""

import hashlib
import itertools
import math
import re
from fractions import Fraction
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs" / "schemes"


def sha256(data):
    return hashlib.sha256(data).digest()


def integer(data):
    return int.from_bytes(data, "big")


class Model:
    public = b""

    def seal(self, body):
        context = self.id.encode() + b"\0" + self.public
        return b"\1" + body + sha256(sha256(context) + sha256(body))


class Asymmetric(Model):
    """Multiplies the exponents first, which the plugins never do."""

    def exponents(self, elements):
        return sorted({self.exponent(element) for element in elements})

    def digest(self, elements):
        return self.encode_value(self.power(math.prod(self.exponents(elements))))

    def _witness(self, exponents, left_out):
        return self.encode_witness(self.power(math.prod(exponents) // left_out))

    def witness(self, elements, member):
        assert member in elements
        return self._witness(self.exponents(elements), self.exponent(member))

    def save(self, elements, witnesses=False):
        exponents = self.exponents(elements)
        records = b"".join(
            each.to_bytes(32, "big") + (self._witness(exponents, each) if witnesses else b"")
            for each in exponents
        )
        contents = b"\2" if witnesses and exponents else b"\1"
        return self.seal(contents + self.digest(elements) + records)

    def save_decoded(self, elements):
        return self.seal(b"\0" + self.digest(elements))


def documented_modulus():
    block = re.search(r"```text\n([0-9a-f\n]+)```", (DOCS / "rsa.md").read_text())
    return integer(bytes.fromhex(block[1]))


class Rsa(Asymmetric):
    plugin, id, impl = "rsa", "rsa-2048-sha256", "gmp"

    def __init__(self, modulus=None):
        self.modulus = modulus or documented_modulus()
        self.public = self.encode_value(self.modulus)
        stream = hashlib.shake_256(b"msetbench rsa base" + self.public).digest(256 + 16)
        self.base = pow(integer(stream), 2, self.modulus)

    def exponent(self, element):
        return integer(sha256(element)) | 1 << 255 | 1

    def power(self, exponent):
        return pow(self.base, exponent, self.modulus)

    def encode_value(self, value):
        return value.to_bytes(256, "big")

    encode_witness = encode_value


class Ecc(Asymmetric):
    plugin, id, impl = "ecc", "ecc-secp256r1-sha256", "openssl"

    P = 2**256 - 2**224 + 2**192 + 2**96 - 1
    B = 0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B
    ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
    G = (
        0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
        0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
    )

    def exponent(self, element):
        return integer(sha256(element)) % (self.ORDER - 1) | 1

    def _add(self, a, b):
        if a == b:
            slope = (3 * a[0] ** 2 - 3) * pow(2 * a[1], -1, self.P)
        else:
            slope = (b[1] - a[1]) * pow(b[0] - a[0], -1, self.P)
        x = (slope**2 - a[0] - b[0]) % self.P
        return x, (slope * (a[0] - x) - a[1]) % self.P

    def power(self, scalar, start=G):
        """No partial result is the point at infinity, as each multiple is below the order."""
        point = start
        for bit in f"{scalar % self.ORDER:b}"[1:]:
            point = self._add(point, point)
            if bit == "1":
                point = self._add(point, start)
        return point

    def lift(self, x):
        """A point with this x, or None."""
        square = (x**3 - 3 * x + self.B) % self.P
        y = pow(square, (self.P + 1) // 4, self.P)
        return (x, y) if y * y % self.P == square else None

    def encode_value(self, point):
        return bytes([2 + point[1] % 2]) + point[0].to_bytes(32, "big")

    def encode_witness(self, point):
        return b"\4" + point[0].to_bytes(32, "big") + point[1].to_bytes(32, "big")


class Bloom(Model):
    plugin, id, impl = "bloom", "bloom-128-sha256", "openssl"
    K = 128

    def __init__(self, capacity=None):
        self.capacity = capacity

    def size(self, capacity):
        return math.ceil(capacity * self.K * Fraction("1.442695041") / 8)

    def indices(self, element, bits):
        words = (integer(sha256(i.to_bytes(4, "big") + element)[:8]) for i in itertools.count())
        fair = (word * bits // 2**64 for word in words if word * bits % 2**64 >= 2**64 % bits)
        return set(itertools.islice(fair, self.K))

    def digest(self, elements):
        size = self.size(self.capacity or len(set(elements)) or 1)
        ones = set().union(*(self.indices(element, 8 * size) for element in elements))
        return sum(1 << index for index in ones).to_bytes(size, "little")

    def witness(self, elements, member):
        assert member in elements
        return b""

    def save(self, elements, witnesses=False):
        return self.seal(self.digest(elements))

    save_decoded = save
