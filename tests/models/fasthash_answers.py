"""The known answers of FastHash and its baselines.

To rewrite them: PYTHONPATH=tests python -m models.fasthash_answers
"""

import hashlib
from pathlib import Path

from models import baselines, fasthash

IMPLS = Path(__file__).resolve().parents[2] / "impls"


def _bytes(size):
    return hashlib.shake_128(str(size).encode()).digest(size)


def _lines(operation, function, sizes):
    return [f"{operation} {_bytes(n).hex() or '.'} -> {function(_bytes(n)).hex()}" for n in sizes]


def _fasthash():
    key, message = _bytes(fasthash.KEY_BYTES), _bytes(40)
    # A segment, which is two of the widest batches, then a short chunk and a tail.
    long = 16384 + 21 * 16 + 5
    return [
        "[fasthash]",
        "new",
        *_lines("hash", fasthash.fasthash, (0, 15, 16, 49, 529, long)),
        *_lines("encrypt", fasthash.encrypt, (0, 1023)),
        f"decrypt {fasthash.encrypt(message).hex()} -> {message.hex()}",
        "decrypt 00 -> refused",
        f"new key={key.hex()} output-bytes=1023 threads=2",
        *_lines("hash", lambda data: fasthash.fasthash(data, 1023, key), (100,)),
    ]


def _hash(scheme, sizes):
    return [f"[{scheme}]", "new", *_lines("hash", baselines.HASHES[scheme], sizes)]


def _baselines():
    message = _bytes(40)
    return [
        *_hash("blake2b", (0, 3, 129)),
        *_hash("sha256-no-sha-ni", (0, 55, 56, 200)),
        *_hash("memory-read", (0, 3, 32, 1023)),
        "[ce-sha256-aes]",
        "new",
        *_lines("encrypt", baselines.encrypt, (0, 3, 1023)),
        f"decrypt {baselines.encrypt(message).hex()} -> {message.hex()}",
        "decrypt 00 -> refused",
    ]


def answers():
    """The text of each file."""
    head = "# Written by tests/models/fasthash_answers.py from the models beside it.\n"
    files = {
        "fasthash/answers.txt": _fasthash(),
        "baselines/answers.txt": _baselines(),
        "peers/blake3_answers.txt": _hash("blake3", (0, 3, 1025)),
    }
    return {IMPLS / name: "\n".join([head, *lines, ""]) for name, lines in files.items()}


if __name__ == "__main__":
    for path, text in answers().items():
        path.write_text(text)
