"""The Merkle accumulator of docs/schemes/merkle.md, computed afresh from the set each time."""

from hashlib import sha256

from models.accumulators import Model


def key(element):
    return sha256(element).digest()


def leaf(member):
    return sha256(b"\0" + member).digest()


def branch(position, left, right):
    return sha256(bytes([1, position]) + left + right).digest()


def bit(member, position):
    return int.from_bytes(member, "big") >> (255 - position) & 1


def split(keys):
    position = next(i for i in range(256) if len({bit(each, i) for each in keys}) == 2)
    return position, [[each for each in keys if bit(each, position) == side] for side in (0, 1)]


def root(keys):
    if len(keys) < 2:
        return leaf(keys[0]) if keys else bytes(32)
    position, halves = split(keys)
    return branch(position, *map(root, halves))


def walk(keys, target):
    """The key that the target's bits lead to, and the steps from there up to the root."""
    if len(keys) == 1:
        return keys[0], b""
    position, halves = split(keys)
    side = bit(target, position)
    found, steps = walk(halves[side], target)
    return found, steps + bytes([position]) + root(halves[1 - side])


class Merkle(Model):
    plugin, id, impl = "merkle", "merkle-sha256", "openssl"

    def keys(self, elements):
        return sorted({key(element) for element in elements})

    def digest(self, elements):
        return root(self.keys(elements))

    def witness(self, elements, member):
        return walk(self.keys(elements), key(member))[1]

    def witness_absent(self, elements, stranger):
        return b"".join(walk(self.keys(elements), key(stranger))) if elements else b""

    def body(self, elements):
        return b"\1" + self.digest(elements) + b"".join(self.keys(elements))
