"""What is particular to the elliptic-curve accumulator."""

import itertools

import pytest

from models.accumulators import Ecc
from models.asymmetric_answers import BINARY_CURVES, PRIME_CURVES, curve_model
from support.native import RefusedError, Session

pytestmark = pytest.mark.native

MODEL = Ecc()


@pytest.fixture
def state():
    with Session(MODEL.plugin, MODEL.id, MODEL.impl) as session:
        yield session


@pytest.mark.parametrize("curve", PRIME_CURVES + BINARY_CURVES)
def test_the_scheme_is_forgeable_as_its_metadata_says(curve):
    """The forger needs only the value, which is the public witness of any next member."""
    model = curve_model(curve)
    with Session(model.plugin, model.id, model.impl) as state:
        state.call("build", [b"a", b"b", b"next"])
        [encoded] = state.call("witness", [b"next"])
        state.call("remove", [b"next"])
        value = divmod(int.from_bytes(encoded[1:]), 256**model.size)
        assert state.digest() == model.encode_value(value)
        forged = model.power(pow(model.exponent(b"stranger"), -1, model.ORDER), value)
        assert state.call("verify", [b"stranger"], extras=[model.encode_witness(forged)]) == [b"\1"]


@pytest.mark.parametrize("curve", BINARY_CURVES)
def test_points_outside_the_subgroup_are_neither_values_nor_witnesses(curve):
    model = curve_model(curve)
    root = model.B
    for _ in range(model.field.m - 1):
        root = model.field.square(root)
    order_two = (0, root)
    shifted = model.add(model.G, order_two)
    unreduced = (model.G[0] ^ model.P, model.G[1])
    with Session(model.plugin, model.id, model.impl) as state:
        state.call("build", [b"a"])
        witnesses = [model.encode_witness(p) for p in (order_two, shifted, unreduced, model.G)]
        assert state.call("verify", [b"a"] * 4, extras=witnesses) == [b"\0"] * 3 + [b"\1"]
        for value in (model.encode_value(shifted), b"\2" + bytes(model.size)):
            with pytest.raises(RefusedError, match="subgroup"):
                state.call("decode", [value])


def test_a_witness_has_one_encoding(state):
    x, y = point = next(filter(None, map(MODEL.lift, itertools.count(1))))
    state.call("decode", [MODEL.encode_value(MODEL.power(MODEL.exponent(b"a"), point))])
    good = MODEL.encode_witness(point)
    bad = [
        bytes([6 + y % 2]) + good[1:],
        MODEL.encode_value(point),
        MODEL.encode_witness((x + MODEL.P, y)),
        MODEL.encode_witness((x, MODEL.P - y)),
        b"\0",
        b"\4" + bytes(64),
    ]
    assert state.call("verify", [b"a"] * 7, extras=[*bad, good]) == [b"\0"] * 6 + [b"\1"]


def test_a_value_has_one_encoding(state):
    on = next(x for x in itertools.count(1) if MODEL.lift(x))
    off = next(x for x in itertools.count(1) if not MODEL.lift(x))
    bad = [MODEL.encode_value((x, 0)) for x in (off, on + MODEL.P)]
    bad += [bytes([form]) + on.to_bytes(32) for form in range(256) if form not in (2, 3)]
    bad += [b"\0", MODEL.encode_witness(MODEL.G)]
    for value in bad:
        with pytest.raises(RefusedError, match="a value"):
            state.call("decode", [value])
    for value in (MODEL.encode_value((on, parity)) for parity in (0, 1)):
        state.call("decode", [value])
        assert state.digest() == value
