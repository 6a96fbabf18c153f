import math
import random

import pytest

from models import merkle
from support.native import RefusedError, Session

pytestmark = pytest.mark.native

MODEL = merkle.Merkle()
ELEMENTS = [i.to_bytes(2, "big") for i in range(1000)]


@pytest.fixture
def state():
    with Session(MODEL.plugin, MODEL.id, MODEL.impl) as session:
        yield session


def test_the_value_does_not_depend_on_history(state):
    rng = random.Random(1)
    members = set()
    for _ in range(12):
        fresh = rng.sample(ELEMENTS, 150)
        state.call("add", fresh)
        members |= set(fresh)
        gone = rng.sample(sorted(members), len(members) // 3)
        state.call("remove", gone)
        members -= set(gone)
        assert state.digest() == MODEL.digest(members)
    saved = state.call("save")
    state.call("build", sorted(members) * 2)
    assert state.call("save") == saved == [MODEL.seal(MODEL.body(members))]


def test_witnesses_have_about_log_n_steps(state):
    state.call("build", ELEMENTS)
    witnesses = state.call("witness-all", ELEMENTS)
    assert witnesses[7] == MODEL.witness(ELEMENTS, ELEMENTS[7])
    assert state.call("verify", ELEMENTS, extras=witnesses) == [b"\1"] * 1000
    assert sum(map(len, witnesses)) / 33 / 1000 < math.log2(1000) + 0.5


def test_a_branch_cannot_pass_for_a_leaf(state):
    members = ELEMENTS[:20]
    state.call("build", members)
    member = members[0]
    steps = MODEL.witness(members, member)
    node = merkle.leaf(merkle.key(member))
    forgeries = [merkle.key(member) + steps, node + steps]
    while steps:
        position, other, steps = steps[0], steps[1:33], steps[33:]
        pair = (other, node) if merkle.bit(merkle.key(member), position) else (node, other)
        node = merkle.branch(position, *pair)
        forgeries.append(node + steps)
    assert node == state.digest()
    forgeries += [merkle.key(each) + MODEL.witness(members, each) for each in members]
    verdicts = state.call("verify-absent", [member] * len(forgeries), extras=forgeries)
    assert set(verdicts) == {b"\0"}


def test_the_deepest_trie(state):
    """No hashes are this close, but a saved state may hold any keys."""
    target = merkle.key(b"a")
    number = int.from_bytes(target, "big")
    keys = sorted((number ^ 1 << i).to_bytes(32, "big") for i in range(256))
    root = merkle.root(keys)
    state.call("load", [MODEL.seal(b"\1" + root + b"".join(keys))])
    state.call("add", [b"a"])
    [witness] = state.call("witness", [b"a"])
    assert list(witness[::33]) == list(range(255, -1, -1))
    assert state.call("verify", [b"a"], extras=[witness]) == [b"\1"]
    state.call("remove", [b"a"])
    assert state.digest() == root


def test_positions_must_fall_towards_the_root(state):
    target, other = merkle.key(b"a"), bytes(32)
    for positions, verdict in [((5, 4), b"\1"), ((5, 5), b"\0"), ((4, 5), b"\0")]:
        node = merkle.leaf(target)
        for position in positions:
            pair = (other, node) if merkle.bit(target, position) else (node, other)
            node = merkle.branch(position, *pair)
        state.call("decode", [node])
        witness = b"".join(bytes([position]) + other for position in positions)
        assert state.call("verify", [b"a"], extras=[witness]) == [verdict]


def test_load_checks_the_value_against_the_members(state):
    body = b"\1" + MODEL.digest([b"a"]) + merkle.key(b"b")
    with pytest.raises(RefusedError, match="does not fit its members"):
        state.call("load", [MODEL.seal(body)])
