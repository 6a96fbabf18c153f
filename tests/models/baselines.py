"""The functions of docs/schemes/baselines.md."""

import functools
import hashlib

from models.blake import blake3
from models.fasthash import aes_ctr, xor


def memory_read(data):
    rows = (data[i : i + 16].ljust(16, b"\0") for i in range(0, len(data), 16))
    return functools.reduce(xor, rows, bytes(16))


HASHES = {
    "blake2b": lambda data: hashlib.blake2b(data).digest(),
    "blake3": blake3,
    "memory-read": memory_read,
    "sha256-no-sha-ni": lambda data: hashlib.sha256(data).digest(),
}


def encrypt(message):
    key = hashlib.sha256(message).digest()
    return xor(message, aes_ctr(key[:16], len(message))) + key
