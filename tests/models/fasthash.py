"""FastHash as docs/schemes/fasthash.md defines it, on bytes and plain integers."""

import functools
import hashlib
import math
import struct

KEY_BYTES = 688
DEFAULT_KEY = hashlib.shake_128(b"fasthash").digest(KEY_BYTES)


def multiply(a, b, modulus=2**128 + 0x87):
    product = 0
    while b:
        if b & 1:
            product ^= a
        a, b = min(a << 1, a << 1 ^ modulus), b >> 1
    return product


def xor(a, b):
    return (int.from_bytes(a, "big") ^ int.from_bytes(b, "big")).to_bytes(len(a), "big")


def _substitute(byte):
    inverse = 1
    for _ in range(7):  # The power 2 + 4 + ... + 128
        byte = multiply(byte, byte, 0x11B)
        inverse = multiply(inverse, byte, 0x11B)
    return multiply(inverse, 0x1F, 0x101) ^ 0x63


_SBOX = bytes(map(_substitute, range(256)))
_TWICE = bytes(multiply(i, 2, 0x11B) for i in range(256))


def _round(state, key, mix=True):
    state = (state.translate(_SBOX) * 5)[::5]
    if not mix:
        return xor(state, key)
    # Byte i of a column becomes 2 s[i] + 3 s[i + 1] + s[i + 2] + s[i + 3].
    columns = [state[i : i + 4] for i in (0, 4, 8, 12)]
    one, two, three = (b"".join(c[n:] + c[:n] for c in columns) for n in (1, 2, 3))
    return functools.reduce(xor, [xor(state, one).translate(_TWICE), one, two, three, key])


def aes_ctr(key, size):
    keys = [key]
    for constant in (1, 2, 4, 8, 16, 32, 64, 128, 0x1B, 0x36):
        last = keys[-1]
        words = [xor((last[13:] + last[12:13]).translate(_SBOX), bytes([constant, 0, 0, 0]))]
        for i in range(0, 16, 4):
            words.append(xor(words[-1], last[i : i + 4]))
        keys.append(b"".join(words[1:]))
    blocks = []
    for counter in range((size + 15) // 16):
        state = xor(counter.to_bytes(16, "big"), key)
        for i in range(1, 11):
            state = _round(state, keys[i], mix=i < 10)
        blocks.append(state)
    return b"".join(blocks)[:size]


def _cut(data, size):
    return [data[i : i + size] for i in range(0, len(data), size)]


def _four_rounds(key, block):
    state = xor(block, key[:16])
    for round_key in [*_cut(key[16:], 16), bytes(16)]:
        state = _round(state, round_key)
    return state


@functools.cache  # Tests hash many prefixes of one message.
def f_tree(keys, chunk):
    blocks = _cut(chunk, 16)
    for key in _cut(keys, 64):
        blocks = [
            xor(_four_rounds(key, pair[0]), pair[1]) if len(pair) == 2 else pair[0]
            for pair in _cut(blocks, 2)
        ]
    (root,) = blocks
    return root


def f_poly(key, data):
    missing = 16 - len(data) % 16
    data += (2 ** (8 * missing - 1) + 1).to_bytes(missing, "big")
    total = 0
    for block in reversed(_cut(data, 16)):
        total = multiply(total, int.from_bytes(key, "little")) ^ int.from_bytes(block, "little")
    return total.to_bytes(16, "little")


def f_fast(key, data):
    body = len(data) // 16 * 16
    roots = b"".join(f_tree(key[:320], chunk) for chunk in _cut(data[:body], 512))
    return f_poly(key[320:], roots + data[body:])


def f_aes4(key, data):
    return f_fast(key[:336], data) + f_fast(key[336:672], data)


_PRIMES = [n for n in range(2, 312) if all(n % d for d in range(2, n))]
_INITIAL = [math.isqrt(p << 64) % 2**32 for p in _PRIMES[:8]]
_CONSTANTS = [int(p ** (1 / 3) % 1 * 2**32) for p in _PRIMES]


def sha256_compress(block):
    def rotations(x, *amounts):
        return functools.reduce(int.__xor__, (x >> n | x << 32 - n for n in amounts)) % 2**32

    w = list(struct.unpack(">16I", block))
    while len(w) < 64:
        low, high = rotations(w[-15], 7, 18) ^ w[-15] >> 3, rotations(w[-2], 17, 19) ^ w[-2] >> 10
        w.append((w[-16] + low + w[-7] + high) % 2**32)
    state = _INITIAL
    for constant, word in zip(_CONSTANTS, w, strict=True):
        a, b, c, d, e, f, g, h = state
        first = h + rotations(e, 6, 11, 25) + (e & f ^ ~e & g) + constant + word
        second = rotations(a, 2, 13, 22) + (a & b ^ a & c ^ b & c)
        state = [(first + second) % 2**32, a, b, c, (d + first) % 2**32, e, f, g]
    return struct.pack(">8I", *((x + y) % 2**32 for x, y in zip(state, _INITIAL, strict=True)))


@functools.cache
def fasthash(data, size=32, key=DEFAULT_KEY):
    block = key[672:] + f_aes4(key, data) + (8 * size).to_bytes(16, "big")
    return aes_ctr(sha256_compress(block)[:16], size)


def encrypt(message, key=DEFAULT_KEY):
    """The ciphertext, then the message's key."""
    message_key = fasthash(message, 32, key)
    return xor(message, fasthash(message_key, len(message), key)) + message_key
