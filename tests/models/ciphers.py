"""AES-128, GHASH, ChaCha20, Poly1305 and three authenticated ciphers, from their specifications."""

import functools
import struct


def xor(a, b):
    """As long as the shorter."""
    return bytes(x ^ y for x, y in zip(a, b, strict=False))


def blocks(data):
    return [data[at : at + 16] for at in range(0, len(data), 16)]


def padded(data):
    return data + bytes(-len(data) % 16)


def _double(byte):
    return byte << 1 ^ (0x11B if byte & 0x80 else 0)


def _make_sbox():
    powers = [1]
    for _ in range(254):
        powers.append(powers[-1] ^ _double(powers[-1]))
    inverses = {0: 0} | {power: powers[-i] for i, power in enumerate(powers)}
    spread = [x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4 for _, x in sorted(inverses.items())]
    return bytes((x ^ x >> 8 ^ 0x63) & 0xFF for x in spread)


_SBOX = _make_sbox()
_DOUBLES = bytes(map(_double, range(256)))


@functools.cache
def _round_keys(key):
    words, constant = [key[i : i + 4] for i in range(0, 16, 4)], 1
    for i in range(4, 44):
        word = words[-1]
        if i % 4 == 0:
            word = xor((word[1:] + word[:1]).translate(_SBOX), [constant, 0, 0, 0])
            constant = _double(constant)
        words.append(xor(words[-4], word))
    return blocks(b"".join(words))


def _mix_column(a, b, c, d):
    total = a ^ b ^ c ^ d
    return [x ^ total ^ _DOUBLES[x ^ y] for x, y in ((a, b), (b, c), (c, d), (d, a))]


def aes(key, block):
    first, *keys = _round_keys(key)
    state = xor(block, first)
    for number, round_key in enumerate(keys, 1):
        state = (state.translate(_SBOX) * 5)[::5]
        if number < 10:
            state = [x for at in (0, 4, 8, 12) for x in _mix_column(*state[at : at + 4])]
        state = xor(state, round_key)
    return state


@functools.cache
def _multiples(key):
    """For each byte of a block, the key times each of its values. GCM's first bit is x^0."""
    tables, power = [], int.from_bytes(key)
    for _ in range(16):
        table = [0]
        for _ in range(8):
            table = [entry ^ term for entry in table for term in (0, power)]
            power = power >> 1 ^ (0xE1 << 120) * (power & 1)
        tables.append(table)
    return tables


def ghash(key, associated, ciphertext=b""):
    lengths = struct.pack(">QQ", 8 * len(associated), 8 * len(ciphertext))
    total = 0
    for block in blocks(padded(associated) + padded(ciphertext) + lengths):
        factor, total = total ^ int.from_bytes(block), 0
        for table, byte in zip(_multiples(key), factor.to_bytes(16), strict=True):
            total ^= table[byte]
    return total.to_bytes(16)


def _chacha_block(key, nonce, counter):
    start = struct.unpack("<16I", b"expand 32-byte k" + key + struct.pack("<I", counter) + nonce)
    x = list(start)
    for number in range(20):
        for a in range(4):
            b, c, d = (4 * row + (a + row * (number % 2)) % 4 for row in (1, 2, 3))
            for p, q, r, bits in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
                x[p] = (x[p] + x[q]) % 2**32
                mixed = x[r] ^ x[p]
                x[r] = (mixed << bits | mixed >> 32 - bits) % 2**32
    return struct.pack("<16I", *((p + q) % 2**32 for p, q in zip(x, start, strict=True)))


def chacha20(key, nonce, size):
    return b"".join(_chacha_block(key, nonce, i) for i in range((size + 63) // 64))[:size]


def poly1305(key, data):
    r = int.from_bytes(key[:16], "little") & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF
    total = 0
    for block in blocks(data):
        total = (total + int.from_bytes(block + b"\1", "little")) * r % (2**130 - 5)
    return ((total + int.from_bytes(key[16:], "little")) % 2**128).to_bytes(16, "little")


# These three return ciphertext and tag. They have 12-byte nonces and no associated data.


def chacha20_poly1305(key, nonce, message):
    stream = chacha20(key, nonce, 64 + len(message))
    ciphertext = xor(message, stream[64:])
    lengths = struct.pack("<QQ", 0, len(message))
    return ciphertext + poly1305(stream[:32], padded(ciphertext) + lengths)


def gcm(key, nonce, message):
    stream = b"".join(aes(key, nonce + i.to_bytes(4)) for i in range(1, len(message) // 16 + 3))
    ciphertext = xor(message, stream[16:])
    return ciphertext + xor(ghash(aes(key, bytes(16)), b"", ciphertext), stream)


def ocb(key, nonce, message):
    masks = [aes(key, bytes(16))]  # L_*, L_$, L_0, L_1, ...
    for _ in range(len(message).bit_length() + 2):
        wide = int.from_bytes(masks[-1]) << 1
        masks.append((wide ^ (2**128 + 0x87) * (wide >> 128)).to_bytes(16))
    top = aes(key, b"\0\0\0\1" + nonce[:-1] + bytes([nonce[-1] & 0xC0]))
    stretch = int.from_bytes(top + xor(top[:8], top[1:9]))
    offset = ((stretch >> 64 - nonce[-1] % 64) % 2**128).to_bytes(16)
    ciphertext, checksum = b"", bytes(16)
    for i, block in enumerate(blocks(message), 1):
        if len(block) == 16:
            offset = xor(offset, masks[1 + (i & -i).bit_length()])
            ciphertext += xor(aes(key, xor(block, offset)), offset)
        else:
            offset = xor(offset, masks[0])
            ciphertext += xor(block, aes(key, offset))
        checksum = xor(checksum, padded(block + b"\x80"))
    return ciphertext + aes(key, xor(xor(checksum, offset), masks[1]))
