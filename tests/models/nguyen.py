"""The accumulator of docs/schemes/nguyen.md in plain integers. The known secret stands in for
the powers and for the pairing, so the model shares no algorithm with the plugin."""

import functools
from hashlib import sha256

from models.accumulators import Model

# BLS12-381 is the BLS12 curve y^2 = x^3 + 4 with this parameter.
Z = -0xD201000000010000
R = Z**4 - Z**2 + 1
P = (Z - 1) ** 2 * R // 3 + Z
SECRET = int.from_bytes(sha256(b"msetbench nguyen-bls12-381 trapdoor").digest(), "big") % 2**253


def add(a, b):
    """Points are affine pairs, and None is infinity."""
    if a is None or b is None:
        return a or b
    if a[0] == b[0] and (a[1] + b[1]) % P == 0:
        return None
    rise, run = (3 * a[0] ** 2, 2 * a[1]) if a == b else (b[1] - a[1], b[0] - a[0])
    slope = rise * pow(run, -1, P) % P
    x = (slope**2 - a[0] - b[0]) % P
    return x, (slope * (a[0] - x) - a[1]) % P


def times(factor, point):
    total = None
    for digit in bin(factor)[2:]:
        total = add(total, total)
        if digit == "1":
            total = add(total, point)
    return total


def lift(x):
    """The point of the curve with this x and the smaller y, if there is one."""
    y = pow(x**3 + 4, (P + 1) // 4, P)
    return (x, min(y, P - y)) if (y * y - x**3 - 4) % P == 0 else None


# The standard generator clears the cofactor from the point with x = 4.
G = times((Z - 1) ** 2 // 3, lift(4))


def compress(point):
    if point is None:
        return b"\xc0" + bytes(47)
    x, y = point
    return (x | 1 << 383 | (y > P - y) << 381).to_bytes(48, "big")


def multiple(factor):
    return compress(times(factor % R, G))


def scalar(element):
    return int.from_bytes(sha256(element).digest(), "big") % 2**254


def scalars(elements):
    return sorted({scalar(element) for element in elements})


def evaluate(elements, x=SECRET):
    return functools.reduce(lambda total, y: total * (y + x) % R, scalars(elements), 1)


def coefficients(elements):
    found = [1]
    for y in scalars(elements):
        found = [(low + y * high) % R for low, high in zip([0, *found], [*found, 0], strict=True)]
    return found


class Nguyen(Model):
    plugin, id, impl = "nguyen", "nguyen-bls12-381", "blst"

    def digest(self, elements):
        return multiple(evaluate(elements))

    def witness(self, elements, member):
        return self.digest(set(elements) - {member})

    def witness_absent(self, elements, stranger):
        y = scalar(stranger)
        remainder = evaluate(elements, -y)
        quotient = (evaluate(elements) - remainder) * pow(y + SECRET, -1, R)
        return multiple(quotient) + remainder.to_bytes(32, "big")

    def body(self, elements, polynomial=True):
        lower = coefficients(elements)[:-1] if polynomial else []
        numbers = b"".join(each.to_bytes(32, "big") for each in scalars(elements) + lower)
        return bytes([2 if lower else 1]) + self.digest(elements) + numbers
