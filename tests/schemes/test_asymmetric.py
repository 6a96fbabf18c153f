"""Removal, all witnesses at once and the probes, which RSA and ECC share."""

import contextlib
import random

import pytest

from models import asymmetric_answers
from models.accumulators import BinaryEcc, Ecc, Rsa, hashed
from support.native import RefusedError, Session, schemes

pytestmark = pytest.mark.native

YES, NO = b"\1", b"\0"
POOL = [b"", *(bytes([i]) * i for i in range(1, 10))]
SMALL = [Rsa(None, 1024, "sha1"), Rsa(None, 1024, "sha3", prime=True), Ecc("secp160r1", "sha3")]
small = pytest.mark.parametrize("model", SMALL, ids=lambda m: m.id)
with_binary = pytest.mark.parametrize("model", [*SMALL, BinaryEcc("sect163r1")], ids=lambda m: m.id)


def start(model):
    return Session(model.plugin, model.id, model.impl)


@pytest.mark.parametrize("plugin", ["rsa", pytest.param("ecc", marks=pytest.mark.slow)])
def test_known_answers_come_from_the_models(plugin):
    assert asymmetric_answers.path(plugin).read_text() == asymmetric_answers.text(plugin)


@pytest.mark.parametrize("plugin", ["rsa", "ecc"])
def test_every_scheme_has_a_model_and_true_sizes(plugin):
    models = asymmetric_answers.every_model(plugin)
    assert set(schemes(plugin)) == {model.id for model in models}
    for model in models:
        scheme, base = schemes(plugin)[model.id], model.power(1)
        assert scheme["digest_bytes"] == len(model.encode_value(base))
        assert scheme["witness_bytes"] == len(model.encode_witness(base))
        assert ("legacy" in scheme["flags"]) == (model.hash_name == "sha1")
        assert ("broken" in scheme["flags"]) == (plugin == "ecc" or "trapdoor" in model.id)


@with_binary
def test_random_adds_and_removes_match_the_model(model):
    rng = random.Random(model.id)
    members, held = set(), False
    with start(model) as state:
        for _ in range(6 if isinstance(model, BinaryEcc) else 30):
            before = sorted(members)
            old = state.call("witness-all", before)[: len(before)]
            if members and rng.random() < 0.5:
                batch = rng.choices(before, k=rng.choice([1, 1, 2, 9]))
                state.call("remove", batch)
                members -= set(batch)
            else:
                batch = rng.choices(POOL, k=rng.choice([1, 6]))
                state.call("add", batch)
                held |= not members.issuperset(batch)
                members |= set(batch)
            assert state.call("save") == [model.save(members, witnesses=held)]
            if before:
                verdict = YES if members == set(before) else NO
                assert state.call("verify", before, extras=old) == [verdict] * len(before)


@small
@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("count", [1, 2, 7, 10])
def test_remove_keeps_witnesses_only_if_they_were_held(model, held, count):
    with start(model) as state:
        state.call("build", POOL)
        if held:
            state.call("prepare")
        state.call("remove", POOL[:count])
        assert state.call("save") == [model.save(POOL[count:], witnesses=held)]


@small
def test_witness_all_takes_any_members_in_any_order(model):
    with start(model) as state:
        state.call("build", POOL)
        for wanted in (POOL[::-1], [POOL[3], b"", POOL[3]]):
            expected = [model.witness(POOL, each) for each in wanted]
            assert state.call("witness-all", wanted) == expected
            assert state.call("verify", wanted, extras=expected) == [YES] * len(wanted)


@small
@pytest.mark.parametrize("operation", ["remove", "witness-all"])
def test_non_members_and_decoded_states_are_refused(model, operation):
    with start(model) as state:
        state.call("build", POOL[:3])
        with pytest.raises(RefusedError, match="only a member"):
            state.call(operation, [POOL[0], b"stranger"])
        assert state.call("save") == [model.save(POOL[:3])]
        state.call("decode", [state.digest()])
        with pytest.raises(RefusedError, match=f"{operation} needs the members"):
            state.call(operation, POOL[:1])


@with_binary
def test_the_probes_compute_what_they_claim(model):
    message = (15).to_bytes(8) + bytes(120)
    expected = hashed(model.hash_name, message)
    if isinstance(model, Rsa):
        expected = model.exponent(message).to_bytes(model.exponent_bytes)
    with start(model) as state:
        assert state.call("bare-hash") == [expected.ljust(64, b"\0")]
        square = model.power(model.exponent(b"") ** 2)
        assert state.call("bare-call") == [model.encode_witness(square)]


@with_binary
def test_fuzzed_input_is_refused_or_kept_exactly(model):
    rng = random.Random(2)

    def mutants(data):
        for _ in range(150):
            at = rng.randrange(len(data))
            size = rng.choice([1, 1, 8])
            mutant = data[:at] + rng.randbytes(rng.choice([size, size, 0])) + data[at + size :]
            if mutant != data:
                yield mutant

    members = POOL[:3]
    with start(model) as state:
        state.call("build", members)
        bad = list(mutants(model.witness(members, b"")))
        assert state.call("verify", [b""] * len(bad), extras=bad) == [NO] * len(bad)
        for restore, store, inputs in (
            ("decode", "digest", mutants(model.digest(members))),
            ("load", "save", map(model.seal, mutants(model.save(members, True)[1:-32]))),
        ):
            for each in inputs:
                expected = state.call(store)
                with contextlib.suppress(RefusedError):
                    state.call(restore, [each])
                    expected = [each]
                assert state.call(store) == expected
