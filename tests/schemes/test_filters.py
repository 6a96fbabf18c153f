"""What the Bloom filters and Nyberg's accumulator must do, against the Python models."""

import contextlib
import itertools
import random
import struct

import pytest

from models import filter_answers
from models.filters import Bloom, Nyberg, every_scheme
from support.native import RefusedError, Session, implementations, schemes

pytestmark = pytest.mark.native

YES, NO = b"\1", b"\0"
MODELS = {model.id: model for model in every_scheme(capacity=15)}
one_of_each = pytest.mark.parametrize(
    "model",
    [
        MODELS[f"{family}-128-{name}"]
        for family in ("bloom", "nyberg")
        for name in ("sha256", "shake128")
    ],
    ids=lambda model: model.id,
)
both_families = pytest.mark.parametrize("family", [Bloom, Nyberg])


def start(model, impl="openssl", **params):
    if model.capacity:
        params["capacity"] = model.capacity
    return Session("bloom", model.id, impl, **params)


def numbered(count):
    return [b"%d" % i for i in range(count)]


def test_known_answers_come_from_the_models():
    assert filter_answers.PATH.read_text() == filter_answers.text()
    assert set(schemes("bloom")) == set(MODELS)


@pytest.mark.parametrize(("scheme", "impl"), implementations("bloom"))
def test_lengths_around_the_hash_blocks(scheme, impl):
    model, rng = MODELS[scheme], random.Random(1)
    sizes = (0, 51, 52, 55, 56, 60, 64, 131, 132, 135, 136, 167, 168, 2048)
    items = [rng.randbytes(size) for size in sizes]
    with start(model, impl) as state:
        state.call("build", items)
        assert state.digest() == model.digest(items)


@pytest.mark.parametrize("back_end", ["avx512", "bmi2", "avx2", "generic"])
@pytest.mark.parametrize(
    ("scheme", "impl"),
    [
        each
        for each in implementations("bloom", lambda scheme: scheme.startswith("bloom-128-sha"))
        if each.values[1] == "xkcp"
    ],
)
def test_every_back_end_of_xkcp(scheme, impl, back_end):
    model, items = MODELS[scheme], [b"\xa5" * size for size in (0, 131, 132, 167, 168, 1000)]
    with start(model, impl) as state:
        with pytest.raises(RefusedError, match=r"back-end must be one of .*generic, not sse") as e:
            state.new(back_end="sse")
        if back_end not in str(e.value):
            pytest.skip("built for another architecture")
        try:
            state.new(capacity=model.capacity, back_end=back_end)
        except RefusedError as error:
            if "needs a CPU" not in str(error):
                raise
            pytest.skip(str(error))
        state.call("build", items)
        assert state.digest() == model.digest(items)


@one_of_each
def test_random_builds_adds_and_reloads(model):
    rng = random.Random(2)
    pool = [b"", *(rng.randbytes(rng.randrange(1, 200)) for _ in range(14))]
    members = set()
    with start(model) as state:
        for _ in range(25):
            assert state.call("save") == [model.save(members)]
            assert state.call("verify", pool) == [YES if each in members else NO for each in pool]
            batch = rng.choices(pool, k=rng.randrange(5))
            operation = rng.choice(["build", "add", "add", "add", "load", "decode"])
            stored = {"load": [model.save(batch)], "decode": [model.digest(batch)]}
            state.call(operation, stored.get(operation, batch))
            members = set(batch) | (members if operation == "add" else set())


@one_of_each
def test_only_a_member_has_a_witness_and_it_is_empty(model):
    with start(model) as state:
        state.call("build", [b"a"])
        assert state.call("witness", [b"a"]) == [b""]
        assert state.call("verify", [b"a"] * 3, extras=[b"\0", b"", b"a"]) == [NO, YES, NO]
        with pytest.raises(RefusedError, match="only a member"):
            state.call("witness", [b"b"])


@one_of_each
def test_each_of_an_element_s_bits_is_needed(model):
    marks = model.indices(b"a", model.capacity)
    with start(model) as state:
        for index in marks:
            state.call("decode", [model.value(marks - {index}, model.capacity)])
            assert state.call("verify", [b"a"]) == [NO]


@one_of_each
def test_decoders_take_only_what_they_give_back(model):
    rng = random.Random(3)
    value, outcomes = model.digest(numbered(9)), set()
    with start(model) as state:
        for _ in range(150):
            body = bytearray(value)
            at = rng.randrange(len(body))
            length = rng.choice([1, 9, len(body) - at])
            body[at : at + length] = rng.choice(
                [rng.randbytes(length), b"\xff" * length, bytes(length), b""]
            )
            for operation, data in ("decode", bytes(body)), ("load", model.seal(bytes(body))):
                expected = state.digest()
                with contextlib.suppress(RefusedError):
                    state.call(operation, [data])
                    expected = body
                    assert len(body) == len(value)
                outcomes.add(expected is body)
                assert state.digest() == expected
    assert outcomes == {True, False}


@one_of_each
def test_damaged_and_foreign_saved_states_are_refused(model):
    saved = model.save([b"a"])
    bad = [saved[:i] + bytes([saved[i] ^ 1 << i % 8]) + saved[i + 1 :] for i in range(len(saved))]
    bad += [saved[:size] for size in (0, 1, 32, 33, len(saved) - 1)] + [saved + b"\0"]
    bad += [other.save([]) for other in MODELS.values() if other is not model]
    with start(model) as state:
        state.call("build", [b"kept"])
        for each in bad:
            with pytest.raises(RefusedError, match="saved state"):
                state.call("load", [each])
        assert state.digest() == model.digest([b"kept"])


@both_families
@pytest.mark.parametrize("count", [0, 1, 2, 7, 8, 40])
def test_without_a_capacity_the_distinct_elements_set_the_size(family, count):
    with start(family()) as state:
        state.call("build", numbered(count) * 2)
        value = state.digest()
        assert value == family().digest(numbered(count))
        assert state.call("fill") == [struct.pack(">QQ", family().marks(value), 8 * len(value))]
        state.new()
        state.call("decode", [value])
        assert state.digest() == value


@both_families
def test_a_value_must_have_the_size_of_some_capacity(family):
    model = family()
    sizes = {model.size(capacity) for capacity in range(1, 16)}
    with start(model) as state:
        for size in range(max(sizes) + 1):
            if size in sizes:
                state.call("decode", [bytes([model.blank] * size)])
            else:
                with pytest.raises(RefusedError, match="any capacity"):
                    state.call("decode", [bytes([model.blank] * size)])
        state.new(capacity=2)
        with pytest.raises(RefusedError, match="capacity 2"):
            state.call("decode", [model.value([], 4)])


@pytest.mark.parametrize(("family", "most"), [(Bloom, 10**8), (Nyberg, 2**20 - 1)])
def test_capacities_out_of_range_are_refused(family, most):
    with start(family()) as state:
        for capacity in (0, -1, most + 1):
            with pytest.raises(RefusedError, match=f"capacity must be from 1 to {most},"):
                state.new(capacity=capacity)


@one_of_each
def test_one_element_beyond_the_capacity_is_refused(model):
    with start(model) as state:
        for held in (0, 5, 15):
            state.call("build", numbered(held))
            before = state.digest(), state.call("fill")
            for operation in ("add", "build"):
                with pytest.raises(RefusedError, match=r"overfull.*capacity of 15 "):
                    state.call(operation, numbered(16))
                assert (state.digest(), state.call("fill")) == before
            state.call("add", numbered(15) * 2)
            assert state.digest() == model.digest(numbered(15))


@both_families
def test_a_decoded_value_grows_until_its_marks_show_overfilling(family):
    model = family(capacity=63)
    with start(family()) as state:
        state.call("decode", [model.digest(numbered(63))])
        marks = set().union(*(model.indices(each, 63) for each in numbered(63)))
        for count in itertools.count(63):
            more = marks | model.indices(b"%d" % count, 63)
            if len(more) > model.most_marks(63):
                break
            state.call("add", [b"%d" % count])
            marks = more
        with pytest.raises(RefusedError, match=r"overfull.*capacity of 63 "):
            state.call("add", [b"%d" % count])
        assert state.digest() == model.value(marks, 63)
        assert count <= 72


@both_families
@pytest.mark.parametrize("capacity", [1, 15, 1000])
def test_decode_and_load_stop_exactly_at_the_most_marks(family, capacity):
    model = family(hash_id="shake128", capacity=capacity)
    most = model.most_marks(capacity)
    full, overfull = model.value(range(most), capacity), model.value(range(most + 1), capacity)
    with start(model) as state:
        for operation, wrap in ("decode", bytes), ("load", model.seal):
            state.call(operation, [wrap(full)])
            with pytest.raises(RefusedError, match="overfull"):
                state.call(operation, [wrap(overfull)])
            assert state.digest() == full


@pytest.mark.parametrize(
    ("model", "tries"),
    [
        (Bloom(hash_id="shake128", capacity=128), 3000),
        (Nyberg(hash_id="shake128", capacity=63), 1000),
    ],
    ids=["bloom", "nyberg"],
)
@pytest.mark.slow
def test_chosen_members_make_a_non_member_verify_as_the_metadata_says(model, tries):
    missing, members = model.indices(b"stranger", model.capacity), []
    candidates = {each: model.indices(each, model.capacity) for each in numbered(tries)}
    while missing and len(members) < model.capacity:
        members.append(max(candidates, key=lambda each: len(missing & candidates[each])))
        missing -= candidates[members[-1]]
    with start(model) as state:
        state.call("build", members)
        assert state.call("verify", [b"stranger"]) == [YES]
