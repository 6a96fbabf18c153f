"""What is particular to the Bloom filters."""

import math
import struct

import pytest

from models.filters import Bloom
from support.native import RefusedError, Session, schemes

pytestmark = pytest.mark.native

HMAC = "bloom-128-hmac-sha1"


def numbered(count):
    return [b"%d" % i for i in range(count)]


@pytest.mark.parametrize("scheme", ["bloom-128-sha1", "bloom-128-sha256", "bloom-128-shake128"])
def test_the_paper_s_filter_has_its_size_and_is_half_full(scheme):
    with Session("bloom", scheme, "openssl") as state:
        state.call("build", numbered(1000))
        set_bits, bits = struct.unpack(">QQ", state.call("fill")[0])
        exact = 1000 * 128 / math.log(2)
        assert math.floor(exact) == 184_664
        assert bits == 8 * len(state.digest()) == 8 * math.ceil(exact / 8)
        assert set_bits / bits == pytest.approx(0.5, abs=0.003)
        with pytest.raises(RefusedError, match=r"overfull.*capacity of 1000 "):
            state.call("add", [b"one more"])


def test_an_overfull_saved_state_of_the_first_release_loads_but_goes_no_further():
    model, members = Bloom(capacity=10), numbered(16)
    with Session("bloom", model.id, "openssl") as state:
        state.call("load", [model.save(members)])
        assert state.call("verify", members) == [b"\1"] * 16
        state.call("add", members)
        for operation, item in ("add", b"new"), ("decode", model.digest(members)):
            with pytest.raises(RefusedError, match="overfull"):
                state.call(operation, [item])
        assert state.call("save") == [model.save(members)]
        state.call("load", [model.seal(model.value(range(1280), 10))])
        with pytest.raises(RefusedError, match="overfull"):
            state.call("load", [model.seal(model.value(range(1281), 10))])


@pytest.mark.parametrize("length", [0, 1, 63, 64, 65, 200])
def test_hmac_takes_a_key_of_any_length(length):
    model = Bloom(hash_id="hmac-sha1", key=bytes(range(1, length + 1)))
    with Session("bloom", HMAC, "openssl", key=model.key) as state:
        state.call("build", numbered(2))
        assert state.call("save") == [model.save(numbered(2))]


def test_a_state_saved_under_another_key_is_refused():
    with Session("bloom", HMAC, "openssl") as state:
        saved = state.call("save")
        state.new(key=b"another")
        with pytest.raises(RefusedError, match="other parameters"):
            state.call("load", saved)


def test_no_scheme_claims_more_security_than_its_hash_has():
    claimed = {name: scheme["security_bits"] for name, scheme in schemes("bloom").items()}
    assert {bits for name, bits in claimed.items() if "-128-" in name} == {128}
    for name, bits in claimed.items():
        if "-128-" not in name:
            assert bits == (160 if name.endswith("sha1") else 256)
