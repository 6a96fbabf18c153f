"""Known answers of every RSA and ECC scheme. In tests/, `python -m models.asymmetric_answers`."""

import math

from models.accumulator_answers import IMPLS
from models.accumulators import BinaryEcc, Ecc, Rsa, trapdoor_rsa, ufo_rsa

HASHES = ("sha1", "sha256", "sha3")
PRIME_CURVES = ("secp160r1", "secp256r1", "secp521r1")
BINARY_CURVES = ("sect163r1", "sect283r1", "sect571r1")
MEMBER, OTHER, STRANGER = b"abc", b"de", b"abd"
# No 11-bit suffix makes this element's SHA-256 hash prime.
IN_A_GAP = b"130326"


def curve_model(curve, hash_name="sha256"):
    return (BinaryEcc if curve in BINARY_CURVES else Ecc)(curve, hash_name)


def every_model(plugin):
    if plugin == "ecc":
        return [curve_model(c, name) for c in PRIME_CURVES + BINARY_CURVES for name in HASHES]
    trusted = [
        Rsa(None, bits, name, prime)
        for bits in (1024, 2048, 3072)
        for name in HASHES
        for prime in (False, True)
    ]
    return [*trusted, trapdoor_rsa(), ufo_rsa()]


def _script(model):
    pair = [MEMBER, OTHER]
    exponents = model.exponents(pair)
    value = model.encode_value(model.power(math.prod(exponents)))
    records = b"".join(each.to_bytes(model.exponent_bytes) for each in exponents)
    saved = model.seal(b"\1" + value + records)
    lines = [
        f"[{model.id}]",
        "new",
        f"build {MEMBER.hex()} {STRANGER.hex()} {OTHER.hex()}",
        f"remove {STRANGER.hex()}",
        f"save -> {saved.hex()}",
        f"witness-all {MEMBER.hex()} -> {model.witness(pair, MEMBER).hex()}",
    ]
    if model.id.endswith("-prime"):
        proof = model.witness_absent(pair, STRANGER)
        lines.append(f"witness-absent {STRANGER.hex()} -> {proof.hex()}")
    if model.id == "rsa-1024-sha256-prime":
        lines += [f"build {IN_A_GAP.hex()}", f"digest -> {model.digest([IN_A_GAP]).hex()}"]
    return "\n".join(lines)


def path(plugin):
    return IMPLS / plugin / "family_answers.txt"


def text(plugin):
    heading = "# Written by tests/models/asymmetric_answers.py from the Python models."
    return "\n\n".join([heading, *map(_script, every_model(plugin))]) + "\n"


if __name__ == "__main__":
    for name in ("rsa", "ecc"):
        path(name).write_text(text(name))
