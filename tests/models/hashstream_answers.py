"""The known answers of Hashstream and its baselines.

To rewrite impls/hashstream/answers.txt: PYTHONPATH=tests python -m models.hashstream_answers
"""

from pathlib import Path

from models import hashstream

PATH = Path(__file__).resolve().parents[2] / "impls" / "hashstream" / "answers.txt"


def _pattern(size):
    return bytes((7 * i + size) % 251 for i in range(size))


def _line(operation, items, outputs):
    words = [" ".join(each.hex() or "." for each in side) for side in (items, outputs)]
    return f"{operation} {words[0]} -> {words[1]}"


def _section(scheme):
    seal, unseal = hashstream.sealing(scheme)
    yield from (
        f"[{scheme}]",
        "new",
        _line(seal, [b"abc"], [hashstream.State(scheme).seal(b"abc")]),
    )

    key = _pattern(hashstream.KEY_BYTES[scheme])
    nonce = _pattern(hashstream.NONCE_BYTES[scheme] - 8) + (2**64 - 3).to_bytes(8)
    state = hashstream.State(scheme, key, nonce)
    yield f"new key={key.hex()} nonce={nonce.hex()}"
    messages = [b"", _pattern(17)]
    sealed = [state.seal(each) for each in messages]
    yield from (_line(seal, messages, sealed), _line(unseal, sealed, messages))
    yield f"{unseal} {bytes([sealed[1][0] ^ 1]).hex()}{sealed[1][1:].hex()} -> refused"
    if scheme not in hashstream.BASELINES:
        # Each size takes its own path through the kernels. The longest is more than one run.
        items = [_pattern(size) for size in (0, 16, 67, 1141)]
        yield _line("hash", items, map(state.hash, items))
        items = [bytes(size) for size in (129, 257, 1021)]
        yield _line("stream", items, map(state.stream, items))


def answers():
    head = "# Written by tests/models/hashstream_answers.py from tests/models/hashstream.py."
    sections = ("\n".join(_section(each)) for each in hashstream.KEY_BYTES)
    return "\n\n".join([head, *sections]) + "\n"


if __name__ == "__main__":
    PATH.write_text(answers())
