"""Sui's multiset hash in plain integers: ristretto255 (RFC 9496) on affine Edwards points."""

import hashlib

P = 2**255 - 19
D = -121665 * pow(121666, -1, P) % P
SQRT_M1 = pow(2, (P - 1) // 4, P)
IDENTITY = (0, 1)


def _absolute(x):
    """Whichever of x and -x is even."""
    x %= P
    return P - x if x & 1 else x


def _sqrt_ratio(u, v):
    """Whether u/v is a square, and the even root of u/v if so, else of SQRT_M1 u/v."""
    if v % P == 0:
        return u % P == 0, 0
    ratio = u * pow(v, -1, P) % P
    root = pow(ratio, (P + 3) // 8, P)
    if root * root % P in (ratio, P - ratio):
        return True, _absolute(root if root * root % P == ratio else root * SQRT_M1)
    return False, _sqrt_ratio(SQRT_M1 * u, v)[1]


# The RFC takes the odd root for the first, and the even one for the second.
SQRT_AD_MINUS_ONE = P - _sqrt_ratio(-D - 1, 1)[1]
INVSQRT_A_MINUS_D = _sqrt_ratio(1, -1 - D)[1]


def add(first, second):
    (x1, y1), (x2, y2) = first, second
    t = D * x1 * x2 * y1 * y2 % P
    inverse = pow(1 - t * t, -1, P)
    return (x1 * y2 + y1 * x2) * (1 - t) * inverse % P, (y1 * y2 + x1 * x2) * (1 + t) * inverse % P


def _elligator(half):
    t = int.from_bytes(half, "little") % 2**255
    r = SQRT_M1 * t * t % P
    v = (-1 - r * D) * (r + D)
    square, s = _sqrt_ratio((r + 1) * (1 - D * D), v)
    s, c = (s, -1) if square else (-_absolute(s * t), r)
    n = c * (r - 1) * (D - 1) ** 2 - v
    x = 2 * s * v * pow(n * SQRT_AD_MINUS_ONE, -1, P)
    return x % P, (1 - s * s) * pow(1 + s * s, -1, P) % P


def point_of(element):
    wide = hashlib.sha512(element).digest()
    return add(_elligator(wide[:32]), _elligator(wide[32:]))


def encode(point):
    x, y = point
    u1, u2 = 1 - y * y, x * y
    inverse_root = _sqrt_ratio(1, u1 * u2 * u2)[1]
    z_inverse = inverse_root**2 * u1 * u2 * u2 % P
    scale = inverse_root * u2
    if u2 * z_inverse % P & 1:
        x, y, scale = y * SQRT_M1, x * SQRT_M1, inverse_root * u1 * INVSQRT_A_MINUS_D
    if x * z_inverse % P & 1:
        y = -y
    return _absolute(scale * (1 - y)).to_bytes(32, "little")


def is_state(data):
    s = int.from_bytes(data, "little")
    if len(data) != 32 or s >= P or s & 1:
        return False
    u1, u2 = 1 - s * s, 1 + s * s
    v = -D * u1 * u1 - u2 * u2
    square, inverse_root = _sqrt_ratio(1, v * u2 * u2)
    x, y = _absolute(2 * s * inverse_root * u2), u1 * inverse_root**2 * u2 * v % P
    return square and y != 0 and not x * y % P & 1


def saved(multiset):
    total = IDENTITY
    for count, element in multiset:
        x, y = point_of(element)
        term = (-x if count < 0 else x, y)
        for bit in reversed(f"{abs(count):b}"):
            total = add(total, term) if bit == "1" else total
            term = add(term, term)
    return encode(total)


def digest(multiset):
    return hashlib.sha256(saved(multiset)).digest()
