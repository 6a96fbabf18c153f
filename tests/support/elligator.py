"""The known answers of the Elligator encodings, from the model.

To rewrite impls/elligator/answers.txt: PYTHONPATH=tests python -m support.elligator
"""

from models.elligator import SCHEMES, P
from support.native import ROOT

ANSWERS = ROOT / "impls" / "elligator" / "answers.txt"
SEEDS = [b"", b"abc", bytes(range(130))]


def element(value):
    return value.to_bytes(32, "little")


def edge_strings(scheme):
    """Zeros, ones and elements from p up; equal halves, which double, and halves that cancel."""
    if SCHEMES[scheme].size == 32:
        return [element(u) for u in (0, 1, P - 1, P, P + 1, 2**255, 2**256 - 1)]
    pairs = [(0, 0), (0, 1), (1, 0), (5, 5), (P, P + 1), (2**127, 2**255), (2**256 - 1,) * 2]
    return [element(u) + element(v) for u, v in pairs]


def _section(scheme):
    model = SCHEMES[scheme]
    yield f"[{scheme}]"
    for group in ("prime", "whole"):
        yield "new" if group == "prime" else f"new group={group}"
        for seed in SEEDS:
            yield f"sample {seed.hex() or '.'} -> {model.sample(seed, group).hex()}"
        for string in edge_strings(scheme):
            yield f"recover {string.hex()} -> {model.recover(string, group).hex()}"
    yield "recover 00 -> refused"
    yield f"represent {'ff' * 32} -> refused"


def answers():
    head = "# Written by tests/support/elligator.py from tests/models/elligator.py."
    return "\n\n".join([head, *("\n".join(_section(scheme)) for scheme in SCHEMES)]) + "\n"


if __name__ == "__main__":
    ANSWERS.write_text(answers())
