"""The lattice hashes against their Python model."""

import hashlib
import random

import pytest

from models import blake, lthash, lthash_answers
from support import multisets, third_party
from support.multisets import elements, feed, negated, once
from support.native import RefusedError, Session, implementations, schemes

pytestmark = pytest.mark.native


def each_implementation(wanted=lambda scheme: True):
    return pytest.mark.parametrize(("scheme", "impl"), implementations("lthash", wanted))


def is_folly(scheme):
    return scheme != lthash.SOLANA


# The model takes milliseconds for an element and remembers it, so the tests share a few.
POOL = elements(6, seed=1, lengths=[0, 5, 32, 50, 200, 700])


def drawn(count, seed, multiplicities=(1,)):
    rng = random.Random(seed)
    return [(rng.choice(multiplicities), rng.choice(POOL)) for _ in range(count)]


def assert_holds(session, scheme, multiset, key=b""):
    assert session.call("save") == [lthash.saved(scheme, multisets.net(multiset), key)]


def test_the_models_blake2b_is_hashlibs():
    for size in (0, 64, 128):
        block = random.Random(size).randbytes(size)
        assert blake.blake2b_block(bytes([64, 0, 1, 1]), block) == hashlib.blake2b(block).digest()


@pytest.mark.parametrize("scheme", lthash.SCHEMES)
def test_the_model_gives_the_published_answers(scheme):
    for case in third_party.cases(scheme):
        output = lthash.digest if case.operation == "digest" else lthash.saved
        assert output(scheme, case.multiset, case.key) == case.expected


def test_the_known_answers_are_the_models():
    assert lthash_answers.PATH.read_text() == lthash_answers.answers()


@pytest.mark.parametrize("scheme", lthash.SCHEMES)
def test_the_description(scheme):
    bits, size = lthash.SCHEMES[scheme]
    facts = schemes("lthash")[scheme]
    own = {"deployed_by": "Meta"}
    if scheme == lthash.SOLANA:
        own = {"deployed_by": "Solana", "native_format": "base58"}
    assert facts["properties"] == own | {"multiplicity_bits": str(bits)}
    assert (facts["state_bytes"], facts["digest_bytes"]) == (size, len(lthash.digest(scheme, [])))
    assert any(f"{2**bits} copies" in caveat for caveat in facts["caveats"])


@each_implementation()
def test_lengths_around_every_block_and_chunk(scheme, impl):
    lengths = [0, 1, 32, 33, 63, 64, 65, 127, 128, 129, 257]
    if scheme == lthash.SOLANA:
        lengths += [15, 16, 17, 31, 96, 97, 960, 961, 1023, 1024, 1025, 2048, 3073, 9217, 17500]
    multiset = once(random.Random(n).randbytes(n) for n in lengths)
    with Session("lthash", scheme, impl) as session:
        for operation in ("add", "add-batch"):
            session.new()
            feed(session, operation, multiset)
            assert_holds(session, scheme, multiset)
        assert session.digest() == lthash.digest(scheme, multiset)


@each_implementation()
def test_batches_of_every_size_with_multiplicities(scheme, impl):
    counts = [1, 1, -1, 0, 2, -3, 2**20 - 1, 2**32 - 1, -(2**32) - 1, 0x123456789ABCDEF]
    counts += [multisets.INT64_MAX, multisets.INT64_MIN]
    with Session("lthash", scheme, impl) as session:
        held = []
        for size in (0, 1, 2, 7, 8, 9, 17, 31, 32, 33, 65, 150):
            added, removed = drawn(size, size), drawn(size, size + 1, counts)
            feed(session, "add-batch", added)
            feed(session, "remove-batch", removed)
            held += added + negated(removed)
            assert_holds(session, scheme, held)


@each_implementation()
def test_multiplicities_count_modulo_the_counter(scheme, impl):
    bits, size = lthash.SCHEMES[scheme]
    with Session("lthash", scheme, impl) as session:
        feed(session, "add", [(2 ** (bits - 1), b"again")])
        assert session.call("save") != [bytes(size)]
        feed(session, "add", [(2 ** (bits - 1) - 1, b"again"), (1, b"again")])
        assert session.call("save") == [bytes(size)]
        feed(session, "add", [(2**bits, b"again")])
        assert session.call("save") == [bytes(size)]


@pytest.mark.parametrize("scheme", [lthash.SOLANA, "folly-lthash16"])
def test_65536_separate_copies_cancel(scheme):
    fastest = next(each for each in schemes("lthash")[scheme]["impls"] if not each["unavailable"])
    with Session("lthash", scheme, fastest["name"]) as session:
        session.call("add-batch", [POOL[1]] * 65535)
        assert_holds(session, scheme, [(-1, POOL[1])])
        session.call("add", [POOL[1]])
        assert session.digest() == lthash.digest(scheme, [])


@each_implementation()
def test_an_absent_element_can_be_removed(scheme, impl):
    bits, _ = lthash.SCHEMES[scheme]
    with Session("lthash", scheme, impl) as session:
        session.call("remove", [POOL[0]])
        # Nothing tells it from a multiset that has the element many times.
        assert_holds(session, scheme, [(2**bits - 1, POOL[0])])


@each_implementation()
def test_load_merge_and_subtract(scheme, impl):
    left, right = drawn(5, 1, [1, -7]), drawn(5, 2, [1, 1000])
    with Session("lthash", scheme, impl) as session:
        session.call("load", [lthash.saved(scheme, right)])
        session.new()
        session.call("load", [lthash.saved(scheme, left)])
        session.call("merge")
        assert_holds(session, scheme, left + right)
        session.call("subtract")
        session.call("subtract")
        assert_holds(session, scheme, left + negated(right))


@each_implementation()
def test_a_state_of_the_wrong_length_is_refused(scheme, impl):
    _, size = lthash.SCHEMES[scheme]
    with Session("lthash", scheme, impl) as session:
        session.call("add", POOL[:1])
        for wrong in (0, size - 1, size + 1):
            with pytest.raises(RefusedError, match=f"{size} bytes, not {wrong}"):
                session.call("load", [bytes(wrong)])
        assert_holds(session, scheme, once(POOL[:1]))


@each_implementation(lambda scheme: scheme == "folly-lthash20")
@pytest.mark.parametrize("operation", ["load", "decode"])
def test_exactly_the_padding_bits_are_refused(scheme, impl, operation):
    with Session("lthash", scheme, impl) as session:
        for bit in range(64):
            state = (1 << bit + 64 * (335 - 5 * bit)).to_bytes(2688, "little")
            before = session.digest()
            if bit in (20, 41, 62, 63):
                with pytest.raises(RefusedError, match="bits 20, 41, 62 and 63"):
                    session.call(operation, [state])
                assert session.digest() == before
            else:
                session.call(operation, [state])
                assert session.digest() == state


@each_implementation(is_folly)
def test_keys(scheme, impl):
    multiset = once([b"", b"keyed", bytes(128), bytes(129)])
    with Session("lthash", scheme, impl) as session:
        for size, operation in [(16, "add"), (33, "add-batch"), (64, "add-batch")]:
            key = bytes(range(1, size + 1))
            session.new(key=key)
            feed(session, operation, multiset)
            assert_holds(session, scheme, multiset, key)
        for size in (0, 15, 65):
            with pytest.raises(RefusedError, match=f"16 to 64 bytes, not {size}"):
                session.new(key=bytes(size))


@each_implementation(is_folly)
def test_a_long_element(scheme, impl):
    multiset = once([random.Random(0).randbytes(2**18 + 1), *POOL])
    with Session("lthash", scheme, impl) as session:
        feed(session, "add-batch", multiset)
        assert_holds(session, scheme, multiset)
