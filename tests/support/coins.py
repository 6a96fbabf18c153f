"""The multiset hashes of Sui, Bitcoin Cash and Bitcoin Core, and their known answers.

To rewrite the files of answers: PYTHONPATH=tests python -m support.coins
"""

from models import bch_ecmh, bitcoin_muhash, sui_ecmh
from support.multisets import INT64_MAX, INT64_MIN, once
from support.native import ROOT

MODELS = {"sui-ecmh": sui_ecmh, "bch-ecmh": bch_ecmh, "bitcoin-muhash3072": bitcoin_muhash}
PLUGINS = {"sui-ecmh": "prime_ecmh", "bch-ecmh": "prime_ecmh", "bitcoin-muhash3072": "muhash"}
ANSWERS = {
    ROOT / "impls" / "prime_ecmh" / "answers.txt": ["sui-ecmh", "bch-ecmh"],
    ROOT / "impls" / "muhash" / "bitcoin" / "answers.txt": ["bitcoin-muhash3072"],
}


def _words(multiset):
    return " ".join(("" if n == 1 else f"{n}*") + (e.hex() or ".") for n, e in multiset)


def _section(scheme):
    model = MODELS[scheme]
    # Enough elements to fill eight lanes twice, on both sides of one block of SHA-256.
    plain = once(bytes(range(7, 7 + n)) for n in [*range(15), 55, 56, 130])
    signed = [(3, b"abc"), (-40, b"def"), (0, b"g"), (INT64_MAX, b"h"), (INT64_MIN, b"i")]
    everything = [*plain, *signed, (-1, b"x")]
    saved = model.saved(everything)
    yield f"[{scheme}]"
    yield "new"
    yield f"add {_words(plain)}"
    yield f"digest -> {model.digest(plain).hex()}"
    yield f"add {_words(signed)}"
    yield "remove 78"
    yield f"digest -> {model.digest(everything).hex()}"
    yield f"save -> {saved.hex()}"
    yield "new"
    yield "load 01 -> refused"
    yield f"load {model.saved(signed).hex()}"
    yield "subtract"
    yield f"add {_words(plain)}"
    yield f"digest -> {model.digest([(1, b'x')]).hex()}"


def answers(path):
    head = "# Written by tests/support/coins.py from the models in tests/models."
    return "\n\n".join([head, *("\n".join(_section(scheme)) for scheme in ANSWERS[path])]) + "\n"


if __name__ == "__main__":
    for each in ANSWERS:
        each.write_text(answers(each))
