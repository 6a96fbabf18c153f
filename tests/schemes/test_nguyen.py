import random

import pytest

from models import nguyen
from support.native import RefusedError, Session, schemes

pytestmark = pytest.mark.native

MODEL = nguyen.Nguyen()
YES, NO = b"\1", b"\0"
TRIO = [b"a", b"b", b"c"]
INFINITY = nguyen.compress(None)


@pytest.fixture
def state():
    if reason := schemes(MODEL.plugin)[MODEL.id]["impls"][0]["unavailable"]:
        pytest.skip(reason)
    with Session(MODEL.plugin, MODEL.id, MODEL.impl) as session:
        yield session


def numbered(count):
    return [i.to_bytes(4, "big") for i in range(count)]


def test_products_on_both_sides_of_each_threshold(state):
    for count in [1, 2, 16, 17, 30, 31, 32, 33, 48, 49, 63, 64, 65, 128, 300]:
        state.call("build", numbered(count))
        assert state.call("save") == [MODEL.seal(MODEL.body(numbered(count)))], count
    # Factors of unequal degrees, with a product that fills its transform and one that does not.
    for count in [512, 600]:
        state.call("add", numbered(count))
        assert state.digest() == MODEL.digest(numbered(count))


@pytest.mark.slow
def test_a_large_set(state):
    members = numbered(10_000)
    state.new(capacity=len(members))
    state.call("build", members)
    assert state.digest() == MODEL.digest(members)
    assert state.call("witness", members[:1]) == [MODEL.witness(members, members[0])]


def test_trapdoor_and_public_operations_mix(state):
    rng = random.Random(1)
    members = set(numbered(5))
    state.call("build-trapdoor", numbered(5) * 2)
    for step in range(16):
        suffix = rng.choice(["", "-trapdoor"])
        if step % 2:
            gone = rng.sample(sorted(members), 2)
            state.call("remove" + suffix, gone * 2)
            members -= set(gone)
        else:
            fresh = [rng.randbytes(8), rng.randbytes(8), min(members)]
            state.call("add" + suffix, fresh)
            members |= set(fresh)
        assert state.digest() == MODEL.digest(members)
        state.call("load", state.call("save"))
    listed = sorted(members)
    expected = [MODEL.witness(members, each) for each in listed]
    assert state.call("witness-all-trapdoor", listed) == state.call("witness", listed) == expected
    for operation in ["witness-trapdoor", "remove-trapdoor"]:
        with pytest.raises(RefusedError, match="only a member"):
            state.call(operation, [b"stranger"])


def test_a_holder_keeps_up_from_the_values_alone(state):
    members = {b"holder"}
    witness = MODEL.witness(members, b"holder")
    for element in [b"a", b"", b"c" * 100, b"", b"a", b"d", b"c" * 100, b"d"]:
        operation = "update-witness-remove" if element in members else "update-witness-add"
        state.call("decode", [MODEL.digest(members - {element})])
        [witness] = state.call(operation, [b"holder"], extras=[witness + element])
        members ^= {element}
        assert witness == MODEL.witness(members, b"holder")
    for operation in ["update-witness-add", "update-witness-remove"]:
        with pytest.raises(RefusedError, match="holder's own"):
            state.call(operation, [b"holder"], extras=[witness + b"holder"])
        for malformed in [b"", witness[:-1], INFINITY]:
            with pytest.raises(RefusedError, match="point of G1"):
                state.call(operation, [b"holder"], extras=[malformed])


def test_points_outside_the_group_are_refused(state):
    state.call("build", TRIO)
    small = nguyen.times(nguyen.R, nguyen.lift(4))
    assert small is not None
    shifted = nguyen.add(nguyen.times(nguyen.evaluate(TRIO[1:]), nguyen.G), small)
    off_curve = next(x for x in range(9) if nguyen.lift(x) is None)
    # A point of G1 whose x still fits the encoding when p is added to it.
    x, y = next(p for i in range(1, 50) if (p := nguyen.times(i, nguyen.G))[0] + nguyen.P < 2**381)
    for point in [None, small, shifted, (0, 2), (off_curve, 0), (x + nguyen.P, y)]:
        data = nguyen.compress(point)
        assert state.call("verify", [b"a"], extras=[data]) == [NO]
        with pytest.raises(RefusedError, match="point of G1"):
            state.call("decode", [data])


def test_a_membership_witness_does_not_prove_absence(state):
    state.call("build", TRIO)
    extras = [MODEL.witness(TRIO, b"a") + d.to_bytes(32, "big") for d in (0, nguyen.R)]
    assert state.call("verify-absent", [b"a"] * 2, extras=extras) == [NO, NO]


def test_witnesses_that_put_infinity_into_the_pairing(state):
    state.call("build", TRIO)
    cancelling = nguyen.multiple(nguyen.evaluate(TRIO) * pow(nguyen.scalar(b"x"), -1, nguyen.R))
    assert state.call("verify", [b"x"], extras=[cancelling]) == [NO]
    assert state.call("verify-absent", [b"x"], extras=[INFINITY + bytes(31) + b"\1"]) == [NO]


def test_the_published_trapdoor_forges_a_witness(state):
    state.call("build", TRIO)
    inverse = pow(nguyen.scalar(b"stranger") + nguyen.SECRET, -1, nguyen.R)
    forged = nguyen.multiple(nguyen.evaluate(TRIO) * inverse)
    assert state.call("verify", [b"stranger"], extras=[forged]) == [YES]
    assert schemes(MODEL.plugin)[MODEL.id]["security_bits"] == 0


def test_numbers_out_of_range_are_refused(state):
    value = MODEL.digest(TRIO)
    for body, fault in [
        (b"\1" + value + (2**254).to_bytes(32, "big"), "malformed member"),
        (b"\2" + value + bytes(32) + nguyen.R.to_bytes(32, "big"), "malformed coefficient"),
        (b"\2" + value, "length"),
    ]:
        with pytest.raises(RefusedError, match=fault):
            state.call("load", [MODEL.seal(body)])
    with pytest.raises(RefusedError, match="capacity must be"):
        state.new(capacity=-1)
