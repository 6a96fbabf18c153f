"""Bitcoin Cash's multiset hash in plain integers. None is the point at infinity."""

import hashlib
import itertools

P = 2**256 - 2**32 - 977


def _sha256(data):
    return hashlib.sha256(data).digest()


def _even_y(x):
    y = pow(x**3 + 7, (P + 1) // 4, P)
    if x >= P or (y * y - x**3 - 7) % P:
        return None
    return P - y if y & 1 else y


def add(first, second):
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2) = first, second
    if x1 == x2 and y1 != y2:
        return None
    slope = 3 * x1 * x1 * pow(2 * y1, -1, P) if x1 == x2 else (y2 - y1) * pow(x2 - x1, -1, P)
    x = (slope * slope - x1 - x2) % P
    return x, (slope * (x1 - x) - y1) % P


def search(element):
    """The number of candidates that fail, and the element's point."""
    for counter in itertools.count():
        x = int.from_bytes(_sha256(counter.to_bytes(8, "little") + _sha256(element)), "big")
        if (y := _even_y(x)) is not None:
            return counter, (x, y)
    raise AssertionError


def _sum(multiset):
    total = None
    for count, element in multiset:
        x, y = search(element)[1]
        term = (x, P - y if count < 0 else y)
        for bit in reversed(f"{abs(count):b}"):
            total = add(total, term) if bit == "1" else total
            term = add(term, term)
    return total


def is_state(data):
    if len(data) != 33 or data[0] not in (2, 3):
        return data == bytes(33)
    return _even_y(int.from_bytes(data[1:], "big")) is not None


def saved(multiset):
    total = _sum(multiset)
    return bytes(33) if total is None else bytes([2 + total[1] % 2]) + total[0].to_bytes(32, "big")


def digest(multiset):
    total = _sum(multiset)
    return bytes(32) if total is None else _sha256(b"".join(c.to_bytes(32, "big") for c in total))
