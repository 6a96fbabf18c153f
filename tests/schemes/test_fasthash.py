"""FastHash against its model, and the collision that its key gives away."""

import json
import random

import pytest

from models import fasthash as model
from models import fasthash_answers
from support.native import VECTORS, RefusedError, Session, implementations, schemes

each_impl = pytest.mark.parametrize(("scheme", "impl"), implementations("fasthash"))
pytestmark = pytest.mark.native

DATA = random.Random(0).randbytes(8 * 32768)
KEY = random.Random(1).randbytes(model.KEY_BYTES)


def around(sizes, offsets):
    return sorted({size + by for size in sizes for by in offsets if size + by >= 0})


def test_the_known_answers_are_the_models():
    for path, text in fasthash_answers.answers().items():
        assert path.read_text() == text, path


@each_impl
def test_vectors_of_a_second_model(scheme, impl):
    vectors = json.loads((VECTORS / "fasthash.json").read_text())
    assert vectors["key"] == model.DEFAULT_KEY.hex()
    with Session("fasthash", scheme, impl) as session:
        for case in vectors["cases"]:
            message = bytes.fromhex(case["input"])
            assert model.f_aes4(model.DEFAULT_KEY, message).hex() == case["f_aes4"]
            assert session.call("hash", [message])[0].hex() == case["digest32"]
            sealed = session.call("encrypt", [message])[0]
            assert sealed.hex() == case["ce_ciphertext"] + case["digest32"]


@each_impl
def test_lengths_around_every_boundary(scheme, impl):
    blocks = around(range(0, 544, 16), (-1, 0, 1))
    chunks = around([*range(512, 33 * 512, 512), 32768, 32768 + 8192], (-16, -1, 0, 17))
    with Session("fasthash", scheme, impl, key=KEY) as session:
        for size in [*range(17), *blocks, *chunks]:
            assert session.call("hash", [DATA[:size]]) == [model.fasthash(DATA[:size], 32, KEY)], (
                size
            )


@each_impl
def test_output_lengths(scheme, impl):
    with Session("fasthash", scheme, impl) as session:
        for size in [*range(1, 35), *around(range(48, 544, 16), (0, 1)), 1023, 4097 + 16]:
            session.new(output_bytes=size)
            assert session.call("hash", [b"abc"]) == [model.fasthash(b"abc", size)], size


@each_impl
@pytest.mark.parametrize("point", [bytes(16), b"\1" + bytes(15), b"\xff" * 16], ids=bytes.hex)
def test_extreme_polynomial_keys(scheme, impl, point):
    key = KEY[:320] + point + KEY[336:656] + point + KEY[672:]
    with Session("fasthash", scheme, impl, key=key) as session:
        assert session.call("hash", [DATA[:17000]]) == [model.fasthash(DATA[:17000], 32, key)]


@each_impl
def test_convergent_encryption(scheme, impl):
    messages = [DATA[:size] for size in (0, 1, 15, 16, 17, 48, 127, 255, 256, 513, 1023)]
    with Session("fasthash", scheme, impl, key=KEY, output_bytes=5) as session:
        sealed = session.call("encrypt", messages)
        assert sealed == [model.encrypt(message, KEY) for message in messages]
        assert session.call("decrypt", sealed) == messages


@each_impl
def test_thread_counts_agree(scheme, impl):
    messages = [DATA[:size] for size in (100, 65535, 65536, 3 * 32768 + 511, len(DATA) - 7)]
    results = []
    with Session("fasthash", scheme, impl) as session:
        for threads in (1, 2, 3, 7):
            session.new(key=KEY, threads=threads, output_bytes=7 * 32768 + 9)
            sealed = session.call("encrypt", messages)
            assert session.call("decrypt", sealed[-2:]) == messages[-2:]
            results.append((sealed, session.call("hash", [b"abc"])))
    assert all(each == results[0] for each in results)
    assert sealed[2][-32:] == model.fasthash(messages[2], 32, KEY)


@each_impl
def test_the_key_gives_collisions(scheme, impl):
    """(x + a)(x + b) vanishes at both polynomial keys, and a chunk's last block enters linearly."""
    a, b = (int.from_bytes(model.DEFAULT_KEY[at : at + 16], "little") for at in (320, 656))
    difference = b"".join(
        bytes(496) + coefficient.to_bytes(16, "little")
        for coefficient in (model.multiply(a, b), a ^ b, 1)
    )
    pair = [DATA[:1536], model.xor(DATA[:1536], difference)]
    assert pair[0] != pair[1]
    with Session("fasthash", scheme, impl) as session:
        assert len(set(session.call("hash", pair))) == 1
        session.new(key=KEY)
        assert len(set(session.call("hash", pair))) == 2
    assert "not-collision-free" in schemes("fasthash")[scheme]["flags"]


def test_bad_input_is_refused():
    with Session("fasthash", "fasthash", "portable") as session:
        for size in (0, 672, 687, 689):
            with pytest.raises(RefusedError, match=f"key must have 688 bytes, not {size}"):
                session.new(key=bytes(size))
        with pytest.raises(RefusedError, match="output-bytes must be from 1"):
            session.new(output_bytes=0)
        with pytest.raises(RefusedError, match="threads must be from 1"):
            session.new(threads=0)
        with pytest.raises(RefusedError, match="at least 32 bytes, not 31"):
            session.call("decrypt", [bytes(31)])
