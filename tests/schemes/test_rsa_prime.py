"""Prime representatives, holders' updates, absence and the trapdoor."""

import random

import gmpy2
import pytest

from models.accumulators import Rsa, documented, integer, sha256, trapdoor_rsa, ufo_rsa
from models.asymmetric_answers import IN_A_GAP
from support.native import RefusedError, Session, schemes

pytestmark = pytest.mark.native

YES, NO = b"\1", b"\0"
SET = [b"a", b"", b"c" * 100]
MODEL = Rsa(bits=1024, prime=True)


def start(model=MODEL, **params):
    return Session("rsa", model.id, "gmp", **params)


def test_representatives_match_the_model_and_widen_in_a_gap():
    assert MODEL.exponent(IN_A_GAP) >> 12 == integer(sha256(IN_A_GAP))
    items = [IN_A_GAP, *(i.to_bytes(2) for i in range(500))]
    with start() as state:
        state.call("build", items)
        assert state.call("save") == [MODEL.save(items)]


@pytest.mark.parametrize("model", [MODEL, ufo_rsa()], ids=lambda m: m.id)
def test_a_holder_follows_changes_knowing_only_the_value(model):
    rng = random.Random(3)
    members = {b"own"}
    witness = model.witness(members, b"own")
    with start(model) as holder:
        for _ in range(30 if model is MODEL else 4):
            changed = rng.choice(SET)
            members ^= {changed}
            holder.call("decode", [model.digest(members)])
            assert holder.call("verify", [b"own"], extras=[witness]) == [NO]
            if changed in members:
                [witness] = holder.call("update-witness-add", [changed], extras=[witness])
            else:
                [witness] = holder.call(
                    "update-witness-remove", [b"own"], extras=[witness + changed]
                )
            assert holder.call("verify", [b"own"], extras=[witness]) == [YES]
        assert witness == model.witness(members, b"own")


def test_updates_refuse_bad_input():
    model = trapdoor_rsa()
    good = model.witness(SET, b"a")
    with start(model) as state:
        for operation in ("update-witness-add", "update-witness-remove"):
            for bad in (b"", good[:-1], bytes(len(good)), model.public):
                with pytest.raises(RefusedError, match="a witness has 256 bytes"):
                    state.call(operation, [b"a"], extras=[bad])
        factor = model.encode_witness(documented("p is"))
        for extra, reason in ((good + b"a", "no witness any more"), (factor, "shares a factor")):
            with pytest.raises(RefusedError, match=reason):
                state.call("update-witness-remove", [b"a"], extras=[extra])


def test_a_stale_witness_is_that_of_a_larger_set():
    with start() as state:
        state.call("build", SET)
        assert state.call("stale-witness", [b"a"]) == [MODEL.witness([*SET, b"a\0"], b"a") + b"a\0"]


@pytest.mark.parametrize("members", [[], SET], ids=["empty", "three"])
def test_absence_is_shown_for_non_members_alone(members):
    good = MODEL.witness_absent(members, b"x")
    size, modulus = MODEL.exponent_bytes, MODEL.modulus
    a, d = integer(good[:size]), integer(good[size:])
    shifted = (a + MODEL.exponent(b"x")).to_bytes(size)
    bad = [good[:i] + bytes([good[i] ^ 1 << i % 8]) + good[i + 1 :] for i in range(len(good))]
    bad += [b"", good[:-1], good + b"\0", bytes(len(good))]
    bad += [shifted + MODEL.encode_value(d * integer(MODEL.digest(members)) % modulus)]
    bad += [good[:size] + MODEL.encode_value(modulus - d)]
    if not members:
        bad += [good[:size] + MODEL.encode_value(modulus + d)]
    with start() as state:
        state.call("build", members)
        assert state.call("witness-absent", [b"x"]) == [good]
        verdicts = state.call("verify-absent", [b"x"] * (len(bad) + 1), extras=[*bad, good])
        assert verdicts == [NO] * len(bad) + [YES]
        state.call("add", [b"x"])
        assert state.call("verify-absent", [b"x"], extras=[good]) == [NO]
        with pytest.raises(RefusedError, match="a member has no witness of absence"):
            state.call("witness-absent", [b"x"])
        state.call("decode", [MODEL.digest(members)])
        assert state.call("verify-absent", [b"x"], extras=[good]) == [YES]
        with pytest.raises(RefusedError, match="needs the members"):
            state.call("witness-absent", [b"x"])


def test_saved_members_that_are_not_prime_are_refused_when_they_matter():
    multiple = (3 * MODEL.exponent(b"x")).to_bytes(MODEL.exponent_bytes)
    with start() as state:
        state.call("load", [MODEL.seal(b"\1" + MODEL.digest([]) + multiple)])
        with pytest.raises(RefusedError, match="not a prime representative"):
            state.call("witness-absent", [b"x"])


def test_the_trapdoor_gives_the_same_bytes():
    model = trapdoor_rsa()
    for prime in map(documented, ("p is", "q is")):
        assert gmpy2.is_prime(prime)
        assert gmpy2.is_prime(prime // 2)
    with start(model) as state:
        state.call("build-trapdoor", [*SET, b"a"])
        assert state.call("save") == [model.save(SET)]
        assert state.call("witness-trapdoor", SET) == [model.witness(SET, each) for each in SET]
        assert state.call("witness-absent-trapdoor", [b"x"]) == [model.witness_absent(SET, b"x")]
        for operation in ("witness-trapdoor", "remove-trapdoor"):
            with pytest.raises(RefusedError, match="only a member"):
                state.call(operation, [b"x"])
        state.call("prepare")
        for gone, rest in ((SET[:1], SET[1:]), (SET[1:], [])):
            state.call("remove-trapdoor", gone)
            assert state.call("save") == [model.save(rest)]


def test_only_the_moduli_that_deserve_it_claim_security():
    for model in (trapdoor_rsa(), ufo_rsa()):
        assert "timing-only" in schemes("rsa")[model.id]["flags"]
        assert not schemes("rsa")[model.id]["security_bits"]
    claims = {"1024-sha1": 22, "3072-sha3": 30, "3072-sha1-prime": 63, "2048-sha256-prime": 112}
    assert {name: schemes("rsa")[f"rsa-{name}"]["security_bits"] for name in claims} == claims


@pytest.mark.parametrize("bits", [1024, 3072])
def test_the_built_in_moduli_pass_the_checks_on_a_user_s(bits):
    model = Rsa(bits=bits, prime=True)
    assert model.modulus % 12 == 1
    with start(model, modulus=model.public) as state:
        assert state.call("save") == [model.save([])]
