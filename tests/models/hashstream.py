"""Hashstream and its baselines, as docs/schemes/hashstream.md defines them."""

from models import ciphers
from models.ciphers import aes, xor

PC, GA = "hashstream-pc", "hashstream-ga"
BASELINES = {
    "aes-128-gcm": ciphers.gcm,
    "aes-128-ocb": ciphers.ocb,
    "chacha20-poly1305": ciphers.chacha20_poly1305,
}
KEY_BYTES = {PC: 48, GA: 32, "aes-128-gcm": 16, "aes-128-ocb": 16, "chacha20-poly1305": 32}
NONCE_BYTES = dict.fromkeys(KEY_BYTES, 12) | {GA: 16}
DEFAULT_KEY = bytes.fromhex("243f6a8885a308d313198a2e03707344") + bytes(32)


def increment(nonce):
    return nonce[:-8] + ((int.from_bytes(nonce[-8:]) + 1) % 2**64).to_bytes(8)


def sealing(scheme):
    """The names of the operations that encrypt and decrypt."""
    return ("encrypt", "decrypt") if scheme in BASELINES else ("siv", "siv-decrypt")


class State:
    def __init__(self, scheme, key=None, nonce=None):
        self.scheme = scheme
        self.key = key or DEFAULT_KEY[: KEY_BYTES[scheme]]
        self.nonce = nonce or increment(bytes(NONCE_BYTES[scheme]))
        self.last_hash = bytes(16)

    def _take_nonce(self):
        nonce, self.nonce = self.nonce, increment(self.nonce)
        return nonce

    def hash(self, data):
        function = ciphers.poly1305 if self.scheme == PC else ciphers.ghash
        self.last_hash = function(self.key[:16], data)
        return self.last_hash

    def stream(self, data):
        nonce, h = self._take_nonce(), self.last_hash
        if self.scheme == PC:
            key = self.key[16:32] + xor(self.key[32:], h)
            return xor(data, ciphers.chacha20(key, nonce, len(data)))
        key = aes(self.key[16:], nonce[:15] + b"\1")
        counters = (nonce[15:] + i.to_bytes(15) for i in range((len(data) + 15) // 16))
        return xor(data, b"".join(xor(aes(key, xor(counter, h)), h) for counter in counters))

    def seal(self, message):
        nonce = self.nonce
        if self.scheme in BASELINES:
            return BASELINES[self.scheme](self.key, self._take_nonce(), message) + nonce
        self.hash(message)
        tag = self.stream(bytes(16))
        self.hash(tag)
        return self.stream(message) + tag + nonce
