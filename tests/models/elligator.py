"""The encodings of docs/schemes/elligator.md, in plain affine coordinates with no shortcuts."""

import functools

from models import ecmh
from models.expand import expand

P = 2**255 - 19
A = 486662
D = -121665 * pow(121666, -1, P) % P


def divide(a, b):
    return a * pow(b, -1, P) % P


def square_root(a, odd):
    """The root with this lowest bit, or 0 for 0; None if there is none."""
    root = pow(a, (P + 3) // 8, P)
    if (root * root - a) % P:
        root = root * pow(2, (P - 1) // 4, P) % P
    if (root * root - a) % P:
        return None
    return root if root % 2 == odd else -root % P


def montgomery_map(u):
    """map_to_curve_elligator2 of RFC 9380, with J = A, K = 1 and Z = 2."""
    first = divide(-A, 1 + 2 * u * u)
    for s, odd in ((first, True), ((-first - A) % P, False)):
        if (t := square_root((s**3 + A * s * s + s) % P, odd)) is not None:
            return s, t
    raise AssertionError("one of the two candidates is always on the curve")


class Edwards25519:
    cofactor = 8
    order = 2**252 + 27742317777372353535851937790883648493
    identity = (0, 1)
    scale = square_root(-(A + 2) % P, odd=False)

    def add(self, p, q):
        (x1, y1), (x2, y2) = p, q
        cross = D * x1 * x2 * y1 * y2 % P
        inverse = pow(1 - cross * cross, -1, P)
        x, y = (x1 * y2 + x2 * y1) * (1 - cross), (y1 * y2 + x1 * x2) * (1 + cross)
        return x * inverse % P, y * inverse % P

    def times(self, count, point):
        total = self.identity
        for bit in f"{count:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total

    def map(self, data):
        s, t = montgomery_map(int.from_bytes(data, "little") % 2**255 % P)
        return (divide(self.scale * s, t), divide(s - 1, s + 1)) if t else (0, P - 1)

    def compress(self, point):
        return (point[1] | point[0] % 2 << 255).to_bytes(32, "little")

    def decompress(self, data):
        """None if y is not on the curve."""
        odd, y = divmod(int.from_bytes(data, "little"), 2**255)
        x = square_root(divide(y * y - 1, D * y * y + 1), odd)
        return None if x is None else (x, y)

    def prime_component(self, point):
        return self.times(8 * pow(8, -1, self.order), point)

    @functools.cached_property
    def generator(self):
        return self.decompress(divide(4, 5).to_bytes(32, "little"))

    @functools.cached_property
    def small_order_points(self):
        generator = self.times(self.order, self.decompress((3).to_bytes(32, "little")))
        points = [self.times(i, generator) for i in range(8)]
        assert len(set(points)) == 8
        return points


class Gls254:
    cofactor = 2
    identity = None

    def __init__(self):
        self.curve = ecmh.curve("gls254")
        self.add, self.compress = self.curve.add, self.curve.compress
        self.small_order_points = [None, self.curve.order_two]

    def map(self, data):
        return self.curve.encode(int.from_bytes(data, "little") & self.curve.field.mask)

    def prime_component(self, point):
        """The points of odd order are the doubles, whose x has the trace of a."""
        if point is None or self.curve.field.trace(point[0]):
            return point
        return self.add(point, self.curve.order_two)


class Encoding:
    def __init__(self, curve, terms):
        self.curve, self.size = curve, 32 * terms

    def decode(self, string):
        images = (self.curve.map(string[i : i + 32]) for i in range(0, self.size, 32))
        return functools.reduce(self.curve.add, images)

    def recover(self, string, group="prime"):
        point = self.decode(string)
        return self.curve.compress(self.curve.prime_component(point) if group == "prime" else point)

    def sample(self, seed, group="prime"):
        return self.recover(expand(seed, self.size), group)


EDWARDS = Edwards25519()
SCHEMES = {
    "elligator-squared-gls254": Encoding(Gls254(), 2),
    "elligator-curve25519": Encoding(EDWARDS, 1),
    "elligator-squared-curve25519": Encoding(EDWARDS, 2),
}
