"""The known answers of the lattice hashes.

To rewrite impls/lthash/answers.txt: PYTHONPATH=tests python -m models.lthash_answers
"""

from pathlib import Path

from models import lthash

PATH = Path(__file__).resolve().parents[2] / "impls" / "lthash" / "answers.txt"


def _pattern(size):
    return bytes((7 * i + size) % 251 for i in range(size))


def _add(multiset):
    return "add " + " ".join(("" if n == 1 else f"{n}*") + (e.hex() or ".") for n, e in multiset)


def _section(scheme):
    bits, _ = lthash.SCHEMES[scheme]
    plain = [(1, _pattern(n)) for n in (0, 1, 15, 31, 32, 33, 64, 65, 129)]
    signed = [(5, b"five"), (-2, b"two less"), (2**bits + 3, b"wraps"), (-(2**63) + 9, b"least")]
    everything = [*plain, *signed, (-1, b"x")]
    yield from (f"[{scheme}]", "new", _add(plain), _add(signed), "remove 78")
    yield f"digest -> {lthash.digest(scheme, everything).hex()}"
    yield "load 01 -> refused"
    if scheme == lthash.SOLANA:
        yield f"save -> {lthash.saved(scheme, everything).hex()}"
        three_chunks = [(1, _pattern(2049))]
        yield from ("new", _add(three_chunks))
        yield f"digest -> {lthash.digest(scheme, three_chunks).hex()}"
    else:
        key, few = _pattern(64), [plain[0], plain[4], plain[8]]
        yield from (f"new key={key.hex()}", _add(few))
        yield f"digest -> {lthash.digest(scheme, few, key).hex()}"


def answers():
    head = "# Written by tests/models/lthash_answers.py from tests/models/lthash.py."
    return "\n\n".join([head, *("\n".join(_section(each)) for each in lthash.SCHEMES)]) + "\n"


if __name__ == "__main__":
    PATH.write_text(answers())
