"""The filters' known answers. In tests/, `python -m models.filter_answers` writes them."""

from pathlib import Path

from models.filters import Bloom, every_scheme

PATH = Path(__file__).resolve().parents[2] / "impls" / "bloom" / "answers.txt"
PAIR, LONG = [b"abc", b""], bytes(range(65))


def _script(model):
    unsized = type(model)(model.k, model.hash_id)
    yield from [
        "",
        f"[{model.id}]",
        "new capacity=3",
        "build 616263 . 616263",
        f"save -> {model.save(PAIR).hex()}",
        f"add {LONG.hex()}",
        f"digest -> {model.digest([*PAIR, LONG]).hex()}",
        "add 616264 -> refused",
        "witness 616263 -> .",
        "witness 616264 -> refused",
        "new",
        "decode ff -> refused",
        f"load {unsized.save(PAIR[:1]).hex()}",
        "verify 616263/. 616264/. 616263/ff -> 01 00 00",
        "build .",
        f"digest -> {unsized.digest([b'']).hex()}",
    ]
    if model.hash_id == "hmac-sha1":
        keyed = Bloom(model.k, model.hash_id, key=b"\0\1\2")
        yield from ["new key=000102", "build .", f"save -> {keyed.save([b'']).hex()}"]


def text():
    lines = [line for model in every_scheme(capacity=3) for line in _script(model)]
    heading = "# Written by tests/models/filter_answers.py from the Python models."
    return "\n".join([heading, *lines, ""])


if __name__ == "__main__":
    PATH.write_text(text())
