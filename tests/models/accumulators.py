"""The accumulators of docs/schemes, in plain Python. A model maps a set to its bytes."""

import functools
import hashlib
import itertools
import math
import re
import subprocess
from pathlib import Path

import gmpy2

from models.binary_field import BinaryField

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
            each.to_bytes(self.exponent_bytes)
            + (self._witness(exponents, each) if witnesses else b"")
            for each in exponents
        )
        contents = b"\2" if witnesses and exponents else b"\1"
        return self.seal(contents + self.digest(elements) + records)

    def save_decoded(self, elements):
        return self.seal(b"\0" + self.digest(elements))


def documented(label):
    """The integer in the block that follows a label in rsa.md."""
    block = re.search(label + r"\s+```text\n([0-9a-f\n]+)```", (DOCS / "rsa.md").read_text())
    return integer(bytes.fromhex(block[1]))


def hashed(name, element):
    return hashlib.new({"sha3": "sha3_256"}.get(name, name), element).digest()


def prime_representative(number, width):
    while (prime := int(gmpy2.next_prime(number << width))) >> width != number:
        width += 1
    return prime


class Rsa(Asymmetric):
    plugin, impl = "rsa", "gmp"

    def __init__(self, modulus=None, bits=2048, hash_name="sha256", prime=False, variant=""):
        self.id = f"rsa-{variant}{bits}-{hash_name}" + "-prime" * prime
        self.bits, self.hash_name, self.prime = bits, hash_name, prime
        self.exponent_bytes = len(hashed(hash_name, b"")) + 3 * prime
        self.modulus = modulus or documented(f"### {bits} bits")
        self.public = self.encode_value(self.modulus)
        stream = hashlib.shake_256(b"msetbench rsa base" + self.public).digest(bits // 8 + 16)
        self.base = pow(integer(stream), 2, self.modulus)

    def exponent(self, element):
        number = integer(hashed(self.hash_name, element))
        if self.prime:
            return prime_representative(number, math.ceil(math.log2(2 * self.bits)))
        return number | 1 << 8 * self.exponent_bytes - 1 | 1

    def power(self, exponent):
        return int(gmpy2.powmod(self.base, exponent, self.modulus))

    def encode_value(self, value):
        return value.to_bytes(self.bits // 8, "big")

    encode_witness = encode_value

    def witness_absent(self, elements, stranger):
        x, product = self.exponent(stranger), math.prod(self.exponents(elements))
        a = pow(product, -1, x)
        return a.to_bytes(self.exponent_bytes) + self.encode_value(self.power(a * product // x))


def trapdoor_rsa():
    return Rsa(documented("p is") * documented("q is"), prime=True, variant="trapdoor-")


def ufo_rsa():
    seeds = (b"msetbench rsa ufo" + i.to_bytes(4) for i in itertools.count())
    drawn = (integer(hashlib.shake_256(seed).digest(192)) | 0xFF << 1528 | 1 for seed in seeds)
    small = gmpy2.primorial(65536)
    parts = (each for each in drawn if gmpy2.gcd(each, small) == 1 and not gmpy2.is_prime(each))
    return Rsa(math.prod(itertools.islice(parts, 8)), 12288, prime=True, variant="ufo-")


@functools.cache
def curve_parameters(name):
    """SEC 2's field, a, b, encoded generator and order, from OpenSSL's list."""
    name = {"secp256r1": "prime256v1"}.get(name, name)
    command = ["openssl", "ecparam", "-name", name, "-param_enc", "explicit", "-text", "-noout"]
    text = re.sub(r"[\s:]|\(.*\)", "", subprocess.check_output(command, text=True))
    pattern = "(?:Prime|Polynomial)#A#B#Generator#Order#".replace("#", "([0-9a-f]+)")
    return [int(digits, 16) for digits in re.search(pattern, text).groups()]


class Ecc(Asymmetric):
    """Over a prime field."""

    plugin, impl = "ecc", "openssl"

    def __init__(self, curve="secp256r1", hash_name="sha256"):
        self.id, self.hash_name = f"ecc-{curve}-{hash_name}", hash_name
        self.P, self.A, self.B, generator, self.ORDER = curve_parameters(curve)
        self.size = generator.bit_length() // 16
        self.G = divmod(generator % 256 ** (2 * self.size), 256**self.size)
        self.exponent_bytes = (self.ORDER.bit_length() + 7) // 8

    def exponent(self, element):
        return integer(hashed(self.hash_name, element)) % (self.ORDER - 1) | 1

    def add(self, a, b):
        if a == b:
            slope = (3 * a[0] ** 2 + self.A) * pow(2 * a[1], -1, self.P)
        else:
            slope = (b[1] - a[1]) * pow(b[0] - a[0], -1, self.P)
        x = (slope**2 - a[0] - b[0]) % self.P
        return x, (slope * (a[0] - x) - a[1]) % self.P

    def power(self, scalar, start=None):
        """No partial result is the point at infinity, as each multiple is below the order."""
        point = start = start or self.G
        for bit in f"{scalar % self.ORDER:b}"[1:]:
            point = self.add(point, point)
            if bit == "1":
                point = self.add(point, start)
        return point

    def lift(self, x):
        """A point with this x, or None."""
        square = (x**3 + self.A * x + self.B) % self.P
        y = pow(square, (self.P + 1) // 4, self.P)
        return (x, y) if y * y % self.P == square else None

    def sign(self, point):
        return point[1] % 2

    def encode_value(self, point):
        return bytes([2 + self.sign(point)]) + point[0].to_bytes(self.size, "big")

    def encode_witness(self, point):
        return b"\4" + b"".join(each.to_bytes(self.size, "big") for each in point)


class BinaryEcc(Ecc):
    def __init__(self, curve, hash_name="sha256"):
        super().__init__(curve, hash_name)
        self.field = BinaryField(*(e for e in range(self.P.bit_length(), 0, -1) if self.P >> e & 1))

    def _ratio(self, top, bottom):
        return self.field.multiply(top, self.field.inverse(bottom))

    def add(self, a, b):
        slope = a[0] ^ self._ratio(a[1], a[0]) if a == b else self._ratio(a[1] ^ b[1], a[0] ^ b[0])
        x = self.field.square(slope) ^ slope ^ a[0] ^ b[0] ^ self.A
        return x, self.field.multiply(slope, a[0] ^ x) ^ x ^ a[1]

    def sign(self, point):
        return self._ratio(point[1], point[0]) % 2
