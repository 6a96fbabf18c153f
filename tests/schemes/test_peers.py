"""Our implementations agree with the deployed systems' own code."""

import json
import random

import pytest

from support import multisets, third_party
from support.cli import msetbench
from support.multisets import EDGE_CASES, feed, once
from support.native import RefusedError, Session, implementations

pytestmark = pytest.mark.native

PEERS = implementations("peers")


def pairs():
    """Each of our implementations with each peer of its scheme."""
    return [
        pytest.param(
            *ours.values,
            peer.values[1],
            id=f"{ours.id}/{peer.values[1]}",
            marks=[*ours.marks, *peer.marks],
        )
        for peer in PEERS
        for ours in third_party.providers(peer.values[0])
        if ours.values[0] != "peers"
    ]


each_pair = pytest.mark.parametrize(("plugin", "scheme", "impl", "peer"), pairs())


def outputs(session):
    return session.call("save"), session.digest()


@each_pair
def test_random_multisets(plugin, scheme, impl, peer):
    rng = random.Random(0)
    with Session(plugin, scheme, impl) as ours, Session("peers", scheme, peer) as theirs:
        assert outputs(ours) == outputs(theirs)
        for seed in range(24):
            lengths = range(rng.choice([40, 300, 1100, 5000]))
            items = multisets.elements(rng.randrange(70), seed, lengths)
            counts = rng.choice([[1], [1, -1, 0, 3], [rng.getrandbits(64) - 2**63, 1]])
            multiset = [(rng.choice(counts), item) for item in items]
            operation = rng.choice(["add", "remove", "add-batch", "remove-batch"])
            for session in (ours, theirs):
                feed(session, operation, multiset)
            assert outputs(ours) == outputs(theirs), (seed, operation)


@each_pair
def test_edge_cases(plugin, scheme, impl, peer):
    with Session(plugin, scheme, impl) as ours, Session("peers", scheme, peer) as theirs:
        for name, make in EDGE_CASES.items():
            for session in (ours, theirs):
                feed(session, "remove-batch", make())
            assert outputs(ours) == outputs(theirs), name


@each_pair
def test_each_loads_what_the_other_saves(plugin, scheme, impl, peer):
    with Session(plugin, scheme, impl) as ours, Session("peers", scheme, peer) as theirs:
        for seed, (source, target) in enumerate([(ours, theirs), (theirs, ours)]):
            feed(source, "add", multisets.signed(9, seed))
            target.call("load", source.call("save"))
            assert target.digest() == source.digest()


@pytest.mark.parametrize(
    ("plugin", "scheme", "impl", "peer"), [p for p in pairs() if p.values[1] == "solana-lthash"]
)
def test_blake3_trees_of_many_shapes(plugin, scheme, impl, peer):
    chunks = [*range(2, 20), 31, 32, 33, 255, 256, 257, 513, 770, 2049]
    data = random.Random(0).randbytes(1024 * max(chunks))
    with Session(plugin, scheme, impl) as ours, Session("peers", scheme, peer) as theirs:
        for i, count in enumerate(chunks):
            element = data[: 1024 * count - [0, 1023, 1, 960, 959][i % 5]]
            for session in (ours, theirs):
                session.call("add", [element])
            assert ours.digest() == theirs.digest(), len(element)


@pytest.mark.parametrize(("scheme", "peer"), PEERS)
def test_a_bad_state_is_refused_and_changes_nothing(scheme, peer):
    with Session("peers", scheme, peer) as session:
        feed(session, "add", once([b"kept"]))
        before = outputs(session)
        with pytest.raises(RefusedError, match="bytes, not 31"):
            session.call("load", [bytes(31)])
        if scheme == "sui-ecmh":
            with pytest.raises(RefusedError, match="not a valid encoding"):
                session.call("load", [b"\xff" * 32])
        assert outputs(session) == before


def test_the_default_is_ours():
    listed = {each["id"]: each for each in json.loads(msetbench("list", "--json").stdout)}
    for scheme, peer in (each.values for each in PEERS):
        assert peer in listed[scheme]["implementations"]
        assert not listed[scheme]["impls"][0].startswith("peer-")
        assert listed[scheme]["security_bits"] > 0
