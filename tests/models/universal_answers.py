"""The known answers of the Merkle and pairing accumulators. In tests/,
`python -m models.universal_answers` writes them."""

from pathlib import Path

from models.merkle import Merkle
from models.nguyen import Nguyen

IMPLS = Path(__file__).resolve().parents[2] / "impls"
A, B, C, STRANGER = b"abc", b"", bytes(range(65)), b"abd"
# Enough for a product of polynomials to go through transforms.
MANY = [bytes([i]) for i in range(70)]


def _hex(*items):
    return " ".join(item.hex() or "." for item in items)


def _common(model):
    pair, trio = [A, B], [A, B, C]
    a, stranger = _hex(A), _hex(STRANGER)
    witness, absent = _hex(model.witness(trio, A)), _hex(model.witness_absent(trio, STRANGER))
    saved = _hex(model.seal(model.body(trio)))
    decoded = _hex(model.seal(b"\0" + model.digest(trio)))
    return [
        "new",
        f"digest -> {_hex(model.digest([]))}",
        f"witness-absent {a} -> {_hex(model.witness_absent([], A))}",
        f"build {_hex(*MANY)}",
        f"digest -> {_hex(model.digest(MANY))}",
        f"build {_hex(A, B, A)}",
        f"digest -> {_hex(model.digest(pair))}",
        f"add {_hex(C)}",
        f"save -> {saved}",
        f"witness {a} -> {witness}",
        f"witness {stranger} -> refused",
        f"witness-absent {stranger} -> {absent}",
        f"witness-absent {a} -> refused",
        "new",
        f"load {saved}",
        f"remove {_hex(C)}",
        f"digest -> {_hex(model.digest(pair))}",
        "decode ff -> refused",
        f"decode {_hex(model.digest(trio))}",
        f"save -> {decoded}",
        "new",
        f"load {decoded}",
        f"verify {a}/{witness} {stranger}/{witness} {a}/ff -> 01 00 00",
        f"verify-absent {stranger}/{absent} {a}/{absent} {stranger}/ff -> 01 00 00",
    ]


def _pairing_only(model):
    pair, trio = [A, B], [A, B, C]
    before, after = model.witness(pair, A), model.witness(trio, A)
    saved = _hex(model.seal(model.body(pair, polynomial=False)))
    return [
        "new",
        f"build-trapdoor {_hex(A, STRANGER)}",
        f"add-trapdoor {_hex(B)}",
        f"remove-trapdoor {_hex(STRANGER)}",
        f"save -> {saved}",
        "new",
        f"load {saved}",
        f"witness {_hex(A)} -> {_hex(before)}",
        f"witness-trapdoor {_hex(A)} -> {_hex(before)}",
        f"update-witness-add {_hex(A)}/{_hex(before + C)} -> {_hex(after)}",
        f"update-witness-remove {_hex(A)}/{_hex(after + C)} -> {_hex(before)}",
    ]


def files():
    """The text of each answers file, by its path."""
    scripts = {Merkle: _common(Merkle()), Nguyen: _common(Nguyen()) + _pairing_only(Nguyen())}
    heading = "# Written by tests/models/universal_answers.py from the Python model."
    return {
        IMPLS / model.plugin / "answers.txt": "\n".join([heading, "", f"[{model.id}]", *lines, ""])
        for model, lines in scripts.items()
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
