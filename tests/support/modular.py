"""The MuHash and AdHash schemes, and their known answers from the models.

To rewrite impls/*/answers.txt: PYTHONPATH=tests python -m support.modular
"""

from models import adhash, muhash
from support.native import ROOT

MODELS = {"muhash": muhash, "adhash": adhash}
SIZES = {"muhash": muhash.SIZES, "adhash": [1664, 2368, 3456, 3584, 4096, 5056, 10496, 20416]}
# The format of a saved state does not depend on the size, so one fixture of each is enough.
MAIN_SIZE = {"muhash": 3072, "adhash": 4096}


def _words(multiset):
    return " ".join(("" if n == 1 else f"{n}*") + (e.hex() or ".") for n, e in multiset)


def _section(family, bits):
    model, key = MODELS[family], bytes(range(16))
    # Enough elements to fill eight lanes twice, with one left over.
    plain = [(1, bytes(range(n))) for n in range(17)]
    signed = [(5, b"abc"), (-2, b"def"), (1, bytes(range(127)))]
    yield f"[{family}-{bits}]"
    yield "new"
    yield f"add {_words(plain)}"
    yield f"add {_words(signed)}"
    yield "remove 78"
    everything = [*plain, *signed, (-1, b"x")]
    yield f"digest -> {model.digest(bits, everything).hex()}"
    yield f"new key={key.hex()}"
    yield f"add {_words(plain)}"
    yield f"digest -> {model.digest(bits, plain, key).hex()}"
    yield "decode 01 -> refused"
    if bits == MAIN_SIZE[family]:
        yield "new"
        yield f"load {model.saved(bits, signed).hex()}"
        yield "add 78"
        yield f"digest -> {model.digest(bits, [*signed, (1, b'x')]).hex()}"


def answers_path(family):
    return ROOT / "impls" / family / "answers.txt"


def answers(family):
    head = f"# Written by tests/support/modular.py from tests/models/{family}.py."
    sections = ("\n".join(_section(family, bits)) for bits in SIZES[family])
    return "\n\n".join([head, *sections]) + "\n"


if __name__ == "__main__":
    for name in MODELS:
        answers_path(name).write_text(answers(name))
