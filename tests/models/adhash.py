"""AdHash as docs/schemes/adhash.md defines it."""

from models.expand import expand


def digest(bits, multiset, key=b""):
    total = sum(n * int.from_bytes(expand(e, bits // 8, key), "little") for n, e in multiset)
    return (total % 2**bits).to_bytes(bits // 8, "little")


saved = digest
