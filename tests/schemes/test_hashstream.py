"""Hashstream and its baselines against published vectors and a plain model."""

import functools
import json
import random

import pytest

from models import ciphers, hashstream_answers
from models.hashstream import BASELINES, GA, KEY_BYTES, NONCE_BYTES, PC, State, sealing
from support.native import VECTORS, RefusedError, Session, implementations

pytestmark = pytest.mark.native

PLUGIN = "hashstream"
every_impl = pytest.mark.parametrize(("scheme", "impl"), implementations(PLUGIN))
every_hashstream = pytest.mark.parametrize(
    ("scheme", "impl"), implementations(PLUGIN, lambda scheme: scheme not in BASELINES)
)

# Every tail after no run and after one; then the edges of longer runs and of OpenSSL's pieces.
EDGES = (1536, 2048, 4096, 8192)
LENGTHS = [*range(1060), *(edge + off for edge in EDGES for off in (-17, -1, 0, 1, 16, 33))]


def vectors(scheme):
    for case in json.loads((VECTORS / f"{scheme}.json").read_text())["cases"]:
        yield {name: bytes.fromhex(value) for name, value in case.items()}


def secrets(scheme, seed):
    draw = random.Random(seed).randbytes
    return {"key": draw(KEY_BYTES[scheme]), "nonce": draw(NONCE_BYTES[scheme])}


@pytest.mark.parametrize("scheme", [PC, GA])
def test_the_model_gives_the_vectors(scheme):
    for case in vectors(scheme):
        state, zeros = State(scheme, case["key"], case["nonce"]), bytes(len(case["output"]))
        assert state.hash(case["input"]) == case["hash"]
        assert state.stream(zeros) == case["output"]
        assert state.stream(zeros) == case["output_next_nonce"]
        sealed = State(scheme, case["key"], case["nonce"]).seal(case["input"])
        assert sealed == case["siv_ciphertext"] + case["siv_tag"] + case["nonce"]


def test_the_known_answers_are_the_models():
    assert hashstream_answers.PATH.read_text() == hashstream_answers.answers()


@every_hashstream
def test_the_vectors(scheme, impl):
    with Session(PLUGIN, scheme, impl) as session:
        for case in vectors(scheme):
            session.new(key=case["key"], nonce=case["nonce"])
            assert session.call("hash", [case["input"]]) == [case["hash"]]
            streams = session.call("stream", 2 * [bytes(len(case["output"]))])
            assert streams == [case["output"], case["output_next_nonce"]]
            session.new(key=case["key"], nonce=case["nonce"])
            sealed = case["siv_ciphertext"] + case["siv_tag"] + case["nonce"]
            assert session.call("siv", [case["input"]]) == [sealed]
            assert session.call("siv-decrypt", [sealed]) == [case["input"]]


@functools.cache
def hashes(scheme):
    state, draw = State(scheme, **secrets(scheme, 1)), random.Random(2).randbytes
    return {item: state.hash(item) for item in map(draw, LENGTHS)}


@every_hashstream
def test_hashes_of_every_length(scheme, impl):
    with Session(PLUGIN, scheme, impl, **secrets(scheme, 1)) as session:
        assert session.call("hash", hashes(scheme)) == list(hashes(scheme).values())


@every_hashstream
def test_streams_of_every_length(scheme, impl):
    params, data = secrets(scheme, 3), random.Random(4).randbytes(max(LENGTHS))
    state = State(scheme, **params)
    state.hash(b"x")
    expected = state.stream(data)
    with Session(PLUGIN, scheme, impl) as session:
        for size in LENGTHS:
            session.new(**params)
            session.call("hash", [b"x"])
            assert session.call("stream", [data[:size]]) == [expected[:size]], size


@every_hashstream
def test_the_largest_words_do_not_overflow(scheme, impl):
    items = [b"\xff" * size for size in (16, 80, 95, 96, 511, 512, 1024, 1567)]
    with Session(PLUGIN, scheme, impl) as session:
        for key in (b"\xff" * KEY_BYTES[scheme], *(secrets(scheme, n)["key"] for n in range(8))):
            session.new(key=key)
            assert session.call("hash", items) == list(map(State(scheme, key).hash, items))


@pytest.mark.parametrize(("scheme", "impl"), implementations(PLUGIN, PC.__eq__))
def test_poly1305_sums_around_the_modulus(scheme, impl):
    """With r = 1 the hash is the sum of the padded blocks, which can be steered."""
    key, modulus = b"\1" + bytes(47), 2**130 - 5
    items = [
        (2**128 - 16 + step).to_bytes(16, "little") + bytes(16 * (count - 1))
        for count in (3, 7, 35)
        for step in range(16)
    ]
    expected = [State(PC, key).hash(item) for item in items]
    assert {bytes(16), ((modulus - 1) % 2**128).to_bytes(16, "little")} <= set(expected)
    with Session(PLUGIN, scheme, impl, key=key) as session:
        assert session.call("hash", items) == expected


@functools.cache
def sealed_messages(scheme):
    rng, state = random.Random(5), State(scheme, **secrets(scheme, 6))
    sizes = [edge + rng.randrange(-16, 17) for edge in (16, 32, 64, 96, 128, 256, 384, 512, 4096)]
    return {message: state.seal(message) for message in map(rng.randbytes, [0, 16, *sizes])}


@every_impl
def test_encryption_matches_the_model_and_is_undone(scheme, impl):
    seal, unseal = sealing(scheme)
    expected = sealed_messages(scheme)
    with Session(PLUGIN, scheme, impl, **secrets(scheme, 6)) as session:
        assert session.call(seal, expected) == list(expected.values())
        assert session.call(unseal, expected.values()) == list(expected)


@pytest.mark.parametrize(("scheme", "impl"), implementations(PLUGIN, PC.__eq__)[:-1])
@pytest.mark.parametrize("threshold", [0, 17, 300, 2**62])
def test_handing_over_to_openssl_changes_nothing(scheme, impl, threshold):
    expected = sealed_messages(scheme)
    with Session(PLUGIN, scheme, impl, openssl_from=threshold, **secrets(scheme, 6)) as session:
        assert session.call("siv", expected) == list(expected.values())


@every_impl
@pytest.mark.parametrize("edge", [2**8, 2**16, 2**32, 2**64])
def test_the_nonce_carries_and_wraps(scheme, impl, edge):
    """One of the two starts puts the carry between the two nonces of a SIV message."""
    seal, unseal = sealing(scheme)
    messages = 4 * [b"the same message again"]
    with Session(PLUGIN, scheme, impl) as session:
        for start in (edge - 3, edge - 2):
            nonce = b"\xff" * (NONCE_BYTES[scheme] - 8) + start.to_bytes(8)
            session.new(nonce=nonce)
            sealed = session.call(seal, messages)
            assert sealed == list(map(State(scheme, nonce=nonce).seal, messages))
            assert session.call(unseal, sealed[::-1]) == messages


@pytest.mark.parametrize(("scheme", "impl"), implementations(PLUGIN, GA.__eq__))
def test_the_kept_key_follows_the_nonce(scheme, impl):
    items = 300 * [bytes(5)]
    expected = list(map(State(GA, nonce=bytes(16)).stream, items))
    with Session(PLUGIN, scheme, impl) as session:
        for operation in ("stream", "stream-rekey"):
            session.new(nonce=bytes(16))
            assert session.call(operation, items) == expected
        for place in range(16):
            nonce = bytes(2 * (i == place) for i in range(16))
            pair = [State(GA, nonce=each).seal(b"m") for each in (bytes(16), nonce)]
            assert session.call("siv-decrypt", pair) == [b"m", b"m"]


@every_hashstream
def test_only_decryption_leaves_the_state_alone(scheme, impl):
    state, foreign = State(scheme), State(scheme, nonce=secrets(scheme, 7)["nonce"]).seal(b"other")
    with Session(PLUGIN, scheme, impl) as session:
        assert session.call("stream", [b"first"]) == [state.stream(b"first")]
        assert session.call("siv", [b"second"]) == [state.seal(b"second")]
        assert session.call("siv-decrypt", [foreign]) == [b"other"]
        assert session.call("stream", [b"third"]) == [state.stream(b"third")]


@every_impl
@pytest.mark.parametrize("size", [0, 1, 16, 150])
def test_every_changed_byte_and_length_is_refused(scheme, impl, size):
    rng, (seal, unseal) = random.Random(size), sealing(scheme)
    message = rng.randbytes(size)
    with Session(PLUGIN, scheme, impl, **secrets(scheme, 8)) as session:
        [sealed] = session.call(seal, [message])
        changed = [
            ciphers.xor(sealed, bytes(at) + bytes([change]) + bytes(len(sealed)))
            for at in range(len(sealed))
            for change in (1, 0x80, rng.randrange(1, 256))
        ]
        for forged in (*changed, b"\0" + sealed, sealed + b"\0"):
            with pytest.raises(RefusedError, match="not authentic"):
                session.call(unseal, [forged])
        for kept in range(len(sealed)):
            cause = "at least" if kept < len(sealed) - size else "not authentic"
            with pytest.raises(RefusedError, match=cause):
                session.call(unseal, [sealed[:kept]])
        assert session.call(unseal, [sealed]) == [message]


@every_impl
def test_keys_and_nonces_of_other_lengths_are_refused(scheme, impl):
    with Session(PLUGIN, scheme, impl) as session:
        for name, size in (("key", KEY_BYTES[scheme]), ("nonce", NONCE_BYTES[scheme])):
            for wrong in (0, size - 1, size + 1, 2 * size):
                with pytest.raises(
                    RefusedError, match=f"{name} must have {size} bytes, not {wrong}"
                ):
                    session.new(**{name: bytes(wrong)})
