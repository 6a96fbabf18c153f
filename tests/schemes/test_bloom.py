"""What is particular to the Bloom filter."""

import itertools
import math
import struct

import pytest

from models.accumulators import Bloom
from support.native import RefusedError, Session

pytestmark = pytest.mark.native

MODEL = Bloom()


@pytest.fixture
def state():
    with Session(MODEL.plugin, MODEL.id, MODEL.impl) as session:
        yield session


def numbered(count):
    return [b"%d" % i for i in range(count)]


def ones(value):
    return int.from_bytes(value).bit_count()


@pytest.mark.parametrize("count", [0, 1, 2, 9, 100])
def test_without_a_capacity_the_distinct_elements_set_the_size(state, count):
    state.call("build", numbered(count) * 2)
    value = state.digest()
    assert value == MODEL.digest(numbered(count))
    state.new()
    state.call("decode", [value])
    assert state.digest() == value


def test_the_paper_s_filter_has_its_size_and_is_half_full(state):
    state.call("build", numbered(1000))
    set_bits, bits = struct.unpack(">QQ", state.call("fill")[0])
    assert bits == 184_664 + 8 == 8 * math.ceil(1000 * 128 / math.log(2) / 8)
    assert set_bits == ones(state.digest())
    assert set_bits / bits == pytest.approx(0.5, abs=0.003)


def test_each_of_an_element_s_bits_is_needed(state):
    value = MODEL.digest([b"a"])
    for index in MODEL.indices(b"a", 8 * len(value)):
        lacking = int.from_bytes(value, "little") ^ 1 << index
        state.call("decode", [lacking.to_bytes(len(value), "little")])
        assert state.call("verify", [b"a"]) == [b"\0"]


def test_overfilling_is_refused_at_the_same_set_by_every_operation(state):
    model = Bloom(10)
    limit = next(n for n in itertools.count() if ones(model.digest(numbered(n + 1))) > 10 * 128)
    fits, too_many = numbered(limit), numbered(limit + 1)
    state.new(capacity=10)
    state.call("build", fits[:5])
    before = state.digest(), state.call("fill")
    for operation, items in [
        ("add", too_many),
        ("build", too_many),
        ("decode", [model.digest(too_many)]),
        ("load", [model.save(too_many)]),
    ]:
        with pytest.raises(RefusedError, match=r"overfull.*capacity of 10 "):
            state.call(operation, items)
        assert (state.digest(), state.call("fill")) == before
    state.call("add", fits)
    assert state.digest() == model.digest(fits)


def test_the_limit_is_k_bits_for_each_element_of_the_capacity(state):
    state.call("decode", [b"\xff" * 16 + bytes(8)])
    with pytest.raises(RefusedError, match="overfull"):
        state.call("decode", [b"\xff" * 16 + b"\1" + bytes(7)])


def test_a_value_must_have_the_size_of_some_capacity(state):
    sizes = {MODEL.size(capacity) for capacity in range(1, 20)}
    for size in range(max(sizes) + 1):
        if size in sizes:
            state.call("decode", [bytes(size)])
        else:
            with pytest.raises(RefusedError, match="any capacity"):
                state.call("decode", [bytes(size)])
    state.new(capacity=2)
    with pytest.raises(RefusedError, match="capacity 2"):
        state.call("decode", [bytes(MODEL.size(3))])


def test_a_decoded_filter_can_grow(state):
    state.call("decode", [Bloom(4).digest([b"a"])])
    state.call("add", [b"b"])
    assert state.digest() == Bloom(4).digest([b"a", b"b"])


@pytest.mark.parametrize("capacity", [0, -1, 10**8 + 1])
def test_capacities_out_of_range_are_refused(state, capacity):
    with pytest.raises(RefusedError, match="capacity must be from 1"):
        state.new(capacity=capacity)


def test_chosen_members_make_a_non_member_verify_as_the_metadata_says(state):
    bits = 8 * MODEL.size(128)
    missing, members = MODEL.indices(b"stranger", bits), []
    for candidate in numbered(2000):
        if covered := missing & MODEL.indices(candidate, bits):
            missing -= covered
            members.append(candidate)
        if not missing:
            break
    assert len(members) <= 128
    state.new(capacity=128)
    state.call("build", members)
    assert state.call("verify", [b"stranger"]) == [b"\1"]
