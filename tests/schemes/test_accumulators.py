"""What the RSA and ECC accumulators must do, against the Python models."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models import accumulator_answers
from models.accumulators import Ecc, Rsa
from support.native import RefusedError, Session

pytestmark = pytest.mark.native

YES, NO = b"\1", b"\0"
SET = [b"a", b"", b"c" * 100]
# A small pool makes repeats common.
elements = st.sampled_from(SET) | st.binary(max_size=130)
asymmetric = pytest.mark.parametrize("model", [Rsa(), Ecc()], ids=lambda m: m.id)


def start(model):
    return Session(model.plugin, model.id, model.impl)


def flip(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")


def test_known_answers_come_from_the_models():
    for path, text in accumulator_answers.files().items():
        assert path.read_text() == text


@asymmetric
@settings(max_examples=15)
@given(st.lists(elements, max_size=4), st.lists(st.lists(elements, max_size=2), max_size=2))
def test_builds_and_adds_match_the_model(model, first, batches):
    members = set(first)
    with start(model) as state:
        state.call("build", [b"replaced by the next build"])
        state.call("build", first)
        assert state.call("save") == [model.save(members)]
        for batch in batches:
            state.call("add", batch)
            members.update(batch)
        assert state.digest() == model.digest(members)
        assert state.call("save") == [model.save(members, witnesses=members != set(first))]
        for member in members:
            witness = state.call("witness", [member])
            assert state.call("verify", [member], extras=witness) == [YES]
        for member in sorted(members)[:1]:
            assert state.call("witness", [member]) == [model.witness(members, member)]


@asymmetric
def test_lengths_around_the_hash_blocks_and_a_mebibyte(model):
    rng = random.Random(1)
    items = [rng.randbytes(size) for size in (1 << 20, 0, 51, 52, 55, 56, 59, 60, 61, 64, 2048)]
    with start(model) as state:
        state.call("build", items)
        assert state.digest() == model.digest(items)


@asymmetric
def test_a_decoded_value_accepts_members_alone(model):
    witnesses = [model.witness(SET, member) for member in SET]
    with start(model) as state:
        assert state.call("verify", SET, extras=witnesses) == [NO] * 3
        state.call("decode", [model.digest(SET)])
        assert state.digest() == model.digest(SET)
        assert state.call("verify", SET, extras=witnesses) == [YES] * 3
        assert state.call("verify", [b"b"] * 3, extras=witnesses) == [NO] * 3
        assert state.call("verify", SET, extras=[each + b"\0" for each in witnesses]) == [NO] * 3
        assert state.call("save") == [model.save_decoded(SET)]


@asymmetric
def test_a_non_member_gets_no_witness(model):
    with start(model) as state:
        for members in ([], SET):
            state.call("build", members)
            with pytest.raises(RefusedError, match="only a member"):
                state.call("witness", [b"b"])


@asymmetric
def test_every_kind_of_saved_state_loads(model):
    kinds = [model.save(SET, True), model.save_decoded(SET), model.save([]), model.save(SET)]
    with start(model) as state:
        for saved in kinds:
            state.call("load", [saved])
            assert state.call("save") == [saved]
        state.call("add", [b"d"])
        assert state.call("save") == [model.save([*SET, b"d"], witnesses=True)]


@asymmetric
def test_damaged_states_and_values_are_refused_and_change_nothing(model):
    saved, value = model.save(SET, witnesses=True), model.digest(SET)
    damaged = [flip(saved, 8 * i + i % 8) for i in range(len(saved))]
    damaged += [saved[:size] for size in (0, 1, 32, 33, len(saved) - 1)] + [saved + b"\0"]
    damaged += [other.save(SET) for other in (Rsa(), Ecc()) if other.id != model.id]
    with start(model) as state:
        state.call("build", [b"kept"])
        for each in damaged:
            with pytest.raises(RefusedError, match="saved state"):
                state.call("load", [each])
        for each in (b"", value[:-1], value + b"\0", b"\0" + value, b"\xff" * len(value)):
            with pytest.raises(RefusedError):
                state.call("decode", [each])
        assert state.call("save") == [model.save([b"kept"])]


@asymmetric
def test_altered_swapped_and_stale_witnesses_fail(model):
    good = model.witness(SET, b"a")
    bad = [flip(good, 8 * i + i % 8) for i in range(len(good))]
    bad += [b"", good[:-1], good[1:], b"\0" + good, bytes(len(good)), model.witness(SET, b"")]
    with start(model) as state:
        state.call("build", SET)
        verdicts = state.call("verify", [b"a"] * (len(bad) + 1), extras=[*bad, good])
        assert verdicts == [NO] * len(bad) + [YES]
        state.call("add", [b"d"])
        assert state.call("verify", [b"a"], extras=[good]) == [NO]


@asymmetric
def test_prepare_and_add_agree_with_witness_on_a_larger_set(model):
    items = [bytes([i]) for i in range(21)]
    with start(model) as state:
        state.call("build", items[:13])
        state.call("prepare")
        state.call("add", items[13:14])
        state.call("add", items[10:])
        added = state.call("save")
        state.call("build", items)
        state.call("prepare")
        assert state.call("save") == added
        items.sort(key=model.exponent)
        records = b"".join(
            model.exponent(item).to_bytes(32, "big") + witness
            for item, witness in zip(items, state.call("witness", items), strict=True)
        )
        assert added == [model.seal(b"\2" + model.digest(items) + records)]


@asymmetric
def test_add_updates_the_held_witnesses_and_witness_ignores_them(model):
    """A planted witness shows which operations start from the held ones."""
    exponent = model.exponent(b"a").to_bytes(32, "big")
    planted = model.encode_witness(model.power(5))
    with start(model) as state:
        state.call("load", [model.seal(b"\2" + model.digest([b"a"]) + exponent + planted)])
        assert state.call("witness", [b"a"]) == [model.witness([b"a"], b"a")]
        state.call("add", [b"b"])
        updated = model.encode_witness(model.power(5 * model.exponent(b"b")))
        assert exponent + updated in state.call("save")[0]


@asymmetric
@pytest.mark.parametrize("operation", ["witness", "add", "prepare"])
def test_a_decoded_state_has_no_members(model, operation):
    with start(model) as state:
        state.call("build", SET)
        state.call("decode", [state.digest()])
        with pytest.raises(RefusedError, match=f"{operation} needs the members"):
            state.call(operation, [] if operation == "prepare" else [b"a"])


@asymmetric
def test_malformed_bodies_with_good_checksums_are_refused(model):
    value, witness = model.digest(SET), model.witness(SET, b"a")
    low, high, _ = (each.to_bytes(32, "big") for each in model.exponents(SET))
    out_of_range = (1 if isinstance(model, Rsa) else model.ORDER).to_bytes(32, "big")
    bodies = [
        (b"", "no value"),
        (b"\1" + value[:-1], "no value"),
        (b"\3" + value, "unknown contents"),
        (b"\1" + bytes(len(value)), "a value must"),
        (b"\0" + value + low, "length"),
        (b"\1" + value + low[:-1], "length"),
        (b"\2" + value, "length"),
        (b"\2" + value + low, "length"),
        (b"\1" + value + high + low, "out of order"),
        (b"\1" + value + low + low, "repeated"),
        (b"\1" + value + low[:-1] + b"\2", "malformed member"),
        (b"\1" + value + out_of_range, "malformed member"),
        (b"\2" + value + low + witness + high + bytes(len(witness)), "malformed witness"),
    ]
    with start(model) as state:
        state.call("add", [b"kept"])
        for body, reason in bodies:
            with pytest.raises(RefusedError, match=reason):
                state.call("load", [model.seal(body)])
        assert state.call("save") == [model.save([b"kept"], witnesses=True)]
