"""The element hash of ECMH, MuHash and AdHash (docs/schemes/element-hash.md)."""

from hashlib import blake2b, blake2s


def expand(element, n, key=b""):
    if n <= 32:
        return blake2s(element, key=key).digest()[:n]
    if n <= 64:
        return blake2b(element, key=key).digest()[:n]
    tag, body = (0, element) if len(element) < 127 else (1, blake2b(element, key=key).digest())
    blocks = (blake2b(bytes([tag, i]) + body, key=key).digest() for i in range(-(-n // 64)))
    return b"".join(blocks)[:n]
