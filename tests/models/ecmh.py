"""ECMH as docs/schemes/ecmh.md defines it, in plain affine coordinates with no shortcuts.

A point is (x, y), and None is the point at infinity. The SEC 2 parameters come from OpenSSL.
"""

import functools
import re
import subprocess

from models.binary_field import BinaryField, QuadraticExtension
from models.expand import expand


class Curve:
    """y^2 + xy = x^3 + a x^2 + b"""

    def __init__(self, field, a, b):
        self.field, self.a, self.b = field, a, b
        self.top_bit = 1 << 8 * field.size - 1
        self._points = {}
        root = b
        while (square := field.square(root)) != b:
            root = square
        self.order_two = (0, root)

    def divide(self, a, b):
        return self.field.multiply(a, self.field.inverse(b))

    def add(self, p, q):
        if p is None or q is None:
            return p or q
        (x1, y1), (x2, y2) = p, q
        if x1 != x2:
            slope = self.divide(y1 ^ y2, x1 ^ x2)
        elif y2 == x1 ^ y1:
            return None
        else:
            slope = x1 ^ self.divide(y1, x1)
        x3 = self.field.square(slope) ^ slope ^ x1 ^ x2 ^ self.a
        return x3, self.field.multiply(slope, x1 ^ x3) ^ x3 ^ y1

    def times(self, count, point):
        if count < 0:
            count, point = -count, (point[0], point[0] ^ point[1])
        total = None
        for bit in f"{count:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total

    def lift(self, x):
        """QS(h), which is y/x for one of the two points at x; None if there are none."""
        h = self.divide(self.b, self.field.square(x)) ^ x ^ self.a
        return None if self.field.trace(h) else self.field.solve(h)

    def encode(self, w):
        """SWChar2"""
        c = self.field.square(w) ^ w ^ self.a
        if c == 0:
            return self.order_two
        for numerator in (0b10, 0b11, 0b110):
            x = self.field.multiply(self.divide(numerator, 0b111), c)
            if (ratio := self.lift(x)) is not None:
                return x, self.field.multiply(x, ratio ^ w & 1)
        raise AssertionError("one of the three candidates is always on the curve")

    def hashed(self, element, key=b""):
        return int.from_bytes(expand(element, self.field.size, key), "little") & self.field.mask

    def point(self, element, key=b""):
        if (element, key) not in self._points:
            self._points[element, key] = self.encode(self.hashed(element, key))
        return self._points[element, key]

    def compress(self, point):
        if point is None:
            value = 0
        elif point == self.order_two:
            value = self.top_bit
        else:
            x, y = point
            value = x | self.top_bit * ((x ^ self.divide(y, x)) & 1)
        return value.to_bytes(self.field.size, "little")

    def is_digest(self, data):
        x = int.from_bytes(data, "little") & ~self.top_bit
        if len(data) != self.field.size or x & ~self.field.mask:
            return False
        return x == 0 or self.lift(x) is not None

    def total(self, multiset, key=b""):
        points = (self.times(count, self.point(item, key)) for count, item in multiset)
        return functools.reduce(self.add, points, None)

    def digest(self, multiset, key=b""):
        return self.compress(self.total(multiset, key))


@functools.cache
def curve(name):
    if name == "gls254":
        field = QuadraticExtension(BinaryField(127, 63))
        return Curve(field, field.u, 0x59C8202CB9E6E0AE2E6D944FA54DE7E5)
    command = ["openssl", "ecparam", "-name", name, "-param_enc", "explicit", "-text", "-noout"]
    text = re.sub(r"[\s:]", "", subprocess.check_output(command, text=True))
    found = re.search(r"Polynomial([0-9a-f]+)A([0-9a-f]+).*?B([0-9a-f]+)", text)
    modulus, a, b = (int(digits, 16) for digits in found.groups())
    exponents = [e for e in range(modulus.bit_length(), 0, -1) if modulus >> e & 1]
    return Curve(BinaryField(*exponents), a, b)
