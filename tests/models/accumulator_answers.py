"""The known answers. In tests/, `python -m models.accumulator_answers` writes them."""

from pathlib import Path

from models.accumulators import Ecc, Rsa

IMPLS = Path(__file__).resolve().parents[2] / "impls"
A, B, C, STRANGER = b"abc", b"", bytes(range(65)), b"abd"


def _hex(data):
    return data.hex() or "."


def _script(model):
    pair, trio = [A, B], [A, B, C]
    witness = _hex(model.witness(trio, A))
    return [
        "new",
        f"digest -> {_hex(model.digest([]))}",
        f"build {_hex(A)} {_hex(B)} {_hex(A)}",
        f"digest -> {_hex(model.digest(pair))}",
        f"save -> {_hex(model.save(pair))}",
        f"add {_hex(C)}",
        f"save -> {_hex(model.save(trio, witnesses=True))}",
        f"witness {_hex(A)} -> {witness}",
        f"witness {_hex(STRANGER)} -> refused",
        "new",
        f"load {_hex(model.save(pair, witnesses=True))}",
        f"digest -> {_hex(model.digest(pair))}",
        "decode ff -> refused",
        f"decode {_hex(model.digest(trio))}",
        f"verify {_hex(A)}/{witness} {_hex(STRANGER)}/{witness} {_hex(A)}/ff -> 01 00 00",
        f"save -> {_hex(model.save_decoded(trio))}",
    ]


def files():
    """The text of each answers file, by its path."""
    scripts = {model: _script(model) for model in (Rsa(), Ecc())}
    heading = "# Written by tests/models/accumulator_answers.py from the Python model."
    return {
        IMPLS / model.plugin / "answers.txt": "\n".join([heading, "", f"[{model.id}]", *lines, ""])
        for model, lines in scripts.items()
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text)
