"""What is particular to the elliptic-curve accumulator."""

import itertools
import math

import pytest

from models.accumulators import Ecc
from support.native import RefusedError, Session

pytestmark = pytest.mark.native

MODEL = Ecc()


@pytest.fixture
def state():
    with Session(MODEL.plugin, MODEL.id, MODEL.impl) as session:
        yield session


def test_the_scheme_is_forgeable_as_its_metadata_says(state):
    members = [b"a", b"b"]
    state.call("build", members)
    value = MODEL.power(math.prod(MODEL.exponents(members)))
    forged = MODEL.power(pow(MODEL.exponent(b"stranger"), -1, MODEL.ORDER), value)
    assert state.call("verify", [b"stranger"], extras=[MODEL.encode_witness(forged)]) == [b"\1"]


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
