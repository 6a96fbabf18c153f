"""The multiset hashes of Sui, Bitcoin Cash and Bitcoin Core against the plain Python models."""

import functools
import random
import subprocess

import pytest

from models import bch_ecmh, bitcoin_muhash, sui_ecmh
from support import coins, multisets
from support.multisets import feed, negated, once
from support.native import RUNNER, RefusedError, Session, implementations, plugin_path, schemes

pytestmark = pytest.mark.native


def each_implementation_of(*names):
    found = [case for name in names for case in implementations(coins.PLUGINS[name], name.__eq__)]
    return pytest.mark.parametrize(("scheme", "impl"), found)


everywhere = each_implementation_of(*coins.MODELS)
on_bitcoin = each_implementation_of("bitcoin-muhash3072")
on_curves = each_implementation_of("sui-ecmh", "bch-ecmh")


def start(scheme, impl):
    return Session(coins.PLUGINS[scheme], scheme, impl)


@functools.cache
def _modelled(scheme, multiset):
    return coins.MODELS[scheme].digest(multisets.net(multiset))


def expected(scheme, multiset):
    return _modelled(scheme, tuple(multiset))


@pytest.mark.parametrize("path", coins.ANSWERS, ids=lambda path: path.parent.name)
def test_the_known_answers_come_from_the_models(path):
    assert path.read_text() == coins.answers(path)


@pytest.mark.parametrize(
    ("scheme", "system", "shown_as", "warnings"),
    [
        ("sui-ecmh", "Sui", "base58", []),
        ("bch-ecmh", "Bitcoin Cash", "hex", ["variable time"]),
        ("bitcoin-muhash3072", "Bitcoin Core", "reversed-hex", ["not canonical", "reversed"]),
    ],
)
def test_metadata(scheme, system, shown_as, warnings):
    described = schemes(coins.PLUGINS[scheme])[scheme]
    assert described["properties"]["deployed_by"] == system
    assert described["properties"]["native_format"] == shown_as
    assert described["state_bytes"] == len(coins.MODELS[scheme].saved([]))
    for words in ["absent element", *warnings]:
        assert any(words in caveat for caveat in described["caveats"]), words
    assert not any(impl["constant_time"] for impl in described["impls"])


@everywhere
def test_the_harness_accepts_it(scheme, impl):
    subprocess.run([*RUNNER, "check", plugin_path(coins.PLUGINS[scheme]), scheme, impl], check=True)


@everywhere
@pytest.mark.parametrize("case", multisets.EDGE_CASES)
def test_edge_cases(scheme, impl, case):
    multiset = multisets.EDGE_CASES[case]()
    with start(scheme, impl) as session:
        for operation in ("add", "add-batch", "remove", "remove-batch"):
            session.new()
            feed(session, operation, multiset)
            meant = negated(multiset) if "remove" in operation else multiset
            assert session.digest() == expected(scheme, meant), operation


@everywhere
def test_every_short_length_and_small_multiplicity(scheme, impl):
    lengths = once(random.Random(n).randbytes(n) for n in range(130))
    counts = list(zip(range(-18, 19), multisets.elements(37, 5), strict=True))
    with start(scheme, impl) as session:
        for operation in ("add", "add-batch"):
            session.new()
            feed(session, operation, lengths + counts)
            assert session.digest() == expected(scheme, lengths + counts)


@everywhere
def test_batch_sizes(scheme, impl):
    multiset = once(random.Random(6).choices(multisets.elements(40, 6), k=600))
    with start(scheme, impl) as session:
        for batch in (7, 8, 9, 16, 17, 255, 256, 257, 511, 600):
            session.new()
            feed(session, "add-batch", multiset, batch)
            assert session.digest() == expected(scheme, multiset), batch


@everywhere
def test_removing_an_absent_element_goes_unnoticed(scheme, impl):
    with start(scheme, impl) as session:
        session.call("remove", [b"never added"])
        assert session.digest() == expected(scheme, [(-1, b"never added")])
        session.call("add", [b"never added"])
        assert session.digest() == expected(scheme, [])


@everywhere
def test_merge_and_subtract(scheme, impl):
    first, second = multisets.signed(9, 1), multisets.signed(12, 2)
    with start(scheme, impl) as session:
        feed(session, "add-batch", first)
        session.new()
        for operation, times in (("merge", 1), ("merge", 2), ("subtract", 1), ("subtract", 0)):
            session.call(operation)
            assert session.digest() == expected(scheme, first * times)
        feed(session, "add-batch", second)
        session.call("subtract")
        assert session.digest() == expected(scheme, second + negated(first))
        session.new()
        session.new()
        feed(session, "add", second)
        session.call("subtract")
        assert session.digest() == expected(scheme, second)


@everywhere
def test_save_and_load(scheme, impl):
    after = multisets.signed(4, 4)
    with start(scheme, impl) as session:
        for before in ([], multisets.signed(30, 3), once(multisets.elements(20, 3))):
            saved = coins.MODELS[scheme].saved(before)
            session.new()
            feed(session, "add-batch", before)
            assert session.call("save") == [saved]
            session.call("add", [b"replaced"])
            session.call("load", [saved])
            feed(session, "add", after)
            assert session.digest() == expected(scheme, before + after)


@everywhere
def test_a_state_of_the_wrong_length_is_refused_and_changes_nothing(scheme, impl):
    with start(scheme, impl) as session:
        session.call("add", [b"kept"])
        [good] = session.call("save")
        for wrong in (b"", good[:-1], good + b"\0"):
            with pytest.raises(RefusedError, match=f"has {len(good)} bytes, not {len(wrong)}"):
                session.call("load", [wrong])
        assert session.call("save") == [good]


@on_curves
@pytest.mark.parametrize("pairs", [1, 127, 128, 129, 256])
def test_sums_through_the_identity(scheme, impl, pairs):
    """With 128 pairs, a full call of libsecp256k1 ends at infinity."""
    nothing = [(1, b"a")] * pairs + [(-1, b"a")] * pairs
    with start(scheme, impl) as session:
        feed(session, "add-batch", nothing)
        assert session.digest() == expected(scheme, [])
        assert not any(session.call("save")[0])
        feed(session, "add-batch", [*nothing, (1, b"b")])
        assert session.digest() == expected(scheme, [(1, b"b")])


@on_curves
def test_load_takes_exactly_the_valid_encodings(scheme, impl):
    model, rng = coins.MODELS[scheme], random.Random(7)
    good = model.saved([(1, b"a")])
    if scheme == "sui-ecmh":
        p, s = sui_ecmh.P, int.from_bytes(good, "little")
        numbers = [0, 1, p - 1, p, p + 1, 2**255, s + 2**255, p - s, 2**256 - 1]
        numbers += [2 * rng.getrandbits(254) for _ in range(80)]
        states = [number.to_bytes(32, "little") for number in numbers]
    else:
        numbers = [0, 1, bch_ecmh.P, bch_ecmh.P + 1, *(rng.getrandbits(256) for _ in range(40))]
        states = [bytes([tag]) + x.to_bytes(32, "big") for x in numbers for tag in (0, 2, 3)]
        states += [bytes([tag]) + good[1:] for tag in (1, 4, 6, 7, 255)]
    assert {model.is_state(state) for state in states} == {False, True}
    with start(scheme, impl) as session:
        for state in [good, *states]:
            if model.is_state(state):
                session.call("load", [state])
                good = state
            else:
                with pytest.raises(RefusedError, match="the saved state is n"):
                    session.call("load", [state])
            assert session.call("save") == [good]


@each_implementation_of("bch-ecmh")
def test_the_search_for_a_point_has_no_fixed_length(scheme, impl):
    by_failures = {bch_ecmh.search(element)[0]: element for element in multisets.elements(300, 8)}
    assert by_failures.keys() >= set(range(6))
    with start(scheme, impl) as session:
        session.call("add", list(by_failures.values()))
        assert session.digest() == expected(scheme, once(by_failures.values()))


@on_bitcoin
def test_equal_multisets_can_save_different_bytes(scheme, impl):
    with start(scheme, impl) as session:
        saved, digest = session.call("save"), session.digest()
        feed(session, "add", [(1, b"a"), (-1, b"a")])
        assert session.call("save") == [bitcoin_muhash.saved([(1, b"a"), (-1, b"a")])] != saved
        assert session.digest() == digest


@on_bitcoin
def test_numbers_past_the_prime_are_loaded_and_reduced(scheme, impl):
    p, factor = bitcoin_muhash.P, bitcoin_muhash.factor(b"a")
    with start(scheme, impl) as session:
        for top, bottom in ((p + 1, p - 1), (p - 1, p + 1), (2**3072 - 2, 2**3072 - 1)):
            session.call("load", [bitcoin_muhash.state(top, bottom)])
            assert session.call("save") == [bitcoin_muhash.state(top % p, bottom % p)]
            session.call("add-batch", [b"a"] * 9)
            assert session.digest() == bitcoin_muhash.finalized(top * factor**9, bottom)


@on_bitcoin
def test_a_multiple_of_the_prime_is_refused_and_changes_nothing(scheme, impl):
    with start(scheme, impl) as session:
        session.call("add", [b"kept"])
        for zero in (0, bitcoin_muhash.P):
            for side, fraction in (("numerator", (zero, 2)), ("denominator", (2, zero))):
                with pytest.raises(RefusedError, match=f"the {side} is zero modulo the prime"):
                    session.call("load", [bitcoin_muhash.state(*fraction)])
        assert session.call("save") == [bitcoin_muhash.saved([(1, b"kept")])]
