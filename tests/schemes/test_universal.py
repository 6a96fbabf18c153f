"""What the Merkle and pairing accumulators have in common, against their models."""

import random

import pytest

from models.merkle import Merkle
from models.nguyen import Nguyen
from models.universal_answers import files
from support.native import RefusedError, Session, schemes

pytestmark = pytest.mark.native

YES, NO = b"\1", b"\0"
TRIO = [b"a", b"", b"c" * 200]


@pytest.fixture(params=[Merkle(), Nguyen()], ids=lambda model: model.id)
def model(request):
    return request.param


@pytest.fixture
def state(model):
    if reason := schemes(model.plugin)[model.id]["impls"][0]["unavailable"]:
        pytest.skip(reason)
    with Session(model.plugin, model.id, model.impl) as session:
        yield session


def mutants(data, rng, count):
    """Different bytes: a flipped bit, a cut, a longer string, or noise of the same length."""
    for _ in range(count):
        at = rng.randrange(len(data))
        flipped = data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
        longer = data + rng.randbytes(rng.choice([1, 32, 33]))
        yield rng.choice([flipped, flipped, data[:at], longer, rng.randbytes(len(data))])


def test_the_known_answers_are_the_models():
    for path, text in files().items():
        assert path.read_text() == text


def test_random_adds_and_removes(model, state):
    rng = random.Random(1)
    universe = [b"", *(rng.randbytes(rng.randrange(1, 150)) for _ in range(11))]
    members, held = set(), []
    for _ in range(25):
        before = set(members)
        if members and rng.random() < 0.45:
            gone = rng.choices(sorted(members), k=rng.randint(1, 3))
            state.call("remove", gone)
            members -= set(gone)
        else:
            fresh = rng.choices(universe, k=rng.randint(0, 3))
            state.call("add", fresh)
            members |= set(fresh)
        assert state.digest() == model.digest(members)
        for verify, element, witness in held:
            assert state.call(verify, [element], extras=[witness]) == [bytes([members == before])]

        held = []
        for suffix, pool, make in [
            ("", members, model.witness),
            ("-absent", set(universe) - members, model.witness_absent),
        ]:
            if not pool:
                continue
            element = rng.choice(sorted(pool))
            [witness] = state.call("witness" + suffix, [element])
            assert witness == make(members, element)
            others = sorted(set(universe) - pool)[:2]
            verdicts = state.call(
                "verify" + suffix, [element, *others], extras=[witness] * (1 + len(others))
            )
            assert verdicts == [YES] + [NO] * len(others)
            held.append(("verify" + suffix, element, witness))


def test_the_empty_set_has_no_members(model, state):
    state.call("build", [b"a"])
    witness = state.call("witness", [b"a"])
    state.call("remove", [b"a", b"a"])
    assert state.digest() == model.digest([])
    assert state.call("verify", [b"a"] * 3, extras=[*witness, b"", state.digest()]) == [NO] * 3
    absent = state.call("witness-absent", [b"a"])
    assert state.call("verify-absent", [b"a"], extras=absent) == [YES]
    with pytest.raises(RefusedError, match="only a member has"):
        state.call("witness", [b"a"])

    state.call("load", state.call("save"))
    state.call("add", [b"a"])
    assert state.digest() == model.digest([b"a"])
    assert state.call("verify-absent", [b"a"], extras=absent) == [NO]


def test_a_refused_remove_removes_nothing(model, state):
    state.call("build", TRIO)
    with pytest.raises(RefusedError, match="only a member can be removed"):
        state.call("remove", [b"a", b"stranger"])
    assert state.call("save") == [model.seal(model.body(TRIO))]


def test_a_decoded_state_only_verifies(model, state):
    state.call("decode", [model.digest(TRIO)])
    assert state.call("verify", [b"a"], extras=[model.witness(TRIO, b"a")]) == [YES]
    for operation in ["witness", "witness-absent", "add", "remove"]:
        with pytest.raises(RefusedError, match="needs the members"):
            state.call(operation, [b"a"])
    state.call("build", [b"a"])
    assert state.call("witness", [b"a"]) == [model.witness([b"a"], b"a")]


@pytest.mark.parametrize(("suffix", "element"), [("", b"a"), ("-absent", b"stranger")])
def test_altered_witnesses_are_rejected(state, suffix, element):
    state.call("build", TRIO)
    [witness] = state.call("witness" + suffix, [element])
    extras = [witness, *mutants(witness, random.Random(2), 300)]
    assert state.call("verify" + suffix, [element] * 301, extras=extras) == [YES] + [NO] * 300


@pytest.mark.parametrize(("restore", "store"), [("decode", "digest"), ("load", "save")])
def test_fuzzed_bytes_are_refused_or_kept_exactly(model, state, restore, store):
    state.call("build", TRIO)
    current = state.call("save")
    if restore == "decode":
        inputs = list(mutants(model.digest(TRIO), random.Random(3), 300))
    else:
        # With a right checksum, so that they reach the parser.
        inputs = [model.seal(each) for each in mutants(model.body(TRIO), random.Random(3), 300)]
    refused = 0
    for data in inputs:
        try:
            state.call(restore, [data])
        except RefusedError:
            refused += 1
            assert state.call("save") == current
        else:
            assert state.call(store) == [data]
            current = state.call("save")
    assert refused > 60


def test_malformed_saved_states_are_named(model, state):
    value, low, high = model.digest(TRIO), bytes(32), bytes(31) + b"\1"
    for body, fault in [
        (b"\1" + value[:-1], "no value"),
        (b"\3" + value, "unknown contents"),
        (b"\0" + value + low, "length"),
        (b"\1" + value + low[1:], "length"),
        (b"\1" + value + high + low, "out of order"),
        (b"\1" + value + low + low, "repeated"),
    ]:
        with pytest.raises(RefusedError, match=fault):
            state.call("load", [model.seal(body)])
    other = Nguyen() if isinstance(model, Merkle) else Merkle()
    with pytest.raises(RefusedError, match="checksum"):
        state.call("load", [other.seal(model.body(TRIO))])
